"""The instances of the wide grid."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from kernels import Array
from measuring import dataset
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import shortest_path

SEED = 20_27
Random = np.random.Generator
Measure = tuple[Array, Array]
"""Points and their masses."""


def _clustered(random: Random, count: int, size: int) -> Array:
    middles = random.uniform(0, 10, (count, 8, 2))
    cluster = (random.random((count, size)) * random.integers(2, 9, (count, 1))).astype(int)
    spread = random.uniform(0.2, 1, (count, 1, 1)) * random.normal(size=(count, size, 2))
    return np.take_along_axis(middles, cluster[..., None], 1) + spread


def _grid_like(random: Random, count: int, size: int) -> Array:
    """Half of the nodes of a square grid."""
    side = int(np.ceil(np.sqrt(2 * size)))
    nodes = random.random((count, side * side)).argsort(1)[:, :size]
    return np.asarray(np.stack(divmod(nodes, side), -1) * (10 / side), np.float64)


def _heavy_tailed(random: Random, count: int, size: int) -> Array:
    return random.standard_t(2.5, (count, size, 2)) * random.lognormal(0, 0.5, (count, 1, 1))


def _mostly_copies(random: Random, count: int, size: int) -> Array:
    """Nineteen in twenty are moved and reordered copies of twenty instances."""
    common = np.random.default_rng(SEED).uniform(0, 10, (20, size, 2))
    copies = common[random.integers(0, 20, count)][:, random.permutation(size)]
    copies = copies @ np.linalg.qr(random.normal(size=(count, 2, 2))).Q + random.random(
        (count, 1, 2)
    )
    is_copy = random.random((count, 1, 1)) < 0.95
    return np.asarray(np.where(is_copy, copies, random.uniform(0, 10, copies.shape)))


POINT_SETS: dict[str, Callable[[Random, int, int], Array]] = {
    "uniform": lambda random, count, size: random.uniform(0, 10, (count, size, 2)),
    "clustered": _clustered,
    "grid-like": _grid_like,
    "heavy-tailed": _heavy_tailed,
    "mostly copies": _mostly_copies,
    "3-D": lambda random, count, size: random.uniform(0, 10, (count, size, 3)),
}


@dataclass(frozen=True)
class Workload:
    kind: str
    count: int
    points: int = 100

    def file(self) -> str:
        name = f"{self.kind.replace(' ', '-')}-{self.count}-{self.points}"
        options = f"--count {self.count} --points {self.points} --seed {SEED}"
        if self.kind == "CVRP":
            return dataset(f"{name}.npz", f"cvrp {options} --scale 1")
        if self.kind == "graphs":
            return dataset(f"{name}.txt", f"mis {options} --max-points {self.points * 11 // 10}")
        if not Path(f"{name}.npy").exists():
            random = np.random.default_rng([SEED, self.count, self.points])
            parts = np.diff([*range(0, self.count, 10_000), self.count])
            draw = POINT_SETS[self.kind]
            np.save(name, np.vstack([np.float32(draw(random, n, self.points)) for n in parts]))
        return f"{name}.npy"

    def measures(self) -> list[Measure]:
        """The instances as the manual defines them, read without wcoreset."""
        if self.kind == "graphs":
            return list(map(_embedded, Path(self.file()).read_text().splitlines()))
        if self.kind == "CVRP":
            file = np.load(self.file())
            return list(map(_weighed, *(file[k] for k in ("depot", "locs", "demand", "capacity"))))
        masses = np.full(self.points, 1 / self.points)
        return [(points, masses) for points in np.load(self.file()).astype(float)]


def _weighed(depot: Array, customers: Array, demands: Array, capacity: float) -> Measure:
    masses = np.hstack([demands.sum() / capacity, len(demands) * demands / demands.sum()])
    return np.vstack([depot, customers], dtype=float), masses / masses.sum(dtype=float)


def _embedded(line: str) -> Measure:
    edges, weights = (np.array(part.split(), int) for part in line.split("weights"))
    size = len(weights)
    graph = coo_matrix((np.ones(len(edges) // 2), (edges[::2], edges[1::2])), (size, size))
    centring = np.eye(size) - 1 / size
    values, vectors = np.linalg.eigh(
        -centring @ shortest_path(graph, directed=False) ** 2 @ centring
    )
    return vectors[:, -3:] * np.sqrt(values[-3:] / 2), np.full(size, 1 / size)
