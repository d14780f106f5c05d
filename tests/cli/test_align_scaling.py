"""What `align` writes when it scales: stored costs, and points within the training range."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import vrplib
from oracles import by_scipy
from scipy.spatial.distance import pdist
from support import refusal, run, table

RANDOM = np.random.default_rng(5)
TRAINING = RANDOM.random((60, 10, 2))
NODES = RANDOM.integers(0, 900, (10, 2)) + 2000.0
ORDER = list(range(1, 10))


def compute_edge_lengths(nodes):
    nodes = np.reshape(np.asarray(nodes, float), (-1, 2))
    return np.linalg.norm(nodes - np.roll(nodes, 1, axis=0), axis=1)


COST = float(compute_edge_lengths(NODES).sum())


def join_numbers(values, separator=","):
    return separator.join(map(str, np.ravel(values).tolist()))


def align_file(path, *options, build_options=()):
    np.save("train.npy", TRAINING)
    run("build", "train.npy", "--size", 15, "-o", "result", *build_options)
    run("align", "result", path, "-o", "out", *options)
    return table("out/alignment.csv")


def test_cost_of_a_cvrp_line_is_scaled():
    Path("in.txt").write_text(
        f"depot,{join_numbers(NODES[0])},customer,{join_numbers(NODES[1:])},capacity,50,"
        f"demand,{join_numbers(ORDER)},cost,{COST}\n"
    )
    align_file("in.txt", "--normalize")
    cells = Path("out/aligned.txt").read_text().split(",")
    assert float(cells[-1]) == pytest.approx(compute_edge_lengths(cells[1:3] + cells[4:22]).sum())


def test_optimum_of_a_benchmark_list_is_scaled():
    Path("in.txt").write_text(str(["t10", str(COST), *map(str, NODES.ravel())]) + "\n")
    align_file("in.txt", "--normalize")
    cells = Path("out/aligned.txt").read_text().split("'")[1::2]
    assert float(cells[1]) == pytest.approx(compute_edge_lengths(cells[2:]).sum())


def test_npz_costs_and_distance_matrix_are_scaled():
    matrix = np.linalg.norm(NODES[:, None] - NODES, axis=2)
    members = {"tour_lens": np.float32([COST]), "coords": [NODES], "dist_matrix": [matrix]}
    np.savez("in.npz", **members, tours=[ORDER])
    align_file("in.npz", "--normalize")
    aligned = np.load("out/aligned.npz")
    nodes = aligned["coords"][0]
    assert aligned["tour_lens"][0] == pytest.approx(compute_edge_lengths(nodes).sum())
    np.testing.assert_allclose(aligned["dist_matrix"][0][np.triu_indices(10, 1)], pdist(nodes))
    assert aligned["tours"].tolist() == [ORDER]
    np.savez("in.npz", coords=[NODES], cost=[round(COST)])
    assert "'cost'" in refusal("align", "result", "in.npz", "-o", "other", "--normalize")


def test_csv_cost_is_scaled():
    rows = "".join(f"a,{x},{y},{COST}\n" for x, y in NODES)
    Path("in.csv").write_text("instance,x,y,tour_length\n" + rows)
    align_file("in.csv", "--normalize")
    aligned = np.loadtxt(next(Path("out").glob("aligned*")), str, delimiter=",")[1:, 1:]
    expected = compute_edge_lengths(aligned[:, :2]).sum()
    np.testing.assert_allclose(aligned[:, 2].astype(float), expected)


def test_pickled_cost_is_scaled():
    item = (NODES[0].tolist(), NODES[1:].tolist(), ORDER, 50, COST, ORDER)
    Path("in.pkl").write_bytes(pickle.dumps([item]))
    align_file("in.pkl", "--normalize")
    [(depot, customers, _, _, cost, _)] = pickle.loads(Path("out/aligned.pkl").read_bytes())
    assert cost == pytest.approx(compute_edge_lengths([depot, *customers]).sum())


def write_cvrplib_files():
    cost = int(compute_edge_lengths(NODES).round().sum())
    headers = {"COMMENT": f"(Optimal value: {cost})", "TYPE": "CVRP", "DIMENSION": 10}
    headers |= {"CAPACITY": 50, "EDGE_WEIGHT_TYPE": "EUC_2D"}
    sections = {"NODE_COORD_SECTION": NODES, "DEMAND_SECTION": range(10), "DEPOT_SECTION": [1]}
    vrplib.write_instance("in.vrp", headers | sections)
    vrplib.write_solution("in.sol", [ORDER], {"Cost": cost})


def test_cvrplib_solution_cost_is_recomputed():
    write_cvrplib_files()
    align_file("in.vrp", "--normalize")
    instance = vrplib.read_instance("out/aligned/in.vrp")
    solution = vrplib.read_solution("out/aligned/in.sol")
    assert "comment" not in instance and solution["routes"] == [ORDER]
    assert solution["cost"] == pytest.approx(compute_edge_lengths(instance["node_coord"]).sum())


def test_rigid_motion_keeps_stored_costs():
    write_cvrplib_files()
    np.save("train.npy", 900 * TRAINING)
    run("build", "train.npy", "--size", 15, "-o", "result")
    run("align", "result", "in.vrp", "-o", "out")
    assert Path("out/aligned/in.sol").read_bytes() == Path("in.sol").read_bytes()
    assert "Optimal value" in Path("out/aligned/in.vrp").read_text()


@pytest.mark.parametrize(
    ("options", "build_options"),
    [(["--normalize"], []), (["--normalize"], ["--normalize"]), ([], ["--normalize"])],
)
def test_square_with_scaling_keeps_points_in_range(options, build_options):
    instances = RANDOM.random((30, 10, 2)) ** 3 * RANDOM.uniform(50, 900, (30, 1, 2)) - 400
    np.save("in.npy", instances)
    rows = align_file("in.npy", "--square", *options, build_options=build_options)
    aligned = np.load("out/aligned.npy")
    assert aligned.min() >= 0 and aligned.max() <= 1
    for before, after, row in zip(instances, aligned, rows, strict=True):
        np.testing.assert_allclose(pdist(after), float(row["scale"]) * pdist(before), atol=1e-9)
        assert np.ptp(after, axis=0).max() > 0.5
        if not build_options:
            expected = by_scipy(after, TRAINING[int(row["center"])])
            assert float(row["distance"]) == pytest.approx(expected, abs=1e-6)


def test_normalized_result_scales_instances_onto_their_center():
    np.save("in.npy", [NODES])
    [row] = align_file("in.npy", build_options=["--normalize"])
    aligned, center = np.load("out/aligned.npy")[0], TRAINING[int(row["center"])]
    np.testing.assert_allclose(aligned.mean(axis=0), center.mean(axis=0))
    assert aligned.var(axis=0).sum() == pytest.approx(center.var(axis=0).sum())
