import os
import pty
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from oracles import by_scipy, moved, reference_rwd, rwd_by_sweep, sample
from support import as_lines, assignments, chosen, command, refusal, run, summary, table, weights

RESULT_FILES = ["assignments.csv", "coreset.csv", "coreset.npy", "summary.json", "tree.wct"]


@pytest.fixture
def instances():
    data = sample(np.random.default_rng(0), "uniform", 1500, 20)
    np.save("in.npy", data)
    return data


def check_bookkeeping(folder, count):
    rows, facts = assignments(folder), summary(folder)
    assert [index for index, _, _ in rows] == list(range(count))
    assert Counter(centre for _, centre, _ in rows) == dict(
        zip(chosen(folder), weights(folder), strict=True)
    )
    assert chosen(folder) == sorted(set(chosen(folder)))
    assert all(rows[index] == (index, index, 0) for index in chosen(folder))
    assert (facts["count"], facts["size"]) == (count, len(chosen(folder)))
    assert facts["radius"] == max(distance for _, _, distance in rows)


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("method", ["farthest", "paper", "uniform"])
def test_size_is_exact_and_distances_are_certificates(instances, method, ranks):
    run("build", "in.npy", "--size", 60, "--method", method, "-o", "out", ranks=ranks)
    assert sorted(os.listdir()) == ["in.npy", "out"]
    assert sorted(os.listdir("out")) == [".coreset.manifest", *RESULT_FILES]
    check_bookkeeping("out", 1500)
    assert len(chosen("out")) == 60
    np.testing.assert_array_equal(np.load("out/coreset.npy"), instances[chosen("out")])
    for index, centre, distance in assignments("out")[::150]:
        assert rwd_by_sweep(instances[index], instances[centre])[0] <= distance
    run("verify", "out", "in.npy", ranks=ranks)


@pytest.mark.parametrize("ranks", [None, 5])
@pytest.mark.parametrize("method", ["farthest", "paper"])
def test_radius_holds_for_the_reference_oracle(instances, method, ranks):
    oracle = reference_rwd()
    run("build", "in.npy", "--radius", 1.7, "--method", method, "-o", "out", ranks=ranks)
    check_bookkeeping("out", 1500)
    assert summary("out")["radius"] <= 1.7
    for index, centre, distance in assignments("out")[::20]:
        assert index == centre or oracle(instances[index], instances[centre]) <= distance


def test_farthest_first_beats_both_baselines(instances):
    for method in ("farthest", "paper", "uniform"):
        run("build", "in.npy", "--size", "10%", "--method", method, "-o", method)
        assert summary(method)["size"] == 150
    assert summary("farthest")["radius"] < 0.9 * min(
        summary(m)["radius"] for m in ("paper", "uniform")
    )


def test_wasserstein_distances_are_scipys(instances):
    run("build", "in.npy", "--size", 40, "--metric", "wasserstein", "-o", "out")
    for index, centre, distance in assignments("out")[::10]:
        assert distance == pytest.approx(by_scipy(instances[index], instances[centre]), abs=1e-6)
    run("verify", "out", "in.npy")


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("goal", [("--radius", 1e-5), ("--size", 200), ("--size", 900)])
def test_moved_copies_share_a_centre(goal, ranks):
    random = np.random.default_rng(1)
    originals = list(sample(random, "uniform", 197, 36))
    angles = np.arange(36) * np.pi / 18
    originals += [
        np.argwhere(np.ones((6, 6))),
        np.c_[np.cos(angles), np.sin(angles)],
        np.c_[angles**2, angles**2],
    ]
    copies = [moved(random, points, shift) for points in originals for shift in (5, 1e7) * 10]
    np.save("in.npy", random.permutation(copies))
    done = run("build", "in.npy", *goal, "-o", "out", ranks=ranks)
    assert weights("out") == [20] * 200
    assert summary("out")["radius"] < 1e-6
    assert ("only 200 distinct" in done.stderr) == (goal[1] == 900)


@pytest.mark.parametrize("count", [700, 3000])
def test_symmetric_solids_find_their_copies_among_many_centres(count):
    random = np.random.default_rng(2)
    corners = np.argwhere(np.ones((2, 2, 2))) - 0.5
    faces = np.r_[np.eye(3), -np.eye(3)]
    solids = [
        np.r_[corners * a, corners * b, faces * c] for a, b, c in random.uniform(1, 2, (count, 3))
    ]
    np.save("in.npy", [moved(random, solid) for solid in solids * 2])
    run("build", "in.npy", "--size", 2 * count, "-o", "out")
    assert weights("out") == [2] * count


@pytest.mark.parametrize("ranks", [None, 2])
def test_threads_do_not_change_the_result(instances, ranks):
    for threads in (1, 2, 5):
        run("build", "in.npy", "--size", 300, "--threads", threads, "-o", threads, ranks=ranks)
    for name in ("assignments.csv", "coreset.npy", "tree.wct"):
        assert len({Path(str(threads), name).read_bytes() for threads in (1, 2, 5)}) == 1
    run("build", "in.npy", "--size", 300, "--seed", 1, "-o", "other", ranks=ranks)
    assert chosen("other") != chosen("1")


@pytest.mark.parametrize("method", ["farthest", "paper", "uniform"])
def test_more_ranks_than_instances(method):
    np.save("in.npy", sample(np.random.default_rng(3), "uniform", 3, 10))
    run("build", "in.npy", "--size", 2, "--method", method, "--fan-in", 2, "-o", "out", ranks=7)
    check_bookkeeping("out", 3)
    assert (summary("out")["size"], summary("out")["merge"]["H"]) == (2, 3)


def test_ranks_match_one_process_and_exchange_only_centres():
    for count in (4000, 16000):
        run(
            "generate",
            "tsp",
            "--count",
            count,
            "--points",
            20,
            "--distribution",
            "half-normal",
            "--outliers",
            100,
            "-o",
            f"{count}.npy",
        )
        run("build", f"{count}.npy", "--size", 300, "--fan-in", 3, "-o", count, ranks=5)
    run("build", "16000.npy", "--size", 300, "-o", "alone")
    assert summary("16000")["radius"] == pytest.approx(summary("alone")["radius"], rel=0.015)
    assert set(range(100)) <= set(chosen("16000"))
    few, many = (summary(count)["merge"]["levels"] for count in ("4000", "16000"))
    assert len(many) == 2 and many[1]["size_out"] == 300 < many[0]["size_in"]
    assert 0 < sum(level["bytes"] for level in many) < 1.3 * sum(level["bytes"] for level in few)


@pytest.mark.parametrize("ranks", [None, 2])
def test_unequal_sizes_keep_their_lines_byte_for_byte(ranks):
    random = np.random.default_rng(4)
    lines = [
        as_lines([random.random((n, 2))]).strip().encode()
        + b" output "
        + " ".join(map(str, [*range(1, n + 1), 1])).encode()
        + b" \r\n"
        for n in random.integers(10, 30, 300)
    ]
    Path("=in,put.txt").write_bytes(b"".join(lines))
    run("build", "=in,put.txt", "--size", 25, "-o", "out", ranks=ranks)
    assert Path("out/coreset.txt").read_bytes() == b"".join(lines[index] for index in chosen("out"))
    assert table("out/coreset.csv")[0]["name"] == f"'=in,put.txt#{chosen('out')[0]}"
    run("verify", "out", "=in,put.txt")


def test_real_tsp_lines(shared_data):
    source = shared_data / "tsp_txt" / "t2t_tsp50_concorde_5.68759.head200.txt"
    run("build", source, "--size", 20, "-o", "out", ranks=2)
    lines = source.read_bytes().splitlines(keepends=True)
    assert Path("out/coreset.txt").read_bytes() == b"".join(lines[index] for index in chosen("out"))
    run("verify", "out", source)


def test_planar_instances_in_space_give_their_planar_radius():
    for dimension in (2, 3):
        run(
            "generate",
            "tsp",
            "--count",
            3000,
            "--points",
            30,
            "--dimension",
            dimension,
            "-o",
            f"{dimension}.npy",
        )
        run("build", f"{dimension}.npy", "--size", 100, "-o", dimension)
    assert summary("3")["radius"] == pytest.approx(summary("2")["radius"], rel=0.01)
    run("verify", "3", "3.npy")


def test_a_sketchs_error_is_part_of_the_radius():
    data = sample(np.random.default_rng(5), "clustered", 40, 150)
    np.save("in.npy", data)
    run("build", "in.npy", "--size", 10, "--sketch", 20, "-o", "out")
    run("verify", "out", "in.npy")
    for index, centre, distance in assignments("out")[:6]:
        assert index == centre or rwd_by_sweep(data[index], data[centre], angles=36)[1] <= distance


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize(
    ("text", "size", "message"),
    [
        ("0 0 1 1 2 0\n" * 40 + "0 0 nan 1 2 0\n" + "0 0 1 1 2 0\n" * 9, 2, "in.txt:41"),
        ("0 0 1 1 2 0 output 1 2 3 1\n" * 8 + "0 0 1 1 2", 2, "in.txt:9"),
        ("", 1, "in.txt"),
        ("0 0 1 1 2 0\n" * 3, 4, "more than the 3 instances"),
        ("0 0 1 1 2 0\n" * 3, 0, "--size"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(text, size, message, ranks):
    Path("in.txt").write_text(text)
    assert message in refusal("build", "in.txt", "--size", size, "-o", "out", ranks=ranks)
    assert os.listdir() == ["in.txt"]


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--size", 5, "--radius", 1),
        ("--size", "-3"),
        ("--size", "101%"),
        ("--radius", "nan"),
        ("--radius", 1, "--method", "uniform"),
        ("--size", 5, "--fan-in", 1),
    ],
)
def test_wrong_usage(instances, options):
    assert "--" in refusal("build", "in.npy", *options, "-o", "out")


def test_only_force_replaces_a_result_and_other_files_stay(instances):
    run("build", "in.npy", "--size", 5, "-o", "out")
    Path("out/notes").mkdir()
    Path("out/notes/mine.txt").write_text("kept")
    assert "--force" in refusal("build", "in.npy", "--size", 6, "-o", "out", ranks=2)
    assert "own input" in refusal("build", "out/coreset.npy", "--size", 2, "-o", "out", "--force")
    assert "working directory" in refusal("build", "in.npy", "--size", 2, "-o", ".", "--force")
    assert summary("out")["size"] == 5
    Path("in.txt").write_text(as_lines(instances[:50]))
    run("build", "in.txt", "--size", 6, "-o", "out/", "--force")
    assert Path("out/notes/mine.txt").read_text() == "kept"
    assert Path("out/coreset.txt").exists() and not Path("out/coreset.npy").exists()


def test_a_terminal_gets_a_bar_and_a_log_gets_plain_lines(instances):
    screen, terminal = pty.openpty()
    subprocess.run(command("build", "in.npy", "--size", 5, "-o", "a"), stderr=terminal, check=True)
    assert "reading [" in os.read(screen, 4096).decode()
    log = run("build", "in.npy", "--size", 5, "-o", "b")
    assert log.stdout == "" and "\x1b" not in log.stderr
    assert all(f"b/{name}" in log.stderr for name in RESULT_FILES)
