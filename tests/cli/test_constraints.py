"""Input with constraints that the distance ignores is rejected by name; inactive ones are read."""

import json
import pickle
import shutil
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from support import ROOT, SHARED, distances, refusal, run

RANDOM = np.random.default_rng(12)
DEPOTS = RANDOM.random((3, 2))
CUSTOMERS = RANDOM.random((3, 6, 2))
NODES = np.concatenate([DEPOTS[:, None], CUSTOMERS], axis=1)
DEMANDS = RANDOM.integers(2, 10, (3, 6))
PER_NODE = RANDOM.random((3, 6))
CVRP = {"depot": DEPOTS, "locs": CUSTOMERS, "demand": DEMANDS, "capacity": np.full(3, 20)}
TUPLE = (DEPOTS[0].tolist(), CUSTOMERS[0].tolist(), DEMANDS[0].tolist(), 20.0)
VRP = """NAME : four
TYPE : CVRP
DIMENSION : 4
CAPACITY : 10
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 0 0
2 30 0
3 30 40
4 5 25
DEMAND_SECTION
1 0
2 3
3 3
4 3
DEPOT_SECTION
1
-1
"""


def assert_same_instances(path, expected_path):
    assert distances(path, expected_path, "--metric", "wasserstein")[0].max() < 1e-6


def make_section(name, row):
    return f"{name}\n" + "".join(f"{node} {row}\n" for node in range(1, 5))


@pytest.mark.parametrize(
    ("addition", "expected"),
    [
        (make_section("TIME_WINDOW_SECTION", "0 90"), "time windows"),
        (make_section("release_time_section", "5"), "time windows"),
        (make_section("SERVICE_TIME_SECTION", "2"), "service times"),
        (make_section("BACKHAUL_SECTION", "1"), "backhauls"),
        (make_section("PRIZE_SECTION", "7"), "prizes"),
        (make_section("PICKUP_AND_DELIVERY_SECTION", "0 0 9 0 1 2"), "pickups and deliveries"),
        (make_section("CAPACITY_SECTION", "8"), "heterogeneous fleet"),
        (make_section("HAZARD_SECTION", "3"), "'HAZARD_SECTION' is unknown"),
        ("FIXED_EDGES_SECTION\n1 2\n-1\n", "fixed edges"),
        ("EDGE_WEIGHT_SECTION\n4 9 2 7 7 1\n", "edge weights"),
        ("DISTANCE : 110\n", "route limit"),
        ("SERVICE_TIME : 10\n", "service times"),
        ("SALESMEN : 1.5\n", "fleet size"),
        ("RISK_THRESHOLD : 40\n", "is unknown"),
    ],
)
def test_tsplib_constraint_is_rejected_with_its_line(addition, expected):
    Path("in.vrp").write_text(VRP + addition)
    message = refusal("build", "in.vrp", "--size", 1, "-o", "result")
    assert "in.vrp:19:" in message and expected in message


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (": CVRP", ": OVRP", "open routes"),
        (": CVRP", ": CCVRP", "TYPE 'CCVRP' is not supported"),
        ("1\n-1", "1\n4\n-1", "several depots"),
        ("4 3\n", "4 -3\n", "backhauls"),
        ("CAPACITY : 10", "VEHICLES : 2\nCAPACITY_SECTION\n1 5\n2 9", "heterogeneous fleet"),
    ],
)
def test_tsplib_variant_is_rejected(old, new, expected):
    Path("in.vrp").write_text(VRP.replace(old, new))
    assert expected in refusal("info", "in.vrp")


def test_tsplib_labels_and_inactive_constraints_are_accepted():
    Path("plain.vrp").write_text(VRP)
    headers = "VEHICLES : 1\nDISTANCE : 999999\nSERVICE_TIME : 0\nORIGIN : Lyon\nBEST_COST : 121\n"
    sections = (
        make_section("TIME_WINDOW_SECTION", "0 inf")
        + make_section("BACKHAUL_SECTION", "0")
        + make_section("DISPLAY_DATA_SECTION", "3 4")
        + "FIXED_EDGES_SECTION\n-1\nTOUR_SECTION\n1 2 3 4\n-1\n"
    )
    Path("in.vrp").write_text(headers + VRP.replace(": CVRP", ": VRPTW") + sections)
    assert_same_instances("in.vrp", "plain.vrp")


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("time_windows", CUSTOMERS, "time windows"),
        ("twEnd", PER_NODE, "time windows"),
        ("service_time", PER_NODE, "service times"),
        ("demand_backhaul", PER_NODE, "backhauls"),
        ("deterministic_prize", PER_NODE, "prizes"),
        ("penalties", PER_NODE, "penalties"),
        ("max_length", np.full(3, 2.0), "route limit"),
        ("open_route", np.array([False, True, False]), "open routes"),
        ("num_depots", np.full(3, 2), "several depots"),
        ("num_agents", np.full(3, 4), "fleet size"),
        ("weights", PER_NODE, "node weights"),
        ("dist_matrix", RANDOM.random((3, 7, 7)), "edge weights"),
        ("costs", PER_NODE, "is unknown"),
        ("skills", DEMANDS, "is unknown"),
    ],
)
def test_npz_constraint_is_rejected_by_member(name, values, expected):
    np.savez("in.npz", **CVRP, **{name: values})
    message = refusal("info", "in.npz")
    assert f"'{name}'" in message and expected in message


def test_npz_labels_and_inactive_constraints_are_accepted():
    np.savez("plain.npz", **CVRP)
    np.savez(
        "in.npz",
        **CVRP,
        tours=DEMANDS,
        tour_lens=PER_NODE[:, 0],
        label_skills=DEMANDS,
        region=np.array(["a", "b", "c"]),
        time_windows=np.broadcast_to([0, np.inf], (3, 7, 2)),
        open_route=np.zeros((3, 1), bool),
        speed=np.ones((3, 1)),
        dist_matrix=np.linalg.norm(NODES[:, None] - NODES[:, :, None], axis=3),
    )
    assert_same_instances("in.npz", "plain.npz")


def test_npz_demands_are_read_under_other_keys():
    np.savez("plain.npz", **CVRP)
    np.savez("a.npz", locs=NODES, demand_linehaul=DEMANDS / 10, vehicle_capacity=np.full((3, 1), 2))
    np.savez(
        "b.npz",
        node_coords=np.concatenate([NODES, NODES[:, :1]], axis=1),
        node_demands=np.pad(DEMANDS, ((0, 0), (1, 1))),
        total_capacities=np.full(3, 20),
    )
    assert_same_instances("a.npz", "plain.npz")
    assert_same_instances("b.npz", "plain.npz")
    assert json.loads(run("info", "b.npz", "--json").stdout)["max_points"] == 7
    run("build", "plain.npz", "--size", 1, "-o", "result")
    run("align", "result", "b.npz", "-o", "aligned")
    aligned = np.load("aligned/aligned.npz")["node_coords"]
    np.testing.assert_array_equal(aligned[:, 0], aligned[:, -1])


def test_npz_time_windows_are_not_taken_for_coordinates():
    np.savez("in.npz", cities=NODES.reshape(3, -1), time_windows=NODES)
    assert "no member holds the coordinates" in refusal("info", "in.npz")


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ((*TUPLE[:2], PER_NODE[0].tolist(), 2.0), "prizes"),
        ((*TUPLE[:2], [1.0] * 6, 3.0), "prizes"),
        ((*TUPLE[:2], *PER_NODE.tolist()), "penalties"),
        ((*TUPLE, 3.0), "route limit"),
        ((*TUPLE, *PER_NODE.tolist()), "time windows"),
        ((*TUPLE, *PER_NODE[:2].tolist(), 0.2), "time windows"),
        ((NODES[0], NODES[1]), "time windows"),
    ],
)
def test_pickle_of_another_problem_is_rejected(item, expected):
    Path("in.pkl").write_bytes(pickle.dumps([item]))
    message = refusal("info", "in.pkl")
    assert "in.pkl[0]" in message and expected in message


def test_pickle_labels_and_inactive_constraints_are_accepted():
    length = np.linalg.norm(NODES[0] - np.roll(NODES[0], 1, axis=0), axis=1).sum()
    items = [
        (*TUPLE, "name", float(length), [1, 2, 3, 4, 5, 6]),
        (*TUPLE, [[2, 1], [3, 6, 5, 4]]),
        (*TUPLE, np.inf, [0.0] * 6, [0.0] * 6, [np.inf] * 6),
        (*TUPLE[:2], (DEMANDS[0] / 20).tolist(), 1.0),
        (*TUPLE, 1, [0] * 6, 1),
    ]
    Path("in.pkl").write_bytes(pickle.dumps(items))
    Path("plain.pkl").write_bytes(pickle.dumps([TUPLE] * len(items)))
    assert_same_instances("in.pkl", "plain.pkl")


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("Due Date", ("0", "17"), "time windows"),
        ("tw_start", ("", "08:30"), "time windows"),
        ("prize", ("0", "2"), "prizes"),
        ("demands", ("0", "2"), "demands"),
        ("depot", ("1", "1"), "several depots"),
        ("cost", ("4", "5"), "is unknown"),
        ("priority", ("0", "2"), "is unknown"),
    ],
)
def test_csv_constraint_is_rejected_with_its_line(column, cells, expected):
    Path("in.csv").write_text(f"instance,x,y,{column}\na,0,1,{cells[0]}\na,2,3,{cells[1]}\n")
    message = refusal("info", "in.csv")
    assert "in.csv:3:" in message and f"'{column}'" in message and expected in message


def test_csv_labels_and_inactive_constraints_are_accepted():
    Path("plain.csv").write_text("instance,x,y\na,0,1\na,2,3\n")
    Path("in.csv").write_text(
        ",instance,node_id,x,y,town,tour_order,cost,service_time\n"
        "0,a,1,0,1,Bonn,2,5.6,0\n1,a,2,2,3,Metz,1,5.6,0\n"
    )
    assert_same_instances("in.csv", "plain.csv")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("in.txt", "depots 0 0 points 1 2 3 4 prizes 1 2 max_length 4\n", "prizes"),
        ("in.txt", "depots 0 0 points 1 2 demands 1 capacity 4 tw 0 9 1 2\n", "time windows"),
        ("in.txt", "depots 0 0 5 5 points 1 2 demands 1 capacity 4\n", "several depots"),
        ("in.txt", "R1\n\nVEHICLE\nNUMBER CAPACITY\n 25 200\n", "time windows"),
        ("in.txt", "0 1 1 0 1 2 2 1 weights 0.4 0.4 2 2 label 0 1 0\n", "edge weights"),
        ("in.txt", "0 1 1 0 1 2 2 1 weights 0.4 0.4 2 2\n", "edge weights"),
        ("in.col", "p edge 3 2\ne 1 2 1\ne 2 3 5\n", "in.col:3: the value '5' specifies edge"),
        ("in.graph", "2 1 1\n2 5\n1 5\n", "in.graph:2: the value '5' specifies edge"),
        ("in.graph", "2 1 10 2\n1 4 2\n1 6 1\n", "in.graph:3: a node size or second weight"),
    ],
)
def test_text_constraint_is_rejected(name, text, expected):
    Path(name).write_text(text)
    assert expected in refusal("info", name)


def make_path_graph(node_attributes=(), edge_attributes=(), graph_type=nx.Graph):
    graph = nx.path_graph(4, graph_type)
    graph.add_node(1, **dict(node_attributes))
    graph.add_edge(1, 2, **dict(edge_attributes))
    return graph


UNSUPPORTED_GRAPHS = [
    (make_path_graph(graph_type=nx.DiGraph), "directed edges"),
    (make_path_graph(graph_type=nx.MultiGraph), "parallel edge"),
    (make_path_graph(edge_attributes={"weight": 3}), "edge weights"),
    (make_path_graph(edge_attributes={"length": np.float32(0.5)}), "edge weights"),
    (make_path_graph(node_attributes={"prize": 2}), "'prize'"),
]
LABELED_GRAPH = make_path_graph({"label": 1, "pos": (0.1, 0.2), "club": "x"}, {"weight": 1.0})


@pytest.mark.parametrize(("graph", "expected"), UNSUPPORTED_GRAPHS)
def test_gpickle_constraint_is_rejected(graph, expected):
    Path("in.gpickle").write_bytes(pickle.dumps(graph))
    assert expected in refusal("info", "in.gpickle")


def test_unit_edge_weights_and_symmetric_directions_are_accepted():
    Path("plain.col").write_text("p edge 4 3\ne 1 2 1\ne 2 3 1\ne 3 4 1\n")
    for graph in LABELED_GRAPH, LABELED_GRAPH.to_directed(), nx.MultiGraph(LABELED_GRAPH):
        Path("in.gpickle").write_bytes(pickle.dumps(graph))
        assert_same_instances("in.gpickle", "plain.col")


def test_python_checks_networkx_graphs():
    wcoreset = pytest.importorskip("wcoreset")
    for graph, expected in UNSUPPORTED_GRAPHS:
        with pytest.raises(ValueError, match=rf"instances\[1\].*{expected}"):
            wcoreset.build([LABELED_GRAPH, graph], size=1)
    assert len(wcoreset.build([LABELED_GRAPH, nx.path_graph(4)], radius=1e-9)) == 1


UNSORTED_EDGES = RANDOM.permutation(list(nx.complete_graph(7).edges)).ravel()


@pytest.mark.parametrize(
    ("name", "content", "expected", "override"),
    [
        ("in.txt", "0.1 0.2\n0.5 0.7\n0.3 0.9\n", "two numbers each", ["--format", "tsp-lines"]),
        ("in.txt", " ".join(map(str, UNSORTED_EDGES)), "--format", ["--format", "mis-lines"]),
        ("in.csv", "id,x,y\n0,1,2\n1,3,4\n2,5,7\n", "in.csv:3: every row", None),
        ("in.csv", "instance,x,y\nb,1,2\nb,3,4\nB,5,7\n", "in.csv:4: the instance 'B'", None),
        ("in.npy", NODES.swapaxes(1, 2), "(instances, coordinates, points)", ["--dimension", 7]),
        ("in.npy", np.dstack([CUSTOMERS, DEMANDS]), "column 2", ["--dimension", 3]),
    ],
)
def test_ambiguous_layout_is_rejected(name, content, expected, override):
    if isinstance(content, str):
        Path(name).write_text(content)
    else:
        np.save(name, content)
    assert expected in refusal("info", name)
    if override:
        run("info", name, *override)


def test_public_variant_files_are_rejected():
    directory = SHARED / "samples" / "variants"
    if not directory.is_dir():
        pytest.skip("the public sample files are not beside the repository")
    for path in directory.glob("*/*"):
        if path.name == "cvrp50.npz":
            assert json.loads(run("info", path, "--json").stdout)["has_masses"]
        else:
            assert path.name in refusal("info", path)


@pytest.mark.parametrize("name", ["windows.csv", "windows.pkl", "linehaul.npz"])
def test_result_that_ignored_constraints_still_verifies(name):
    shutil.copytree(ROOT / "tests" / "fixtures" / "version1_constraints", "stored")
    result = Path("stored", name.replace(".", "_"))
    run("verify", result, Path("stored", name))
    np.save("plain.npy", NODES)
    run("align", result, "plain.npy", "-o", "aligned")
    assert np.load("aligned/aligned.npy").shape == NODES.shape
