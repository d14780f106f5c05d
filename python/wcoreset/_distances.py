"""Distances between instances."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._inputs import Instances, dataset_of
from ._listener import Listener
from ._options import Comparing, comparison_of


def _bounds(
    sides: list[tuple[Instances, Any]], fast: bool, listener: Listener, comparing: Comparing
) -> tuple[int, NDArray[np.float64], NDArray[np.float64]]:
    """The rows, and the bounds row after row; for a single side, only up to the diagonal."""
    comparison = comparison_of(comparing)
    data = [dataset_of(*side, comparison.read) for side in sides]
    with listener:
        return _core.distances(data[0].core, data[-1].core, comparison, fast, listener)


def distance_bounds(
    x: Any,
    y: Any,
    *,
    x_masses: Any = None,
    y_masses: Any = None,
    fast: bool = False,
    **comparing: Unpack[Comparing],
) -> tuple[float, float]:
    """A lower and an upper bound on the distance of two instances; they meet in the plane."""
    sides = [
        ([one], None if masses is None else [masses])
        for one, masses in ((x, x_masses), (y, y_masses))
    ]
    _, lower, upper = _bounds(sides, fast, Listener(None, False), comparing)
    if upper.size != 1:
        raise ValueError("x and y must be one instance each; see pairwise_distances")
    return lower.item(), upper.item()


def distance(
    x: Any,
    y: Any,
    *,
    x_masses: Any = None,
    y_masses: Any = None,
    fast: bool = False,
    **comparing: Unpack[Comparing],
) -> float:
    """The least 2-Wasserstein distance of x and y over all rigid motions of one.

    Each is an (n, d) array or tensor, a networkx graph or a path. The distance is exact for
    instances that lie in a plane. Otherwise, and with `fast`, it is an upper bound.

    >>> import wcoreset
    >>> round(wcoreset.distance([[0, 0], [2, 0]], [[5, 5], [5, 9]]), 9)
    1.0
    """
    return distance_bounds(x, y, x_masses=x_masses, y_masses=y_masses, fast=fast, **comparing)[1]


def pairwise_distances(
    a: Instances,
    b: Instances | None = None,
    *,
    a_masses: Any = None,
    b_masses: Any = None,
    fast: bool = False,
    threads: int | None = None,
    progress: bool | None = None,
    **comparing: Unpack[Comparing],
) -> NDArray[np.float64]:
    """The matrix of `distance` from each instance of `a` to each of `b`, or of `a` again.

    >>> import numpy as np, wcoreset
    >>> wcoreset.pairwise_distances(np.random.default_rng(0).random((3, 20, 2))).shape
    (3, 3)
    """
    sides = [(a, a_masses)] if b is None else [(a, a_masses), (b, b_masses)]
    rows, _, upper = _bounds(sides, fast, Listener(threads, progress), comparing)
    if b is not None:
        return upper.reshape(rows, -1)
    matrix, lower_triangle = np.empty((rows, rows)), np.tri(rows, dtype=bool)
    matrix[lower_triangle] = matrix.T[lower_triangle] = upper
    return matrix
