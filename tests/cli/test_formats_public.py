"""The public sample files. They are not part of the repository, and none is ever unpickled."""

import json
import re

import numpy as np
import pytest
import vrplib
from support import chosen, distances, refusal, run

REFUSED = {
    "E-n22-k4.vrp": r":8: expected 'KEY : value'",
    "eil7.vrp": r":12: the matrix has 21 numbers, .* needs 28",
    "eil13.vrp": r":17: the matrix has 78 numbers, .* needs 91",
    "br17.atsp": r":2: the TYPE 'ATSP'",
    "atsp50_uniform_16ins.head1.txt": r":1: .* ATSP",
    "tsp50_uniform_16ins.pkl": r"\[0\]: .* ML4CO-Kit",
    "sol_vrp20_test_seed1234.npz.npz": r": no member holds the coordinates",
    "CMT6.vrp": r":\d+: 'DISTANCE' specifies a route limit",
    "D022-04g.vrp": r":\d+: 'DISTANCE' specifies a route limit",
    "Golden_1.vrp": r":\d+: 'DISTANCE' specifies a route limit",
    "Li_21.vrp": r":\d+: 'DISTANCE' specifies a route limit",
    "linhp318.tsp": r":6: 'FIXED_EDGES_SECTION' specifies fixed edges",
    "lesmis.graph": r":\d+: .* edge weights",
    "tiny_02.graph": r":\d+: .* edge weights",
    "tiny_03.graph": r":\d+: .* edge weights",
    "tiny_04.graph": r":\d+: a node size or second weight",
    "test.mgraph": r":\d+: a node size or second weight",
}
SIDE_FILES = {".sol", ".tour", ".result"}
BINARY = {
    "tsp20_test_seed1234.pkl": [20] * 100,
    "vrp20_test_seed1234.pkl": [21] * 100,
    "vrp100_test_seed1234.pkl": [101] * 100,
    "vrp20_test_seed1234.npz": [21] * 10_000,
    "mis_draw_example.gpickle": [20],
}


def nodes_of_line(line):
    words = re.findall(r"[^\s,'\[\]]+", line)
    for first, last, depot in [("customer", "demand", 1), ("points", "demands", 1)]:
        if first in words:
            return (
                depot + (words.index(last) - words.index(first) - 1) // 2 - (line[:6] == "depot,")
            )
    if "label" in words:
        return len(words) - words.index("label") - 1
    return words.index("output") // 2 if "output" in words else len(words) // 2 - 1


def sizes(path):
    """The nodes of each instance, found without the program."""
    if path.name in BINARY:
        return BINARY[path.name]
    if path.suffix == ".gpickle":
        return [3 * int(re.search(r"_m(\d+)_", path.name)[1])]
    text = path.read_text()
    if path.suffix == ".txt":
        return [nodes_of_line(line) for line in text.splitlines()]
    if path.suffix == ".cnf":
        return [3 * int(re.search(r"^p cnf\s+\d+\s+(\d+)", text, re.M)[1])]
    return [int(re.search(r"^(?:DIMENSION\s*:|p edge|)\s*(\d+)", text, re.M)[1])]


def test_every_file_is_read_or_refused_with_its_place_and_cause(shared_data):
    paths = [p for p in sorted(shared_data.glob("*/**/*.*")) if p.suffix not in SIDE_FILES]
    assert len(paths) > 150
    for path in paths:
        if path.name in REFUSED:
            assert re.search(re.escape(path.name) + REFUSED[path.name], refusal("info", path))
            continue
        info = json.loads(run("info", path, "--json").stdout)
        nodes = sizes(path)
        found = [info[key] for key in ("count", "min_points", "max_points")]
        assert found == [len(nodes), min(nodes), max(nodes)], path


def test_coordinates_are_those_that_vrplib_reads(shared_data):
    names = ["a280", "d493", "pr1002", "st70"]
    for path in [shared_data / f"tsplib/euc_2d/{name}.tsp" for name in names]:
        np.save("same.npy", vrplib.read_instance(path, compute_edge_weights=False)["node_coord"])
        assert distances(path, "same.npy", "--metric", "wasserstein")[0][0] < 1e-9, path


def test_lehds_benchmark_line_is_the_cvrplib_file(shared_data, tmp_path):
    line = (shared_data / "lehd/vrplib_192instances.head24.txt").read_text().splitlines()[0]
    (tmp_path / "line.txt").write_text(line)
    assert distances("line.txt", shared_data / "cvrplib/A-n32-k5.vrp")[0][0] < 1e-6


def test_the_forms_of_one_graph_agree_and_share_its_label(shared_data, tmp_path):
    folder = shared_data / "mis_same_graph_4_ways"
    run("build", folder, "--radius", 1e-6, "-o", "out")
    run("verify", "out", folder)
    assert sorted(index // 3 for index in chosen("out")) == [0, 1]
    labels = sorted((tmp_path / "out/coreset").glob("*.result"))
    assert [path.read_bytes() for path in labels] == [
        path.read_bytes() for path in sorted(folder.glob("*.result"))
    ]


@pytest.mark.parametrize(
    "name",
    ["lehd/vrp200_test_lkh.head24.txt", "ml4co/mis_rb-small_uniform-weighted_4ins.txt"],
)
def test_chosen_lines_are_copies(shared_data, tmp_path, name):
    run("build", shared_data / name, "--size", 2, "-o", "out")
    lines = (shared_data / name).read_bytes().splitlines(keepends=True)
    assert (tmp_path / "out/coreset.txt").read_bytes() == b"".join(lines[i] for i in chosen("out"))
