"""Coresets inside one instance: epsilon-kernels of a point set, and the figures that enclose it."""

import threading
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._inputs import as_array
from ._listener import Listener

__all__ = ["Extent", "Kernel", "KernelBuilder", "enclose", "kernel"]

Figure = Literal["ball", "ellipsoid", "annulus"]


@dataclass(frozen=True)
class Kernel:
    points: NDArray[np.float64]
    indices: NDArray[np.int64] | None
    """Of the points in the input, rising; None for a relaxed kernel, and for a builder's."""


@dataclass(frozen=True)
class Extent:
    """A figure that holds every point."""

    center: NDArray[np.float64]
    radii: NDArray[np.float64]
    """A ball's radius; an ellipsoid's semi-axes, falling; an annulus's inner and outer radius."""
    axes: NDArray[np.float64]
    """An ellipsoid's, as unit rows; no rows for the others."""
    size: float
    """The radius; the geometric mean of the semi-axes that are not 0; the annulus's width."""
    lower_bound: float
    """No figure of this kind that holds the points has a smaller size."""


def _points_of(points: Any) -> NDArray[np.float64]:
    array = as_array(points, "points")
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"points must have the shape (n, d), not {array.shape}")
    return np.ascontiguousarray(array, np.float64)


def _kind(relaxed: bool) -> _core.KernelKind:
    return _core.KernelKind.relaxed if relaxed else _core.KernelKind.subset


def _kernel_of(made: _core.Kernel) -> Kernel:
    indices = made.indices()
    return Kernel(made.coordinates().reshape(-1, made.dimension), indices if len(indices) else None)


def kernel(
    points: Any, epsilon: float, *, relaxed: bool = False, threads: int | None = None
) -> Kernel:
    """Few points whose width in every direction is at least 1 - `epsilon` times that of `points`.

    Args:
        points: an (n, d) array or CPU tensor, with d up to 5.
        relaxed: take weighted means of nearly extreme points, instead of a subset.

    >>> from wcoreset.geometry import kernel
    >>> kernel([[0, 0], [4, 0], [1, 1], [4, 4], [0, 4]], 0.01).indices.tolist()
    [0, 1, 3, 4]
    """
    with Listener(threads, False) as listener:
        return _kernel_of(_core.kernel(_points_of(points), epsilon, _kind(relaxed), listener))


class KernelBuilder:
    """The kernel of points that come in pieces, in memory that grows only with the kernel.

    >>> from wcoreset.geometry import KernelBuilder
    >>> builder = KernelBuilder(0.01)
    >>> builder.add([[0, 0], [4, 0], [1, 1]])
    >>> builder.add([[4, 4], [0, 4]])
    >>> len(builder.kernel().points)
    4
    """

    def __init__(
        self, epsilon: float, *, relaxed: bool = False, threads: int | None = None
    ) -> None:
        self._builder = _core.KernelBuilder(epsilon, _kind(relaxed))
        self._listener = Listener(threads, False)
        self._lock = threading.Lock()  # the work runs without the GIL

    def add(self, points: Any) -> None:
        with self._lock:
            self._builder.add(_points_of(points), self._listener)

    def kernel(self) -> Kernel:
        """The kernel of all points so far. More may be added afterwards."""
        with self._lock:
            return _kernel_of(self._builder.result(self._listener))


def enclose(
    points: Any, figure: Figure, epsilon: float = 0.001, *, threads: int | None = None
) -> Extent:
    """The smallest ball or ellipsoid, or the thinnest annulus, that holds `points`, nearly.

    It is fitted to a kernel. `size` exceeds `lower_bound` by a small multiple of `epsilon`.

    >>> from wcoreset.geometry import enclose
    >>> ball = enclose([[0, 0], [6, 8], [3, 5]], "ball", 1e-6)
    >>> ball.center.round(3).tolist(), round(ball.size, 3)
    ([3.0, 4.0], 5.0)
    """
    with Listener(threads, False) as listener:
        made = _core.enclose(figure, _points_of(points), epsilon, listener)
    axes = np.reshape(made.axes, (-1, len(made.centre)))
    return Extent(np.array(made.centre), np.array(made.radii), axes, made.size, made.lower_bound)
