"""Whole runs of the program, from the file to the result."""

import io
import timeit
from pathlib import Path

import numpy as np
import wcoreset as package
from kernels import Array
from measuring import Run, dataset, output_of, wcoreset
from tables import heading, row

COUNT = 128_000


def _uniform() -> str:
    return dataset("uniform.npy", f"tsp --count {COUNT}")


def _half_normal() -> str:
    return dataset("half-normal.npy", f"tsp --count {COUNT} --distribution half-normal")


def _select(arguments: str, ranks: int = 0, threads: int = 1) -> Run:
    return wcoreset(f"{arguments} -o out --force", ranks, threads)


def _cost_heading(title: str) -> None:
    heading(title, "Size", "Radius", "Wall", "CPU", "POT solves each", "Memory")


def _cost_row(name: str, run: Run) -> None:
    facts = run.summary
    row(
        name,
        f"{facts['size']:,}",
        f"{facts['radius']:.4f}",
        f"{run.wall:.1f} s",
        f"{run.cpu:.1f} s",
        f"{run.solves / facts['count']:.3f}",
        f"{run.megabytes:,.0f} MB",
    )


def build() -> None:
    uniform, text = _uniform(), dataset("uniform.txt", f"tsp --count {COUNT}")
    cases = {
        "uniform, `--size 4000`": (f"{uniform} --size 4000", 0, 1),
        "the same, 2 threads": (f"{uniform} --size 4000", 0, 2),
        "the same, 2 ranks": (f"{uniform} --size 4000", 2, 1),
        "the same, from text": (f"{text} --size 4000", 0, 1),
        "uniform, `--radius 0.911`": (f"{uniform} --radius 0.911", 0, 1),
        "uniform, `--radius 0.8`": (f"{uniform} --radius 0.8", 0, 1),
        "half-normal, `--size 4000`": (f"{_half_normal()} --size 4000", 0, 1),
    }
    rounds = [
        [_select(f"build {goal}", ranks, threads) for goal, ranks, threads in cases.values()]
        for _ in range(3)
    ]
    _cost_heading(f"{COUNT:,} instances of 100 points")
    for name, runs in zip(cases, zip(*rounds, strict=True), strict=True):
        _cost_row(name, sorted(runs, key=lambda run: run.wall)[1])


def python() -> None:
    data = np.load(_uniform())
    heading("`size=4000`, one thread", "Wall", "Against the command line")
    program = min(_select(f"build {_uniform()} --size 4000").wall for _ in range(2))
    seconds = min(
        timeit.repeat(lambda: package.build(data, size=4000, threads=1), number=1, repeat=2)
    )
    row("`wcoreset.build` on an array", f"{seconds:.1f} s", f"{seconds / program:.2f}x")


def parsing() -> None:
    cvrp = dataset("cvrp.txt", f"cvrp --count {COUNT} --scale 1")
    heading("`wcoreset info`, one thread", "Speed")
    for name, file in (
        ("TSP lines", dataset("uniform.txt", f"tsp --count {COUNT}")),
        ("CVRP lines", cvrp),
    ):
        row(name, f"{Path(file).stat().st_size / 1e6 / wcoreset(f'info {file}').cpu:.0f} MB/s")


def scaling() -> None:
    heading("Workload", "Ranks", "Radius at `--size 4000`", "Counted work", "Size at `--radius`")
    for name, data, radius in (
        ("uniform, radius 0.81", _uniform(), 0.81),
        ("half-normal, radius 0.235", _half_normal(), 0.235),
    ):
        alone = 0.0
        for ranks in (1, 2, 5, 16):
            threads = 2 if ranks == 1 else 1
            sized = _select(f"build {data} --size 4000", ranks, threads).summary
            size = _select(f"build {data} --radius {radius}", ranks, threads).summary["size"]
            alone = alone or sized["work"]["total"]
            row(
                name,
                ranks,
                f"{sized['radius']:.4f}",
                f"{sized['work']['total'] / alone:.2f}x",
                f"{size:,}",
            )


def huge() -> None:
    data = dataset("huge.txt", f"tsp --count {10 * COUNT}")
    _cost_heading(f"{10 * COUNT:,} instances, {Path(data).stat().st_size / 1e9:.1f} GB of text")
    runs = {ranks: _select(f"build {data} --size 12000", ranks) for ranks in (2, 64)}
    for ranks, run in runs.items():
        _cost_row(f"{ranks} ranks; memory of the largest", run)
    heading("Ranks", "Counted work", "Reduce path", "Merge path", "Rounds", "Exchanged", "Writing")
    for ranks, run in runs.items():
        work, merge = run.summary["work"], run.summary["merge"]
        counts = (f"{work[name]:,.0f}" for name in ("total", "reduce_path", "merge_path"))
        megabytes = sum(level["bytes"] for level in merge["levels"]) / 1e6
        row(
            ranks,
            *counts,
            merge["rounds"],
            f"{megabytes:,.0f} MB",
            f"{run.summary['timings']['write']:.1f} s",
        )
    Path(data).unlink()


def stream() -> None:
    uniform, half_normal = _uniform(), _half_normal()
    _cost_heading("Streams")
    for name, data, radius in (("uniform", uniform, 0.81), ("half-normal", half_normal, 0.235)):
        for command in ("build", "stream"):
            _cost_row(
                f"{name}, `{command} --radius {radius}`",
                _select(f"{command} {data} --radius {radius}"),
            )
        _cost_row(f"{name}, `stream --size 4000`", _select(f"stream {data} --size 4000"))
    for count in (100_000, 1_000_000):
        data = dataset("long.npy", f"tsp --count {count} --seed 3")
        _cost_row(
            f"{count:,} uniform, `stream --size 4000`, 2 threads",
            _select(f"stream {data} --size 4000", threads=2),
        )
        Path(data).unlink()


def align() -> None:
    _select(f"build {_uniform()} --size 4000", threads=2)
    heading("Aligning to 4,000 centres", "POT solves each", "Above a search of every centre")
    for points, count, checked in ((100, 1280, 40), (1000, 128, 4)):
        tests = dataset(f"test{points}.npy", f"tsp --count {count} --points {points} --seed 5")
        run = wcoreset(f"align out {tests} -o aligned --force")
        found = np.loadtxt("aligned/alignment.csv", delimiter=",", skiprows=1)[:checked, 2]
        np.save("checked.npy", np.load(tests)[:checked])
        best = [_nearest_of_all(k) for k in range(checked)]
        row(
            f"{count:,} instances of {points:,} points",
            f"{run.solves / count:.2f}",
            f"{np.mean(found / best) - 1:.2%} over {checked}",
        )


def _nearest_of_all(number: int) -> float:
    """The least exact distance of the 30 centres whose fast distance is least."""

    def distances(arguments: str) -> Array:
        table = output_of(f"distance one.npy {arguments} --all-pairs")
        return np.loadtxt(io.StringIO(table), delimiter=",", skiprows=1)[:, 2]

    np.save("one.npy", np.load("checked.npy")[[number]])
    closest = np.argsort(distances("out/coreset.npy --fast"))[:30]
    np.save("closest.npy", np.load("out/coreset.npy")[closest])
    return float(distances("closest.npy").min())
