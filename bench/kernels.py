"""Calls the C++ solvers in `kernels.cpp`."""

import ctypes
import enum
import functools
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
BUILD = Path(
    os.environ.get("WCORESET", Path(__file__).resolve().parents[1] / "build/wcoreset")
).parent


class Kernel(enum.IntEnum):
    TRANSPORT = 0
    FAST_RWD = 1
    EXACT_RWD = 2


class _Sets(ctypes.Structure):
    _fields_ = (("points", ctypes.c_void_p), ("masses", ctypes.c_void_p), ("size", ctypes.c_size_t))


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(BUILD / "libwcoreset_kernels.so"))
    library.use_target.restype = ctypes.c_char_p
    return library


def measure(
    kernel: Kernel, a: Array, b: Array, a_masses: Array | None = None, b_masses: Array | None = None
) -> Array:
    """The distance of each pair of planar sets, from C-ordered arrays shaped (pairs, points, 2)."""
    sets = [
        _Sets(points.ctypes.data, None if masses is None else masses.ctypes.data, points.shape[1])
        for points, masses in ((a, a_masses), (b, b_masses))
    ]
    distances = np.empty(len(a))
    _library().measure_pairs(
        kernel,
        *map(ctypes.byref, sets),
        ctypes.c_size_t(len(a)),
        ctypes.c_void_p(distances.ctypes.data),
    )
    return distances


def estimates(a: Array, b: Array) -> Array:
    """The sketches' estimate of the RWD from each set of `a` to each of `b`."""
    found = np.empty((len(a), len(b)))
    sides = [
        (ctypes.byref(_Sets(x.ctypes.data, None, x.shape[1])), ctypes.c_size_t(len(x)))
        for x in (a, b)
    ]
    _library().estimate_all(*sides[0], *sides[1], ctypes.c_void_p(found.ctypes.data))
    return found


def gudhi_farthest(matrix: Array, count: int, start: int) -> NDArray[np.uintp]:
    chosen = np.full(count, start, np.uintp)
    sizes = map(ctypes.c_size_t, (len(matrix), count, start))
    _library().gudhi_farthest(
        ctypes.c_void_p(matrix.ctypes.data), *sizes, ctypes.c_void_p(chosen.ctypes.data)
    )
    return chosen


def each_target() -> Iterator[str]:
    """Switches to each instruction set that this machine runs, and gives its name."""
    for k in itertools.count():
        name = _library().use_target(ctypes.c_size_t(k))
        if name is None:
            return
        yield name.decode()
