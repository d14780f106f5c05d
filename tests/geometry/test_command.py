import json
from pathlib import Path

import numpy as np
import pytest
import vrplib
from shapes import cloud, narrowing
from support import as_lines, refusal, run
from wcoreset.geometry import enclose, kernel


def rows(points):
    return set(map(tuple, points))


def test_each_instance_gets_its_kernel_in_the_format_named():
    instances = np.array([cloud("normal", 200, 3, seed) for seed in range(5)])
    np.save("in.npy", instances)
    expected = [kernel(points, 0.05).points for points in instances]
    for name in ("k.npy", "k.npz", "k.txt", "k.csv"):
        run("kernel", "in.npy", "--epsilon", 0.05, "-o", name)
        info = json.loads(run("info", name, "--json").stdout)
        assert (info["count"], info["dimension"]) == (5, 3)
    table = np.loadtxt("k.csv", delimiter=",", skiprows=1)
    for k, line in enumerate(Path("k.txt").read_text().splitlines()):
        assert np.array_equal(np.loadtxt([line]).reshape(-1, 3), expected[k])
        assert np.array_equal(table[table[:, 0] == k, 1:], expected[k])
        assert rows(np.load("k.npy")[k]) == rows(np.load("k.npz")["locs"][k]) == rows(expected[k])
    piped = run(
        "kernel", "-", "--epsilon", 0.05, "--dimension", 3, "-o", "-", stdin=as_lines(instances)
    )
    assert piped.stdout == Path("k.txt").read_text()


@pytest.mark.parametrize("dimension", [2, 4])
def test_a_point_a_row_is_one_set(dimension):
    points = cloud("cube", 70_000, dimension)
    np.save("c.npy", points)
    np.save("fortran.npy", np.asfortranarray(points))
    np.savetxt("plain.xyz", points)
    names = ",".join(f"x{k + 1}" for k in range(dimension))
    np.savetxt("table.csv", points, delimiter=",", header=names, comments="", newline="\r\n")
    for name in ("c.npy", "fortran.npy", "plain.xyz", "table.csv"):
        run("kernel", name, "--epsilon", 0.05, "-o", "k.npy", "--force")
        assert np.array_equal(np.load("k.npy"), kernel(points, 0.05).points)


def test_a_header_names_the_coordinates():
    Path("c.csv").write_text("note;y;x\na;0;1,5\nb;4;0\nc;2,5;7\n")
    assert run("kernel", "c.csv", "-o", "-").stdout == "1.5 0 0 4 7 2.5\n"
    for text in ("x,y\n0,0\n#DIV/0!,4\n1,1\n", "1 0\n0 0\n#N/A 4\n1 1\n"):
        Path("c.txt").write_text(text)
        assert "c.txt:3" in refusal("kernel", "c.txt", "-o", "-")


def test_tsplib_out():
    np.save("c.npy", points := cloud("ball", 500, 2))
    run("kernel", "c.npy", "-o", "k.tsp")
    assert np.array_equal(vrplib.read_instance("k.tsp")["node_coord"], kernel(points, 0.01).points)


@pytest.mark.parametrize("ranks", [2, 5])
def test_ranks_merge_files_and_pipes(ranks):
    points = cloud("sphere", 60_000, 3)
    points = points[np.argsort(points[:, 0])]
    np.save("pieces.npy", points.reshape(-1, 100, 3))
    Path("pieces.txt").write_text(as_lines(points.reshape(-1, 100, 3)))
    options = (
        "--merge",
        "--epsilon",
        0.05,
        "--fan-in",
        2,
        "--dimension",
        3,
        "--force",
        "-o",
        "k.npy",
    )
    for source, text in (("pieces.npy", ""), ("-", Path("pieces.txt").read_text())):
        assert "of 60000 points" in run("kernel", source, *options, ranks=ranks, stdin=text).stderr
        found = np.load("k.npy")
        assert rows(found) <= rows(points) and narrowing(found, points) <= 0.05
        assert len(found) <= 2.5 * len(kernel(points, 0.05).points)


@pytest.mark.parametrize("figure", ["ball", "ellipsoid", "annulus"])
def test_merged_figures_hold_the_points_that_were_dropped(figure):
    points = cloud("sphere", 100_000, 2) * np.random.default_rng(0).uniform(1, 1.1, (100_000, 1))
    np.save("ring.npy", points := points * [1, 1.05] + 50)
    printed = run("kernel", "ring.npy", "--enclose", figure, "-o", "k.txt", ranks=3).stdout
    found, best = json.loads(printed), enclose(points, figure, 1e-5)
    assert (
        found["lower_bound"] <= best.size and best.lower_bound <= found["size"] <= 1.03 * best.size
    )
    offsets = points - found["center"]
    if figure == "ellipsoid":
        assert (
            np.linalg.norm(offsets @ np.transpose(found["axes"]) / found["radii"], axis=1).max()
            <= 1
        )
    else:
        reach = np.linalg.norm(offsets, axis=1)
        assert reach.max() <= found["radii"][-1] and (
            figure == "ball" or found["radii"][0] <= reach.min()
        )


def test_refusals_name_the_cause_and_write_nothing():
    Path("bad.xyz").write_text("0 0 0\n1 1 1\n1 nan 2\n")
    assert "bad.xyz:3" in refusal("kernel", "bad.xyz", "-o", "k.txt", ranks=2)
    np.save("wide.npy", np.ones((2, 9, 6)))
    assert "wide.npy[0]: points have 6" in refusal("kernel", "wide.npy", "-o", "k.txt")
    assert "--merge" in refusal("kernel", "-", "-o", "k.txt", stdin="0 0\n1 1\n")
    assert "--dimension" in refusal("kernel", "-", "--merge", "-o", "k.txt", stdin="0 0 1 2\n")
    assert "no points" in refusal("kernel", "-", "--merge", "-o", "k.txt")
    assert "not .png" in refusal("kernel", "wide.npy", "-o", "k.png")
    assert "--epsilon" in refusal("kernel", "wide.npy", "--epsilon", 1, "-o", "k.txt")
    assert "own input" in refusal("kernel", "wide.npy", "-o", "wide.npy", "--force")
    assert not Path("k.txt").exists()
