from pathlib import Path

import numpy as np
import pytest
from oracles import by_pot, by_scipy, moved, sample
from scipy.spatial.distance import pdist
from support import as_lines, chosen, distances, refusal, run, table


@pytest.fixture
def training():
    data = np.random.default_rng(0).random((2000, 25, 2))
    np.save("train.npy", data)
    run("build", "train.npy", "--size", 150, "-o", "core")
    return data


def align(tests, *options):
    """The aligned instances, their centres and distances; checks the motions in the table."""
    np.save("test.npy", tests)
    log = run("align", "core", "test.npy", "-o", "out", "--force", *options).stderr
    aligned = np.load("out/aligned.npy")
    rows = np.loadtxt("out/alignment.csv", delimiter=",", skiprows=1)
    d = aligned.shape[2]
    for before, after, row in zip(tests, aligned, rows, strict=True):
        rotation = row[4:-d].reshape(d, d)
        np.testing.assert_allclose(row[3] * before @ rotation.T + row[-d:], after, atol=1e-9)
        np.testing.assert_allclose(pdist(after), row[3] * pdist(before), atol=1e-9)
        assert row[3] == 1 or "--normalize" in options
    return aligned, rows[:, 1].astype(int), rows[:, 2], log


@pytest.mark.parametrize("options", [(), ("--method", "paper"), ("--square",)])
@pytest.mark.parametrize("size", [25, 110])
def test_instances_land_in_their_centres_frame(training, options, size):
    tests = np.random.default_rng(1).random((8, size, 2))
    aligned, centres, found, log = align(tests, *options)
    assert set(centres) <= set(chosen("core"))
    true = np.array(list(map(by_pot, aligned, training[centres])))
    assert np.all(true <= found + 1e-9)
    if "paper" not in options:
        np.testing.assert_allclose(true, found, atol=1e-6)
    outside = np.mean(np.any((aligned < 0) | (aligned > 1), axis=2))
    assert f"{outside:.1%} of their points lie outside the training range [0, 1]" in log
    assert (outside == 0) == ("--square" in options)


def test_it_is_nearly_a_search_over_every_centre(training):
    _, _, found, _ = align(np.random.default_rng(2).random((25, 25, 2)))
    exact, _ = distances("test.npy", "core/coreset.npy", "--all-pairs")
    assert np.mean(found / exact.reshape(25, -1).min(axis=1)) < 1.02


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_a_moved_centre_goes_back(dimension):
    random = np.random.default_rng(3)
    data = random.random((60, 12, dimension))
    np.save("train.npy", data)
    run("build", "train.npy", "--size", 20, "-o", "core")
    originals = data[chosen("core")]
    aligned, centres, found, _ = align(
        7 - originals if dimension == 1 else np.array([moved(random, x) for x in originals])
    )
    assert centres.tolist() == chosen("core") and found.max() < 1e-9
    assert max(map(by_scipy, aligned, originals)) < 1e-9


def test_labels_and_line_endings_stay(training):
    tail = " output " + " ".join(map(str, [*range(25, 0, -1), 25])) + " \r\n"
    Path("test.txt").write_bytes(as_lines(training[:3]).replace("\n", tail).encode())
    run("align", "core", "test.txt", "-o", "out")
    lines = Path("out/aligned.txt").read_bytes().decode().splitlines(keepends=True)
    assert [line[line.index(" output") :] for line in lines] == [tail] * 3
    assert [row["index"] for row in table("out/alignment.csv")] == ["0", "1", "2"]


def test_another_scale_needs_normalize(training):
    tests = sample(np.random.default_rng(4), "uniform", 5, 25) * 100
    np.save("test.npy", tests)
    assert "--normalize" in refusal("align", "core", "test.npy", "-o", "out")
    assert not Path("out").exists()
    aligned, centres, found, _ = align(tests, "--normalize")
    np.testing.assert_allclose(list(map(by_scipy, aligned, training[centres])), found, atol=1e-6)
    assert found.max() < 0.2


def test_a_normalized_coreset_places_instances_on_the_stored_centre():
    random = np.random.default_rng(5)
    data = random.random((40, 12, 2)) * random.uniform(1, 1000, (40, 1, 1))
    np.save("train.npy", data)
    run("build", "train.npy", "--size", 10, "--normalize", "-o", "core")
    run("verify", "core", "train.npy")
    originals = data[chosen("core")]
    for tests, options in ((originals, ()), (originals / 50, ("--normalize",))):
        aligned, _, _, _ = align(np.array([moved(random, x) for x in tests]), *options)
        assert max(map(by_scipy, aligned, originals)) < 1e-8


def test_another_dimension_is_refused(training):
    np.save("test.npy", np.random.default_rng(6).random((2, 25, 3)))
    assert "3 dimensions" in refusal("align", "core", "test.npy", "-o", "out")


@pytest.mark.parametrize("count", [2, 2500])
def test_ranks_write_what_one_process_does(training, count):
    Path("test.txt").write_text(as_lines(np.random.default_rng(7).random((count, 12, 2))))
    logs = [
        run("align", "core", "test.txt", "-o", f"by{ranks}", ranks=ranks).stderr for ranks in (0, 3)
    ]
    for file in ("aligned.txt", "alignment.csv"):
        assert Path("by0", file).read_bytes() == Path("by3", file).read_bytes()
    alone, shared = (log[log.index("aligned ") : log.index("wrote")] for log in logs)
    assert alone == shared


def test_ranks_agree_on_a_bad_instance(training):
    Path("test.txt").write_text(as_lines(training[:8]) + "0.5 nan " * 25 + "\n")
    assert "test.txt:9" in refusal("align", "core", "test.txt", "-o", "out", ranks=3)
    assert not Path("out").exists()


def test_subset_selects_from_a_parallel_file(training):
    lines = as_lines(training).splitlines(keepends=True)
    Path("later.txt").write_text("".join(lines))
    assert "order" not in run("subset", "core", "later.txt", "-o", "subset.txt").stderr
    assert Path("subset.txt").read_text() == "".join(lines[index] for index in chosen("core"))
    Path("later.txt").write_text("".join(reversed(lines)))
    assert "is the order the same" in refusal("subset", "core", "later.txt", "-o", "other.txt")
    Path("later.txt").write_text("".join(lines[1:]))
    assert "1999 instances" in refusal("subset", "core", "later.txt", "-o", "short.txt")
    assert not Path("short.txt").exists()
