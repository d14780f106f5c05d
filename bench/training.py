"""Does a coreset train a better TSP network than a uniform sample?

Prints the tables of docs/training.md, for the network of examples/train_tsp.py.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
import vrplib
import wcoreset
from tables import heading, row
from train_tsp import (
    SIDE,
    Points,
    Tour,
    decode,
    distances_of,
    label,
    length_of,
    nearest_neighbours,
    train,
)

OUTLIER_SHARE = 3_000 / 128_000  # as in the paper's training set
METHODS = ("uniform sample", "coreset", "coreset, aligned")


def drawn(distribution: str, count: int, cities: int, random: np.random.Generator) -> Points:
    if distribution == "uniform":
        return random.uniform(0, SIDE, (count, cities, 2))
    deviation = {"half-normal": 1, "wide half-normal": 4}[distribution]
    return np.abs(random.normal(0, deviation, (count, cities, 2))) % SIDE


def tsplib(folder: Path) -> list[Points]:
    """The instances of up to 200 cities, each scaled uniformly into the training square."""
    files = (vrplib.read_instance(f, compute_edge_weights=False) for f in folder.glob("*.tsp"))
    small = [file["node_coord"] for file in files if file["dimension"] <= 200]
    return [(x - x.min(axis=0)) * (SIDE / np.ptp(x, axis=0).max()) for x in small]


def two_opt(points: Points, tour: Tour) -> Tour:
    distances, tour = distances_of(points), tour.copy()
    while True:
        after = np.roll(tour, -1)
        edge = distances[tour, after]
        change = distances[np.ix_(tour, tour)] + distances[np.ix_(after, after)]
        change = np.triu(change - edge[:, None] - edge, 2)
        i, j = divmod(int(change.argmin()), len(tour))
        if change[i, j] > -1e-9:
            return tour
        tour[i + 1 : j + 1] = tour[j:i:-1]


def gaps(tests: list[Points], best: list[float], tours: list[Tour]) -> list[float]:
    """The mean excess over the labels' lengths in percent, as decoded and after 2-opt."""
    lengths = [
        (length_of(x, tour), length_of(x, two_opt(x, tour)))
        for x, tour in zip(tests, tours, strict=True)
    ]
    return list(100 * (np.array(lengths) / np.array(best)[:, None] - 1).mean(axis=0))


def shortest_first(points: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    lengths, ends = nearest_neighbours(points)
    return torch.full_like(lengths, -torch.inf), ends


def compare(
    source: str,
    tests: dict[str, list[Points]],
    best: dict[str, list[float]],
    options: argparse.Namespace,
) -> None:
    results = defaultdict(list)
    for seed in range(options.seeds):
        random = np.random.default_rng(seed)
        instances = drawn(source, options.count, options.cities, random)
        outliers = round(OUTLIER_SHARE * options.count)
        instances[:outliers] = drawn("uniform", outliers, options.cities, random)
        coreset = wcoreset.build(instances, size=options.size, seed=seed, threads=1)
        sample = random.choice(options.count, options.size, replace=False)
        models = []
        for chosen in (instances[sample], instances[coreset.indices]):
            torch.manual_seed(seed)
            models.append(train(chosen, [label(x) for x in chosen], options.epochs))
        for name, group in tests.items():
            aligned = list(coreset.align(group, threads=1).instances)
            trials = ((models[0], group), (models[1], group), (models[1], aligned))
            for method, (model, seen) in zip(METHODS, trials, strict=True):
                tours = [decode(model, x) for x in seen]
                results[name, method].append(gaps(group, best[name], tours))

    heading(f"Trained on {source}; tested on", "Method", "Greedy, %", "With 2-opt, %")
    for (name, method), runs in results.items():
        spreads = zip(np.mean(runs, axis=0), np.std(runs, axis=0, ddof=1), strict=True)
        row(name, method, *(f"{mean:.2f} ± {deviation:.2f}" for mean, deviation in spreads))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    sizes = {"count": 32_000, "size": 1_000, "cities": 50, "epochs": 40, "tests": 256, "seeds": 3}
    for name, default in sizes.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--sources", nargs="*", default=["half-normal", "uniform"])
    parser.add_argument("--tsplib", type=Path, help="a folder of TSPLIB's EUC_2D files")
    options = parser.parse_args()
    random = np.random.default_rng(1000)
    tests = {
        name: list(drawn(name, options.tests, options.cities, random))
        for name in ("half-normal", "wide half-normal", "uniform")
    }
    if options.tsplib:
        tests["TSPLIB"] = tsplib(options.tsplib)
    best = {name: [length_of(x, label(x)) for x in group] for name, group in tests.items()}
    heading("No network; tested on", "Greedy, %", "With 2-opt, %")
    for name, group in tests.items():
        tours = [decode(shortest_first, x) for x in group]
        row(name, *(f"{gap:.2f}" for gap in gaps(group, best[name], tours)))
    for source in options.sources:
        compare(source, tests, best, options)


if __name__ == "__main__":
    main()
