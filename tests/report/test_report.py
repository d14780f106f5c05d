"""The report's figures, read from the page's source."""

import re
from pathlib import Path

import numpy as np
import pytest
from support import as_lines, chosen, distances, refusal, run, summary, weights


def generate(name, count, *options):
    run("generate", "tsp", "--count", count, "--points", 12, *options, "-o", name)


def report(*options, source="in.npy"):
    return run("report", "out", source, "-o", "-", "--threads", 1, *options).stdout


def section(page, name):
    return re.search(f'<section id="{name}">(.*?)</section>', page, re.S)[1]


def rows(page, name):
    """The table of a section, as the first number of each cell by the row's first cell."""
    found = {}
    for row in re.findall("<tr><td>(.*?)</td></tr>", section(page, name)):
        label, *cells = (re.sub("<.*?>|,", "", cell) for cell in row.split("</td><td>"))
        found[label] = [float(re.search(r"[\d.]+(e.\d+)?", cell)[0]) for cell in cells]
    return found


def test_figures_agree_with_all_pairs():
    """Without motion every distance is exact, so the search must come close to brute force."""
    generate("in.npy", 300)
    generate("test.npy", 200, "--seed", 1)
    exact = ["--metric", "wasserstein"]
    run("build", "in.npy", "--size", 12, *exact, "-o", "out")
    run("build", "in.npy", "--size", 12, *exact, "--method", "uniform", "--seed", 1, "-o", "drawn")
    page = report("--held-out", "test.npy")
    radius = summary("out")["radius"]
    assert radius <= float(re.search(r"all within ([\d.]+)", page)[1]) <= 1.001 * radius
    for name, source in [("distances", "in.npy"), ("held-out", "test.npy")]:
        for label, result in [("Coreset", "out"), ("Uniform", "drawn")]:
            pairs, _ = distances(source, f"{result}/coreset.npy", "--all-pairs", *exact)
            nearest = pairs.reshape(-1, 12).min(axis=1)
            mean, median, beyond, worst = rows(page, name)[label]
            assert mean == pytest.approx(nearest.mean(), rel=0.005)
            assert median == pytest.approx(np.median(nearest), rel=0.005)
            assert beyond == np.sum(nearest > radius * (1 + 1e-9))
            assert worst == pytest.approx(max(radius, nearest.max()), rel=0.002)


def test_the_tail_shows_outliers_too_rare_for_the_sample():
    instances = np.random.default_rng(0).random((8000, 8, 2))
    instances[[5, 4000, 7000]] *= np.array([20, 40, 80])[:, None, None]
    np.save("in.npy", instances)
    run("build", "in.npy", "--size", 20, "-o", "out")
    page = report()
    *_, beyond, worst = rows(page, "distances")["Uniform"]
    largest = instances[7000] - instances[7000].mean(axis=0)
    assert beyond >= 3
    assert worst == pytest.approx(np.sqrt(np.mean(np.sum(largest**2, axis=1))), rel=0.03)
    assert rows(page, "distances")["Coreset"][2] == 0
    assert f"({weights('out').count(1)} of 20)" in section(page, "weights")


def test_the_curve_foretells_builds_of_other_sizes():
    generate("in.npy", 2000)
    run("build", "in.npy", "--size", 128, "-o", "out")
    curve = rows(report(), "radius")
    assert all(np.diff(list(curve.values()), axis=0).ravel() <= 0)
    for size in [32, 256]:
        run("build", "in.npy", "--size", size, "-o", size)
        assert curve[str(size)][0] == pytest.approx(summary(str(size))["radius"], rel=0.05)


@pytest.mark.parametrize("dimension", [2, 3])
def test_moved_copies_are_drawn_onto_their_centre(dimension):
    random = np.random.default_rng(1)
    points = random.random((9, dimension))
    turns = np.linalg.qr(random.normal(size=(6, dimension, dimension)))[0]
    np.save("in.npy", points @ turns + random.normal(size=(6, 1, dimension)))
    run("build", "in.npy", "--size", 1, "-o", "out")
    groups = re.findall("<g (.*?)</g>", section(report(), "centres"))
    dots = np.array([re.findall('cx="(.*?)" cy="(.*?)"', group) for group in groups], float)
    assert dots.shape == (7, 9, 2)
    assert np.abs(dots - dots[0]).max() < 0.11
    assert np.ptp(dots[0], axis=0).max() > 170


@pytest.mark.parametrize(
    "making",
    [
        ["build", "--size", 1],
        ["build", "--size", "100%"],
        ["build", "--radius", 2.5, "--method", "paper"],
        ["build", "--size", 9, "--method", "uniform"],
        ["build", "--size", 9, "--normalize", "--sketch", 6],
        ["stream", "--size", 9],
    ],
    ids=lambda making: " ".join(map(str, making)),
)
def test_every_kind_of_result_has_a_sound_page(making):
    generate("in.txt", 60, "--max-points", 16)
    run(*making, "in.txt", "-o", "out")
    page = report(source="in.txt")
    assert not re.search(r"\b(nan|inf)\b", page)
    assert np.sum(list(rows(page, "tree").values()), axis=0).tolist() == [len(chosen("out")), 60]
    assert 'id="merge"' not in page


@pytest.mark.parametrize("shape", [(1, 1, 2), (5, 1, 2), (20, 4, 1), (20, 6, 5)])
def test_odd_instances_have_a_sound_page(shape):
    np.save("in.npy", np.random.default_rng(2).random(shape))
    run("build", "in.npy", "--size", 1, "-o", "out", "--dimension", shape[2])
    page = report()
    assert not re.search(r"\b(nan|inf)\b", page)
    assert f"weight {shape[0]}<" in section(page, "centres")


def test_merge_levels_are_those_of_the_summary():
    generate("in.npy", 200)
    run("build", "in.npy", "--size", 10, "--fan-in", 2, "-o", "out", ranks=3)
    levels = summary("out")["merge"]["levels"]
    assert len(levels) == 2
    shown = [row[:2] for row in rows(report(), "merge").values()]
    assert shown == [[level["size_in"], level["size_out"]] for level in levels]


def test_threads_do_not_change_the_page():
    generate("in.npy", 800)
    run("build", "in.npy", "--size", 40, "-o", "out")
    assert run("report", "out", "in.npy", "-o", "-", "--threads", 3).stdout == report()


def test_refusals_leave_no_page():
    instances = np.random.default_rng(3).random((30, 5, 2))
    for name, content in [("in", instances), ("short", instances[1:]), ("turned", instances[::-1])]:
        Path(f"{name}.txt").write_text(as_lines(content))
    run("build", "in.txt", "--size", 3, "-o", "out")
    for other in ["short.txt", "turned.txt"]:
        assert "not the result's" in refusal("report", "out", other, "-o", "page.html")
    arguments = ["report", "out", "in.txt", "-o", "page.html"]
    assert "absent" in refusal(*arguments, "--held-out", "absent")
    assert "own input" in refusal(*arguments[:-1], "short.txt", "--held-out=short.txt", "--force")
    assert not list(Path().glob("*.html"))

    run(*arguments)
    assert "--force" in refusal(*arguments)
    run(*arguments, "--force")
    table = Path("out/assignments.csv")
    table.write_text("".join(table.read_text().splitlines(keepends=True)[:-1]))
    assert "29 rows" in refusal(*arguments, "--force")
