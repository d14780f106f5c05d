"""`subset` accepts copies and labels of the selected instances, and nothing else."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from file_fixtures import build_all
from scipy.stats import ortho_group
from support import as_lines, refusal, run


def make_points(count=6, point_count=100, dimension=2, seed=1):
    return np.random.default_rng(seed).random((count, point_count, dimension))


def transform(points):
    return 3 * points @ ortho_group.rvs(points.shape[2], random_state=2) + 5


def permute(values):
    return values[:, np.random.default_rng(3).permutation(values.shape[1])]


def assert_accepted(source):
    assert "labels" not in run("subset", "out", source, "-o", "chosen", "--force").stderr


def assert_rejected(source):
    assert "not the instance" in refusal("subset", "out", source, "-o", "rejected")
    assert not Path("rejected").exists()


@pytest.mark.parametrize("options", [[], ["--sketch", 8, "--normalize"]])
@pytest.mark.parametrize("shape", [(100, 2), (10, 2), (50, 3), (30, 5)])
def test_copies_are_accepted(shape, options):
    points = make_points(6, *shape)
    np.save("in.npy", points)
    build_all("in.npy", *options)
    for copy in [
        transform(points),
        np.round(points, 2),
        points.astype(np.float16),
        permute(transform(points)).astype(np.float32),
        np.round(100 * permute(transform(points))),
        np.round(permute(points), 3),
    ]:
        np.save("copy.npy", copy)
        assert_accepted("copy.npy")


@pytest.mark.parametrize("options", [[], ["--sketch", 8]])
def test_other_points_are_rejected(options):
    points = make_points()
    np.save("in.npy", points)
    build_all("in.npy", *options)
    centered = points - points.mean(axis=1, keepdims=True)
    unrelated = make_points(seed=5)
    unrelated -= unrelated.mean(axis=1, keepdims=True)
    unrelated *= centered.std(axis=(1, 2), keepdims=True) / unrelated.std((1, 2), keepdims=True)
    edited = points.copy()
    edited[3, 17] += 0.01
    for other in [
        unrelated,
        np.round(100 * unrelated + 60),
        edited,
        permute(edited),
        points[:, 1:],
    ]:
        np.save("other.npy", other)
        assert_rejected("other.npy")
    Path("other.txt").write_text(as_lines(points[:, :50]))
    assert_rejected("other.txt")


def test_integer_instance_with_one_moved_city_is_rejected():
    points = np.round(100 * make_points())
    np.save("in.npy", points)
    build_all("in.npy")
    points[2, 5, 0] += 1
    np.save("other.npy", points)
    assert_rejected("other.npy")


def test_demands_and_capacity_are_compared():
    points = make_points(6, 21)
    demands = np.random.default_rng(4).integers(0, 10, (6, 20)).astype(float)

    def save(name, points=points, demands=demands, capacity=30.0, reorder=lambda values: values):
        members = {"locs": reorder(points[:, 1:]), "demand": reorder(demands)}
        np.savez(name, depot=points[:, 0], capacity=np.full(6, capacity), **members)
        return name

    build_all(save("in.npz"))
    assert_accepted(save("copy.npz", np.round(transform(points), 4), reorder=permute))
    assert_rejected(save("other.npz", demands=permute(demands)))
    assert_rejected(save("other.npz", demands=demands + np.eye(6, 20)))
    assert_rejected(save("other.npz", capacity=31.0))


def test_graphs_are_compared_up_to_renumbering():
    def save(name, graphs):
        lines = [
            " ".join(f"{u} {v}" for u, v in graph.edges) + " label" + " 0" * 60 for graph in graphs
        ]
        Path(name).write_text("\n".join(lines) + "\n")
        return name

    graphs = [nx.gnp_random_graph(60, 0.3, seed) for seed in range(4)]
    build_all(save("graphs.txt", graphs))
    numbering = dict(enumerate(np.random.default_rng(0).permutation(60)))
    assert_accepted(save("copy.txt", [nx.relabel_nodes(graph, numbering) for graph in graphs]))
    graphs[2].remove_edge(*next(iter(graphs[2].edges)))
    assert_rejected(save("other.txt", graphs))


@pytest.mark.parametrize(
    "make_label",
    [
        lambda size: np.arange(size),
        lambda size: np.append(np.arange(size), 0) + 1,
        lambda size: np.arange(size) % 2,
    ],
    ids=["open tour", "closed tour", "binary"],
)
def test_bare_labels_must_fit_the_node_counts(make_label):
    sizes = [8, 9, 12, 15]
    Path("in.txt").write_text(as_lines(make_points(1, size)[0] for size in sizes))
    build_all("in.txt")
    Path("labels.txt").write_text(as_lines(map(make_label, sizes)))
    assert "taken for labels" in run("subset", "out", "labels.txt", "-o", "chosen.txt").stderr
    assert Path("chosen.txt").read_text() == Path("labels.txt").read_text()
    Path("labels.txt").write_text(as_lines(map(make_label, reversed(sizes))))
    assert "labels.txt:1: this label does not fit the 8 nodes" in refusal(
        "subset", "out", "labels.txt", "-o", "other.txt"
    )
