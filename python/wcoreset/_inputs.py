"""Turns whatever holds instances into a dataset of the C++ library."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _core

Instances = Any
"""An (N, n, d) array or CPU tensor, a list of (n, d) ones, graphs, a path or a list of paths."""

# Solutions, and the annotations that networkx's generators add.
_LABEL_WORDS = frozenset(
    ["label", "meta", "solution", "id", "pos", "color", "block", "community", "bipartite", "subset"]
)


@dataclass(frozen=True)
class Graphs:
    """Graphs as lists of edges, which could otherwise not be told from planar points.

    A list of networkx graphs needs no such wrapper.

    >>> import wcoreset
    >>> path, renumbered = [(0, 1), (1, 2), (2, 3)], [(2, 0), (0, 3), (3, 1)]
    >>> wcoreset.build(wcoreset.Graphs([path, renumbered]), radius=1e-9).weights.tolist()
    [2]
    """

    edges: Sequence[Any]
    """For each graph, pairs of nodes numbered from 0."""
    node_counts: Sequence[int] | None = None
    """Needed only where a graph's last nodes have no edges."""


@dataclass(frozen=True)
class Dataset:
    core: _core.Dataset
    memory: object = None
    """What `core` reads from, and needs alive."""


def dataset_of(instances: Instances, masses: Any, options: _core.ReadOptions) -> Dataset:
    if isinstance(instances, str | os.PathLike):
        instances = [instances]
    if isinstance(instances, Graphs):
        return _of_graphs(instances, masses, options)
    if hasattr(instances, "shape") and masses is None and instances.dtype != object:
        return _of_array(as_array(instances, "instances"), options)
    instances = list(instances)
    if not instances:
        raise ValueError("there are no instances")
    if all(isinstance(path, str | os.PathLike) for path in instances):
        if masses is not None:
            raise ValueError("files bring their own masses")
        return Dataset(_core.Dataset.of_paths(instances, options))
    if all(map(is_graph, instances)):
        return _of_networkx(instances, masses, options)
    return _of_point_sets(instances, masses)


def is_graph(instance: object) -> bool:
    return hasattr(instance, "nodes") and hasattr(instance, "edges")


def as_array(values: Any, name: str) -> NDArray[Any]:
    """Real numbers, from an array, a tensor or nested lists."""
    if hasattr(values, "detach"):
        values = values.detach()
        values = values.float() if values.element_size() < 4 else values  # NumPy has no bfloat16
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if array.dtype.kind not in "fiu":
        raise ValueError(f"{name}: expected real numbers, not {array.dtype}")
    return array


def _of_array(array: NDArray[Any], options: _core.ReadOptions) -> Dataset:
    if array.ndim != 3 or array.size == 0:
        raise ValueError(f"instances must have the shape (N, n, d), not {array.shape}")
    readable = array.dtype if array.dtype.kind == "f" and array.itemsize in (4, 8) else np.float64
    array = np.ascontiguousarray(array, readable)
    data = array.reshape(-1).view(np.uint8)
    return Dataset(_core.Dataset.of_array(data, array.dtype.str, array.shape, options), data)


def _masses_for(sizes: Sequence[int], masses: Iterable[Any] | None) -> list[NDArray[np.float64]]:
    """One array for each instance; ones where `masses`, or an entry of it, is None."""
    given = [None] * len(sizes) if masses is None else list(masses)
    if len(given) != len(sizes):
        raise ValueError(f"there are masses for {len(given)} instances, not {len(sizes)}")
    ones = np.ones(max(sizes))
    arrays = []
    for k, (size, values) in enumerate(zip(sizes, given, strict=True)):
        array = ones[:size] if values is None else as_array(values, f"masses[{k}]")
        if array.shape != (size,):
            raise ValueError(f"masses[{k}]: expected the shape {(size,)}, not {array.shape}")
        arrays.append(np.ascontiguousarray(array, np.float64))
    return arrays


def _of_point_sets(instances: Sequence[Any], masses: Any) -> Dataset:
    sets = [
        np.ascontiguousarray(as_array(points, f"instances[{k}]"), np.float64)
        for k, points in enumerate(instances)
    ]
    for k, points in enumerate(sets):
        if points.ndim != 2 or points.size == 0 or points.shape[1] != sets[0].shape[1]:
            raise ValueError(
                f"instances[{k}]: expected the shape (n, d), with one d for all, not {points.shape}"
            )
    weights = _masses_for([len(points) for points in sets], masses)
    return Dataset(_core.Dataset.of_point_sets(sets, weights), (sets, weights))


def _check_graph(graph: Any, name: str) -> None:
    """Raises ValueError for directions and attributes that the embedding would ignore."""

    def raise_unsupported(subject: str) -> NoReturn:
        raise ValueError(
            f"{name}: wcoreset does not compare {subject}; to select by the undirected structure "
            "alone, pass the edges as wcoreset.Graphs"
        )

    if graph.is_directed() and not all(graph.has_edge(v, u) for u, v in graph.edges()):
        raise_unsupported("directed edges")
    if graph.is_multigraph() and any(graph.number_of_edges(u, v) > 1 for u, v in graph.edges()):
        raise_unsupported("parallel edges")
    for _, _, attributes in graph.edges(data=True):
        for key, value in attributes.items():
            if not _is_label(key, value) and not np.array_equal(value, 1):
                raise_unsupported(f"edge weights (the edge attribute {key!r} is {value})")
    for _, attributes in graph.nodes(data=True):
        for key, value in attributes.items():
            if key != "weight" and not _is_label(key, value) and np.any(value):
                raise_unsupported(f"the node attribute {key!r}")


def _is_label(key: object, value: object) -> bool:
    is_text = value is None or isinstance(value, str)
    return is_text or not _LABEL_WORDS.isdisjoint(str(key).lower().split("_"))


def _of_networkx(graphs: Sequence[Any], masses: Any, options: _core.ReadOptions) -> Dataset:
    edges = []
    for index, graph in enumerate(graphs):
        _check_graph(graph, f"instances[{index}]")
        numbers = {node: k for k, node in enumerate(graph.nodes)}
        edges.append([(numbers[u], numbers[v]) for u, v in graph.edges()])
    if masses is None:
        masses = [
            [weight for _, weight in graph.nodes(data="weight", default=1)] for graph in graphs
        ]
    return _of_graphs(Graphs(edges, [len(graph.nodes) for graph in graphs]), masses, options)


def _of_graphs(graphs: Graphs, masses: Any, options: _core.ReadOptions) -> Dataset:
    if len(graphs.edges) == 0:
        raise ValueError("there are no instances")
    edges, counts = [], []
    given = [None] * len(graphs.edges) if graphs.node_counts is None else graphs.node_counts
    for k, (pairs, count) in enumerate(zip(graphs.edges, given, strict=True)):
        ends = as_array(pairs, f"instances[{k}]") if len(pairs) else np.empty((0, 2), int)
        if ends.dtype.kind == "f" or ends.shape[1:] != (2,) or ends.min(initial=0) < 0:
            raise ValueError(f"instances[{k}]: expected pairs of nodes numbered from 0")
        joined = int(ends.max()) + 1 if len(ends) else 1
        counts.append(joined if count is None else count)
        if not joined <= counts[-1] <= 10**6:
            raise ValueError(
                f"instances[{k}]: expected from {joined} to a million nodes, not {counts[-1]}"
            )
        edges.append(np.ascontiguousarray(ends, np.uint32))
    return Dataset(_core.Dataset.of_graphs(edges, _masses_for(counts, masses), options))
