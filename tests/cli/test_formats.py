"""What the fields' own libraries write is read, and what is written back they accept."""

import gzip
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
import vrplib
from support import as_lines, chosen, distances, refusal, run, summary

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.random((30, 8, 2))
CVRP = {
    "depot": RANDOM.random((30, 2), np.float32),
    "locs": POINTS.astype(np.float32),
    "demand": RANDOM.integers(1, 10, (30, 8)).astype(np.float32),
    "capacity": np.full(30, 20, np.float32),
    "cost": np.arange(30),
}


def build(*inputs, size=5, ranks=None):
    run("build", *inputs, "--size", size, "-o", "out", ranks=ranks)
    run("verify", "out", *inputs)
    return chosen("out")


def pair_lengths(points):
    points = np.asarray(points, float)
    return np.linalg.norm(points[..., :, None, :] - points[..., None, :, :], axis=-1)


def assert_moved_rigidly(before, after):
    assert not np.allclose(before, after)
    np.testing.assert_allclose(pair_lengths(after), pair_lengths(before), atol=1e-6)


@pytest.mark.parametrize("dtype", ["<f2", "<f4", ">f8", "<i4"])
@pytest.mark.parametrize(("order", "version"), [("C", 1), ("F", 2), ("C", 3)])
def test_numpy_reads_the_chosen_rows_in_their_type(dtype, order, version):
    array = (100 * POINTS).astype(dtype, order=order)
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, array, (version, 0))
    np.save("plain.npy", array.astype(float, order="C"))
    assert distances("in.npy", "plain.npy", "--metric", "wasserstein")[0].max() < 1e-9
    rows = build("in.npy")
    np.testing.assert_array_equal(np.load("out/coreset.npy"), array[rows], strict=True)


@pytest.mark.parametrize(("save", "ranks"), [(np.savez, None), (np.savez_compressed, 3)])
@pytest.mark.parametrize("order", "CF")
def test_npz_members_are_sliced_alike(save, ranks, order, monkeypatch):
    # cnpy 103: with this limit every size in the archive is a ZIP64 one.
    with monkeypatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 1)
        save("in.npz", **{name: array.copy(order) for name, array in CVRP.items()})
    assert b"PK\x06\x06" in Path("in.npz").read_bytes()
    rows = build("in.npz", ranks=ranks)
    with np.load("out/coreset.npz") as written:
        assert written.files == list(CVRP)
        for name, array in CVRP.items():
            np.testing.assert_array_equal(written[name], array[rows], strict=True)


def test_an_npz_has_the_same_bytes_in_every_time_zone(monkeypatch):
    for name, zone in ("north.npz", "UTC0"), ("south.npz", "AEST-10AEDT,M10.1.0,M4.1.0"):
        monkeypatch.setenv("TZ", zone)
        run("generate", "tsp", "--count", 2, "-o", name)
    assert Path("north.npz").read_bytes() == Path("south.npz").read_bytes()


def test_aligning_an_npz_moves_the_depot_along_and_nothing_else():
    np.savez("in.npz", **CVRP)
    build("in.npz")
    run("align", "out", "in.npz", "-o", "aligned")
    with np.load("aligned/aligned.npz") as moved:
        nodes = [np.concatenate([a["depot"][:, None], a["locs"]], axis=1) for a in (CVRP, moved)]
        assert_moved_rigidly(*nodes)
        np.testing.assert_array_equal(moved["demand"], CVRP["demand"])


@pytest.mark.parametrize(
    ("items", "protocol"),
    [
        (POINTS.tolist(), 2),
        (list(zip(*(CVRP[key].tolist() for key in list(CVRP)[:4]), strict=True)), 5),
        (list(zip(*(CVRP[key] for key in list(CVRP)[:4]), strict=True)), 4),
        (list(POINTS), 5),
        ([points.copy("F") for points in POINTS], 4),
        ([points.copy("F") for points in POINTS], 5),
    ],
    ids=["tsp", "cvrp", "numpy-cvrp", "numpy-tsp", "fortran-4", "fortran-5"],
)
def test_pickle_reads_the_chosen_and_the_aligned_items(items, protocol):
    Path("in.pkl").write_bytes(pickle.dumps(items, protocol))
    rows = build("in.pkl")
    written = pickle.loads(Path("out/coreset.pkl").read_bytes())
    np.testing.assert_equal(written, [items[row] for row in rows])
    assert type(written[0]) is type(items[0])

    def nodes(item):
        return np.vstack(item[:2]) if isinstance(item, tuple) else item

    run("align", "out", "in.pkl", "-o", "aligned")
    moved = pickle.loads(Path("aligned/aligned.pkl").read_bytes())
    assert_moved_rigidly([nodes(item) for item in items], [nodes(item) for item in moved])


def test_pickled_halves_are_read_but_not_aligned():
    Path("in.pkl").write_bytes(pickle.dumps(list(POINTS.astype(np.float16))))
    build("in.pkl")
    assert "32 or 64 bits" in refusal("align", "out", "in.pkl", "-o", "aligned")


def test_a_pickle_of_several_batches_with_shared_items_under_mpi():
    items = POINTS.tolist() * 70 + RANDOM.random((1001, 3, 2)).tolist()
    Path("in.pkl").write_bytes(pickle.dumps(items))
    rows = build("in.pkl", size=40, ranks=2)
    assert summary("out")["count"] == len(items)
    assert pickle.loads(Path("out/coreset.pkl").read_bytes()) == [items[row] for row in rows]


def test_vrplib_reads_the_chosen_and_the_aligned_files():
    Path("in").mkdir()
    for i, points in enumerate(100 * POINTS):
        sections = {"NODE_COORD_SECTION": points, "DEMAND_SECTION": range(8), "DEPOT_SECTION": [1]}
        headers = {"TYPE": "CVRP", "DIMENSION": 8, "CAPACITY": 9, "EDGE_WEIGHT_TYPE": "EUC_2D"}
        vrplib.write_instance(f"in/{i:02}.vrp", headers | sections)
        vrplib.write_solution(f"in/{i:02}.sol", [list(range(1, 8))], {"Cost": i})
    rows = build("in", ranks=2)
    assert len(list(Path("out/coreset").iterdir())) == 2 * len(rows)
    for i in rows:
        written = vrplib.read_instance(f"out/coreset/{i:02}.vrp")
        np.testing.assert_array_equal(written["node_coord"], 100 * POINTS[i])
        assert vrplib.read_solution(f"out/coreset/{i:02}.sol")["cost"] == i
    run("align", "out", "in", "-o", "aligned")
    moved = [vrplib.read_instance(f"aligned/aligned/{i:02}.vrp")["node_coord"] for i in range(30)]
    assert_moved_rigidly(100 * POINTS, moved)


def test_several_inputs_count_in_the_order_given_packed_or_not():
    lines = as_lines(POINTS).splitlines(keepends=True)
    Path("z.txt.gz").write_bytes(gzip.compress("".join(lines[:20]).encode()))
    Path("a.txt").write_text("".join(lines[20:]))
    rows = build("z.txt.gz", "a.txt", size=12, ranks=2)
    assert Path("out/coreset.txt").read_text() == "".join(lines[row] for row in rows)


def test_a_table_keeps_its_header_and_other_columns():
    blocks = [
        "".join(f"set {i},{x!r},{y!r},city {k}\n" for k, (x, y) in enumerate(points))
        for i, points in enumerate(POINTS.tolist())
    ]
    Path("in.csv").write_text("instance,x,y,note\n" + "".join(blocks))
    rows = build("in.csv", ranks=2)
    expected = "instance,x,y,note\n" + "".join(blocks[row] for row in rows)
    assert Path("out/coreset.points.csv").read_text() == expected


def test_demands_depot_and_capacity_each_tell_instances_apart():
    line = "depot,0,0,customer,4,0,1,3,5,5,capacity,10,demand,1,2,7\n"
    changes = [("1,2,7", "7,2,1"), ("depot,0,0", "depot,0,2"), ("capacity,10", "capacity,20")]
    Path("a.txt").write_text(4 * line)
    Path("b.txt").write_text(line + "".join(line.replace(*change) for change in changes))
    found = distances("a.txt", "b.txt")[0]
    assert found[0] < 1e-9
    assert min(found[1:]) > 0.1


@pytest.mark.parametrize("options", [[], ["--normalize"], ["--sketch", 4]])
@pytest.mark.parametrize("points", [POINTS, np.round(1000 * POINTS)], ids=["real", "whole"])
def test_subset_refuses_other_instances_and_takes_labels(points, options):
    np.save("in.npy", points)
    run("build", "in.npy", "--size", 5, "-o", "out", *options)
    rows = chosen("out")
    swapped = points.copy()
    swapped[rows[:2]] = points[rows[1::-1]]
    Path("swapped.txt").write_text(as_lines(swapped).replace("\n", " output 1 2 3 4 5 6 7 8 1\n"))
    message = refusal("subset", "out", "swapped.txt", "-o", "chosen.txt")
    assert f"swapped.txt:{rows[0] + 1}: this is not the instance" in message
    assert not Path("chosen.txt").exists()

    tours = np.argsort(POINTS[:, :, 0])
    Path("tours.txt").write_text(as_lines(tours))
    assert "taken for labels" in run("subset", "out", "tours.txt", "-o", "chosen.txt").stderr
    assert Path("chosen.txt").read_text() == as_lines(tours[rows])


def test_subset_takes_a_scaled_and_rounded_copy_only_in_order():
    np.save("in.npy", POINTS)
    rows = build("in.npy")
    copy = np.round(POINTS * np.arange(1000, 4000, 100)[:, None, None])
    np.save("copy.npy", copy)
    assert "labels" not in run("subset", "out", "copy.npy", "-o", "chosen.npy").stderr
    np.testing.assert_array_equal(np.load("chosen.npy"), copy[rows])
    np.save("copy.npy", POINTS[::-1])
    assert "is the order the same" in refusal("subset", "out", "copy.npy", "-o", "other.npy")
