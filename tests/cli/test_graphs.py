"""Graphs as networkx pickles them, and the choice among families of graphs."""

import pickle
import resource
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from support import chosen, distances, refusal, run

DATA = Path(__file__).parent / "data"


def save(path, graph, protocol=pickle.HIGHEST_PROTOCOL):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(pickle.dumps(graph, protocol))


def as_line(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    return "".join(f"{u} {v} " for u, v in graph.edges) + "weights" + " 1" * len(graph) + "\n"


def renumbered(graph, seed=0):
    nodes = list(graph)
    numbers = dict(zip(nodes, np.random.default_rng(seed).permutation(len(nodes)), strict=True))
    copy = nx.empty_graph(len(nodes))
    copy.add_edges_from((numbers[u], numbers[v]) for u, v in graph.edges())
    return copy


def test_networkx_reads_the_chosen_graphs_and_their_labels_follow():
    graphs = [nx.gnp_random_graph(20 + i, 0.2, seed=i) for i in range(10)]
    Path("train_annotations").mkdir()
    for i, graph in enumerate(graphs):
        save(f"train/ER_{i}.gpickle", graph, protocol=2 + i % 4)
        Path(f"train_annotations/ER_{i}_unweighted.result").write_text("0\n" * len(graph))
    run("build", "train", "--size", 4, "-o", "out", ranks=2)
    run("verify", "out", "train")
    assert len(list(Path("out/coreset").iterdir())) == 8
    for i in chosen("out"):
        written = pickle.loads(Path(f"out/coreset/ER_{i}.gpickle").read_bytes())
        assert nx.utils.graphs_equal(written, graphs[i])
        assert Path(f"out/coreset/ER_{i}_unweighted.result").read_text() == "0\n" * (20 + i)
    assert "no coordinates" in refusal("align", "out", "train", "-o", "aligned")


def test_a_gpickle_of_networkx_2_6_with_cached_views_is_the_same_graph():
    Path("same.txt").write_text(as_line(nx.gnp_random_graph(12, 0.3, seed=1)))
    assert distances(DATA / "networkx-2.6.3.gpickle", "same.txt")[0][0] < 1e-9


@pytest.mark.parametrize("embedding", ["mds", "isomap", "laplacian"])
def test_a_renumbered_graph_is_at_distance_zero(embedding):
    graphs = [
        nx.hypercube_graph(6),
        nx.petersen_graph(),
        nx.paley_graph(29).to_undirected(),
        nx.random_regular_graph(3, 300, seed=1),
        nx.disjoint_union_all([nx.cycle_graph(5), nx.star_graph(4), nx.empty_graph(3)]),
        nx.Graph(list(nx.les_miserables_graph().edges)),
    ]
    for i, graph in enumerate(graphs):
        assert graph.degree  # leaves a cached view in the pickle
        save(f"a/{i}.gpickle", graph)
        save(f"b/{i}.gpickle", renumbered(graph))
    assert max(distances("a", "b", "--embedding", embedding, "--fast")[0]) < 1e-6


def test_mds_is_classical_scaling_of_shortest_paths():
    graph = nx.gnp_random_graph(95, 0.15, seed=2)
    centring = np.eye(95) - 1 / 95
    values, vectors = np.linalg.eigh(-centring @ nx.floyd_warshall_numpy(graph) ** 2 @ centring / 2)
    np.save("expected.npy", vectors[:, -3:] * np.sqrt(values[-3:]))
    save("in/graph.gpickle", graph)
    assert distances("in", "expected.npy")[0][0] < 1e-6


def test_a_large_sparse_graph_fits_a_small_memory():
    Path("in.txt").write_text(as_line(nx.gnm_random_graph(13_000, 52_000, seed=0)))

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (300 << 20, 300 << 20))

    assert "13000" in run("info", "in.txt", "--json", "--threads", 1, preexec_fn=cap).stdout


def test_every_planted_family_is_chosen_from_among_random_graphs():
    run("generate", "mis", "--count", 20_000, "--points", 90, "--max-points", 100, "-o", "er.txt")
    families = [
        lambda i: nx.grid_2d_graph(*[(9, 10), (9, 11), (10, 10), (8, 12), (7, 13)][i % 5]),
        lambda i: nx.random_labeled_tree(90 + i % 11, seed=i),
        lambda i: nx.planted_partition_graph(2 + i % 3, 96 // (2 + i % 3), 0.8, 0.02, seed=i),
    ]
    Path("planted.txt").write_text("".join(as_line(families[i % 3](i // 3)) for i in range(100)))
    run("build", "er.txt", "planted.txt", "--size", 600, "-o", "out")
    assert {(i - 20_000) % 3 for i in chosen("out") if i >= 20_000} == {0, 1, 2}
