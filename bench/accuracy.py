"""How close the approximate searches come to exhaustive ones, and streams to `build`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import wcoreset as package
from kernels import Array
from measuring import output_of, pot_solve, side_by_side, wcoreset
from tables import heading, row
from workloads import POINT_SETS, SEED, Random

QUERY_COUNT = 100
EXACT_CANDIDATE_COUNT = 30
Instances = tuple[list[Array], list[Array]]
"""Point sets and their masses."""


def _draw_sets(random: Random, kind: str, count: int, point_counts: tuple[int, int]) -> Instances:
    sets = [POINT_SETS[kind](random, 1, n)[0] for n in random.integers(*point_counts, count)]
    return sets, [np.ones(len(points)) for points in sets]


def _draw_cvrp(random: Random, count: int, point_counts: tuple[int, int]) -> Instances:
    """Clustered customers, a depot in a corner or among them, and routes of 3 to 25 stops."""
    sets, masses = _draw_sets(random, "clustered", count, point_counts)
    for points, point_masses in zip(sets, masses, strict=True):
        points[0] *= random.integers(2)
        point_masses *= random.integers(1, 11, len(points))
        point_masses[0] = point_masses[1:].sum() / random.triangular(3, 6, 25)
    return sets, masses


def _list_search_cases(random: Random) -> Iterator[tuple[str, Instances, Instances, bool]]:
    for name, center_kind, query_kind, count, sizes in (
        ("uniform, 100 points", "uniform", "uniform", 2000, (100, 101)),
        ("uniform, 8 to 30 points", "uniform", "uniform", 2000, (8, 31)),
        ("clustered queries, uniform centers", "uniform", "clustered", 2000, (100, 101)),
        ("heavy-tailed queries, grid-like centers", "grid-like", "heavy-tailed", 2000, (50, 51)),
        ("3-D, 50 points", "3-D", "3-D", 300, (50, 51)),
    ):
        centers = _draw_sets(random, center_kind, count, sizes)
        yield name, centers, _draw_sets(random, query_kind, QUERY_COUNT, sizes), False
    centers, queries = _draw_cvrp(random, 2000, (101, 102)), _draw_cvrp(random, 100, (30, 201))
    yield "CVRP, `--normalize`, queries of 30 to 200 points", centers, queries, True


def _search_exhaustively(query: Array, masses: Array, centers: Instances, normalize: bool) -> float:
    def compute_distances(indices: Any, fast: bool) -> Array:
        points, center_masses = ([part[index] for index in indices] for part in centers)
        return package.pairwise_distances(
            [query],
            points,
            a_masses=[masses],
            b_masses=center_masses,
            fast=fast,
            normalize=normalize,
        ).ravel()

    indices: Any = range(len(centers[0]))
    if query.shape[1] == 2:
        indices = np.argsort(compute_distances(indices, fast=True))[:EXACT_CANDIDATE_COUNT]
    return float(compute_distances(indices, fast=False).min())


def search() -> None:
    heading("100 queries", "Centers", "Mean excess", "Largest", "POT solves each")
    for name, centers, (queries, masses), normalize in _list_search_cases(
        np.random.default_rng(SEED)
    ):
        coreset = package.build(centers[0], size="100%", masses=centers[1], normalize=normalize)
        align = partial(coreset.align, queries, masses=masses, threads=1)
        nearest = [
            _search_exhaustively(*query, centers, normalize)
            for query in zip(queries, masses, strict=True)
        ]
        excess = align().distances / nearest - 1
        solves = side_by_side({"align": align}, rounds=1)["align"] / pot_solve() / QUERY_COUNT
        row(
            name,
            f"{len(coreset):,}",
            f"{excess.mean():.1%}",
            f"{excess.max():.1%}",
            f"{solves:.1f}",
        )


def _draw_city(random: Random, count: int) -> Array:
    return random.choice(POINT_SETS["clustered"](random, 1, 1000)[0], (count, 50))


def _list_streams(random: Random) -> Iterator[tuple[str, Array]]:
    count = 60_000
    times = np.linspace(0, 1, count)[:, None, None]
    yield "scale growing tenfold", POINT_SETS["uniform"](random, count, 20) * (1 + 9 * times)
    families = ("clustered", "uniform", "grid-like")
    yield (
        "three families in turn",
        np.vstack([POINT_SETS[kind](random, count // 3, 50) for kind in families]),
    )
    yield "twenty cities in turn", np.vstack([_draw_city(random, count // 20) for _ in range(20)])
    origin, velocity = random.random((2, 20, 2))
    yield "one point set, deforming steadily", origin + times * velocity


def drift() -> None:
    sizes = (50, 500)
    heading(
        "Radius over `build`'s",
        *(f"K = {size}, {mode}" for size in sizes for mode in ("one pass", "20 runs")),
    )
    for name, instances in _list_streams(np.random.default_rng(SEED)):
        np.save("all.npy", instances)
        ratios = []
        for size in sizes:
            options = f"--size {size} -o out"
            built, streamed = (
                wcoreset(f"{command} all.npy {options} --force", threads=2).summary["radius"]
                for command in ("build", "stream")
            )
            for number, part in enumerate(np.split(instances, 20)):
                np.save("part.npy", part)
                run = wcoreset(
                    f"stream part.npy {options} {'--resume' if number else '--force'}", threads=2
                )
            output_of("verify out all.npy")
            ratios += [streamed / built, run.summary["radius"] / built]
        row(name, *(f"{ratio:.2f}" for ratio in ratios))
