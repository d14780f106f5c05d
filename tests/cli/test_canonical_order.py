"""Renumbered graphs on which the search for a canonical order is long."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from support import run, weights


def make_latin_square_graph(order):
    """A strongly regular graph with few automorphisms: a cyclic square with 2 x 2 parts swapped."""
    half = order // 2
    square = np.add.outer(np.arange(order), np.arange(order)) % order
    for row, column in (0, 0), (1, 3), (2, 4), (4, 5):
        square[row::half, column::half] = square[row::half, column::half][::-1].copy()
    cells = np.column_stack([*np.indices(square.shape).reshape(2, -1), square.ravel()])
    return nx.from_numpy_array((cells[:, None] == cells).sum(axis=2) == 1)


def write_renumbered_copies(graph, count):
    edges = np.array(nx.convert_node_labels_to_integers(graph).edges)
    random = np.random.default_rng(0)
    copies = [random.permutation(len(graph))[edges].ravel().tolist() for _ in range(count)]
    Path("in.txt").write_text("".join(" ".join(map(str, ends)) + "\n" for ends in copies))


def make_latin_square_with_leaves():
    graph = make_latin_square_graph(12)
    graph.add_edges_from((node, (node, leaf)) for node in range(144) for leaf in range(2))
    return graph


def make_cycles_with_hub():
    graph = nx.disjoint_union_all([nx.cycle_graph(length) for length in [3, 4, 5, 6] * 8])
    graph.add_edges_from([("hub", node) for node in graph])
    return graph


@pytest.mark.parametrize(
    "make_graph",
    [lambda: make_latin_square_graph(20), make_latin_square_with_leaves, make_cycles_with_hub],
)
def test_renumbered_regular_graphs_are_duplicates(make_graph):
    write_renumbered_copies(make_graph(), 2)
    run("build", "in.txt", "--format", "mis-lines", "--radius", 1e-6, "-o", "result")
    assert weights("result") == [2]


@pytest.mark.parametrize(
    "make_graph",
    [
        lambda: nx.star_graph(100_000),
        lambda: nx.balanced_tree(2, 15),
        lambda: nx.windmill_graph(20_000, 3),
    ],
)
def test_large_graphs_with_many_automorphisms_are_within_the_budget(make_graph):
    write_renumbered_copies(make_graph(), 1)
    run("info", "in.txt", "--format", "mis-lines")
