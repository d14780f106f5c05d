import doctest
import os
import signal
import threading
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import wcoreset
from oracles import by_pot, moved, rwd_by_sweep, sample
from support import ROOT, assignments, chosen, run, weights


@pytest.fixture
def instances():
    return sample(np.random.default_rng(0), "uniform", 600, 20)


def same_as_folder(coreset, folder):
    assert (coreset.indices.tolist(), coreset.weights.tolist()) == (chosen(folder), weights(folder))
    rows = zip(range(len(coreset.centers)), coreset.centers, coreset.distances, strict=True)
    assert list(rows) == assignments(folder)


@pytest.mark.parametrize(
    "module", ["", "._coreset", "._distances", "._inputs", "._selecting", ".geometry"]
)
def test_docstring_examples(module):
    failed, tried = doctest.testmod(__import__("wcoreset" + module, fromlist=["*"]))
    assert tried and not failed


@pytest.mark.parametrize("page", ["python", "kernels", "learned"])
def test_manual_examples(page):
    failed, tried = doctest.testfile(str(ROOT / "docs" / f"{page}.md"), module_relative=False)
    assert tried and not failed


@pytest.mark.parametrize(
    "options",
    [
        {"size": 40},
        {"radius": 1.8, "seed": 3},
        {"size": "5%", "metric": "wasserstein"},
        {"size": 9, "method": "paper"},
    ],
)
def test_every_kind_of_input_gives_the_command_lines_selection(instances, options):
    np.save("in.npy", instances)
    run("build", "in.npy", "-o", "out", *(f"--{name}={value}" for name, value in options.items()))
    strided = np.asfortranarray(instances)
    for data in (
        instances,
        strided,
        instances.astype(">f8"),
        instances.astype(np.longdouble),
        list(instances),
        instances.tolist(),
        "in.npy",
        [Path("in.npy")],
    ):
        same_as_folder(wcoreset.build(data, **options), "out")


def test_half_precision_and_tensors(instances):
    halves = instances.astype(np.float16)
    expected = wcoreset.build(halves.astype(float), size=20).indices.tolist()
    assert wcoreset.build(halves, size=20).indices.tolist() == expected
    torch = pytest.importorskip("torch")
    tensor = torch.tensor(halves, requires_grad=True)
    coreset = wcoreset.build(tensor, size=20)
    assert (
        coreset.indices.tolist()
        == wcoreset.build(list(tensor), size=20).indices.tolist()
        == expected
    )
    assert len(wcoreset.build(tensor.bfloat16(), size=20)) == 20
    batch = next(
        iter(torch.utils.data.DataLoader(torch.utils.data.Subset(tensor, coreset.indices), 20))
    )
    assert torch.equal(batch, tensor[expected])


def test_results_pass_both_ways(instances):
    singles = instances.astype(np.float32)
    np.save("in.npy", singles)
    wcoreset.build(singles, size=30).save("saved")
    run("verify", "saved", "in.npy")
    run("build", "in.npy", "--size", 25, "-o", "built", ranks=2)
    loaded = wcoreset.load("built")
    same_as_folder(loaded, "built")
    with pytest.raises(ValueError, match="exists"):
        loaded.save("saved")
    loaded.save("saved", force=True)
    assert all(
        Path("saved", name).read_bytes() == Path("built", name).read_bytes()
        for name in os.listdir("built")
    )

    np.save("tests.npy", instances[:5] + 0.5)
    run("align", "built", "tests.npy", "-o", "aligned")
    alignment = loaded.align(instances[:5] + 0.5)
    np.testing.assert_array_equal(alignment.instances, np.load("aligned/aligned.npy"))
    by_motion = (instances[:5] + 0.5) @ alignment.rotations.mT + alignment.translations[:, None]
    np.testing.assert_allclose(by_motion, alignment.instances, atol=1e-9)


def test_ragged_instances_with_masses_save_as_a_table():
    random = np.random.default_rng(1)
    sets = [random.random((n, 2)) for n in random.integers(5, 15, 50)]
    masses = [random.integers(1, 9, len(points)) for points in sets]
    coreset = wcoreset.build(sets, size=6, masses=masses)
    coreset.save("saved")
    same_as_folder(wcoreset.load("saved"), "saved")
    stored = wcoreset.pairwise_distances(
        "saved/coreset.points.csv", sets, b_masses=masses, fast=True
    )
    assert (
        stored.argmin(axis=1).tolist() == coreset.indices.tolist()
        and stored.min(axis=1).max() < 1e-7
    )
    alignment = coreset.align(sets, masses=masses)
    for k, (points, centre) in enumerate(zip(alignment.instances, alignment.centers, strict=True)):
        assert by_pot(points, sets[centre], masses[k], masses[centre]) == pytest.approx(
            alignment.distances[k], abs=1e-6
        )


def test_graphs_come_as_networkx_or_as_edges():
    graphs = [nx.gnp_random_graph(15, 0.15, seed) for seed in range(30)]
    renamed = [nx.relabel_nodes(graph, {k: f"n{7 * k % 15}" for k in graph}) for graph in graphs]
    coreset = wcoreset.build(graphs + renamed, radius=1e-6)
    assert coreset.weights.tolist() == [2] * 30
    edges = wcoreset.Graphs([list(graph.edges) for graph in graphs], [15] * 30)
    from_edges = wcoreset.build(edges, size=5)
    assert from_edges.indices.tolist() == wcoreset.build(graphs, size=5).indices.tolist()
    from_edges.save("saved")
    assert len(wcoreset.load("saved")) == 5
    assert wcoreset.distance(graphs[0], renamed[0]) < 1e-9 < wcoreset.distance(graphs[0], graphs[1])


def test_distances(instances):
    x, y = instances[:2]
    least, most = rwd_by_sweep(x, y)
    lower, upper = wcoreset.distance_bounds(x, y)
    assert least <= lower <= upper == wcoreset.distance(x, y) <= most
    assert wcoreset.distance(x, moved(np.random.default_rng(0), x)) < 1e-9
    masses = np.arange(20)
    assert wcoreset.distance(x, y, x_masses=masses, metric="wasserstein") == pytest.approx(
        by_pot(x, y, masses)
    )
    assert wcoreset.pairwise_distances(instances[:2], instances[1:4])[0, 0] == upper


@pytest.mark.parametrize("goal", [{"size": 50}, {"radius": 2.0}])
def test_a_stream_in_any_portions_is_the_command_lines(goal):
    data = sample(np.random.default_rng(2), "uniform", 18000, 8)
    np.save("in.npy", data)
    run("stream", "in.npy", "-o", "out", *(f"--{name}={value}" for name, value in goal.items()))
    builder = wcoreset.StreamBuilder(**goal)
    for portion in np.array_split(data, 7):
        builder.add(portion)
    same_as_folder(builder.coreset(), "out")
    builder.coreset().save("saved")
    run("verify", "saved", "in.npy")
    data[3, 0, 0] = np.nan
    with pytest.raises(ValueError, match=r"instances\[3\]"):
        builder.add(data[:9])
    assert builder.count == builder.coreset().weights.sum() == 18003


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (
            np.where(np.arange(5)[:, None, None] == 3, np.inf, np.ones((5, 4, 2))),
            {},
            r"instances\[3\]",
        ),
        ([np.ones((4, 2)), np.full((3, 2), np.nan)], {}, r"instances\[1\]"),
        ([np.ones((4, 2)), np.ones((4, 3))], {}, r"instances\[1\]"),
        ([np.ones((4, 2)), [[1, 2], [3]]], {}, r"instances\[1\]"),
        ([np.ones((2, 2))] * 2, {"masses": [[1, 1], [1, -1]]}, r"instances\[1\]"),
        ([np.ones((2, 2))] * 2, {"masses": [[1, 1], [1]]}, r"masses\[1\]"),
        (wcoreset.Graphs([[(0, 1)], [(0, 5)]], [2, 3]), {}, r"instances\[1\]"),
        (np.ones((4, 2)), {}, "shape"),
        (np.ones((1, 2, 2), complex), {}, "real numbers"),
        ([], {}, "no instances"),
        ("missing.txt", {}, "missing.txt"),
        (np.ones((1, 2, 2)), {"radius": 1}, "either"),
        (np.ones((1, 2, 2)), {"metric": "euclid"}, "euclid"),
    ],
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(ValueError, match=message):
        wcoreset.build(data, size=1, **options)


def test_too_few_distinct_instances_warn(instances):
    with pytest.warns(UserWarning, match="only 3 distinct"):
        assert len(wcoreset.build(np.tile(instances[:3], (4, 1, 1)), size=10)) == 3


def test_other_threads_run_meanwhile_and_ctrl_c_stops_it(capsys):
    data = sample(np.random.default_rng(3), "uniform", 60000, 100)
    shown = []

    def interrupt_once_the_bar_shows():
        deadline = time.monotonic() + 60
        while "%" not in "".join(shown) and time.monotonic() < deadline:
            shown.append(capsys.readouterr().err)
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt_once_the_bar_shows).start()
    with pytest.raises(KeyboardInterrupt):
        wcoreset.build(data, size=60000, progress=True, threads=1)
    assert "reading [" in "".join(shown)
