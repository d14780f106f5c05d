"""Checks of the options that several functions share."""

import math
import operator
from typing import Literal, SupportsIndex, TypedDict

from . import _core


class Comparing(TypedDict, total=False):
    """How instances are read and compared; the command line has options of the same names."""

    metric: Literal["rwd", "wasserstein"]
    normalize: bool
    sketch: int
    format: str
    dimension: int
    embedding: Literal["mds", "isomap", "laplacian"]
    embedding_dim: int


def whole_number(name: str, value: SupportsIndex, least: int, most: int) -> int:
    number = operator.index(value)
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def one_of(name: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def comparison_of(options: Comparing) -> _core.Comparison:
    for name in options.keys() - Comparing.__optional_keys__:
        raise TypeError(f"there is no option {name!r}")
    read = _core.ReadOptions(
        options.get("format", ""),
        whole_number("dimension", options.get("dimension", 0), 0, 64),
        one_of("embedding", options.get("embedding", "mds"), "mds", "isomap", "laplacian"),
        whole_number("embedding_dim", options.get("embedding_dim", 3), 1, 64),
    )
    sketch = whole_number("sketch", options.get("sketch", 0), 0, 10**6)
    return _core.Comparison(
        read, options.get("metric", "rwd"), bool(options.get("normalize")), sketch
    )


def settings_of(
    comparison: _core.Comparison,
    method: str,
    size: int | None,
    radius: float | None,
    ddim: int,
    seed: int,
) -> _core.Settings:
    if (size is None) == (radius is None):
        raise ValueError("give either size or radius")
    if radius is not None and not 0 <= radius < math.inf:
        raise ValueError(f"radius must be finite and not negative, not {radius}")
    return _core.Settings(
        comparison,
        one_of("method", method, "farthest", "paper", "uniform"),
        None if size is None else whole_number("size", size, 1, 2**32 - 2),
        None if radius is None else float(radius),
        whole_number("ddim", ddim, 1, 8),
        whole_number("seed", seed, 0, 2**64 - 1),
    )
