"""Random point sets to train and test on."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .._options import one_of

Points = NDArray[np.float64]
Random = np.random.Generator


def _directions(random: Random, n: int, d: int) -> Points:
    normal = random.normal(size=(n, d))
    return np.asarray(normal / np.linalg.norm(normal, axis=1, keepdims=True))


def _stretched(random: Random, points: Points) -> Points:
    """Axes of up to 4 to 1, turned at random."""
    d = points.shape[1]
    return np.asarray(
        points * random.uniform(0.25, 1, d) @ np.linalg.qr(random.normal(size=(d, d))).Q
    )


def _sphere(random: Random, n: int, d: int) -> Points:
    radius = random.integers(1, 5) / 4
    return radius * _directions(random, n, d) + random.normal(0, 0.05, (n, d))


def _uniform(random: Random, n: int, d: int) -> Points:
    return random.uniform(-4, 4, (n, d))


def _ellipse(random: Random, n: int, d: int) -> Points:
    return _stretched(random, _directions(random, n, d) * random.random((n, 1)) ** (1 / d))


def _mixture(random: Random, n: int, d: int) -> Points:
    clusters = random.integers(1, 6)
    means, deviations = random.uniform(-1, 1, (clusters, d)), random.uniform(0.1, 0.5, clusters)
    chosen = random.integers(0, clusters, n)
    return means[chosen] + deviations[chosen, None] * random.normal(size=(n, d))


def _ring(random: Random, n: int, d: int) -> Points:
    return _directions(random, n, d) * random.uniform(random.uniform(0.5, 0.9), 1, (n, 1))


def _rims(random: Random, n: int, d: int) -> Points:
    """Few points that crowd a ring's edges, as the extreme ones of a large sample do."""
    inner, evenness = random.uniform(0.5, 0.9), random.uniform(0.2, 1.2)
    return _directions(random, n, d) * (1 - (1 - inner) * random.beta(evenness, evenness, (n, 1)))


def _mixed(random: Random, n: int, d: int) -> Points:
    kind = random.integers(4)
    if kind < 2:
        return (_ellipse, _mixture)[kind](random, n, d)
    return _stretched(random, (_uniform, _ring)[kind - 2](random, n, d))


FAMILIES: dict[str, Callable[[Random, int, int], Points]] = {
    draw.__name__[1:]: draw
    for draw in (_sphere, _uniform, _ellipse, _mixture, _ring, _rims, _mixed)
}


def sample_sets(
    family: str, count: int, sizes: tuple[int, int], dimension: int, seed: int = 0
) -> list[Points]:
    """`count` sets of one family, each with from `sizes[0]` to `sizes[1]` points."""
    draw, random = FAMILIES[one_of("family", family, *FAMILIES)], np.random.default_rng(seed)
    return [draw(random, n, dimension) for n in random.integers(*sizes, count, endpoint=True)]
