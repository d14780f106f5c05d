"""The wide grid: `build` on many kinds and sizes of input, beside three other ways to select."""

import functools
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import paper_on_pot
import wcoreset as package
from kernels import BUILD, gudhi_farthest
from matplotlib.figure import Figure
from measuring import Run, pot_solve, wcoreset
from tables import heading, row
from workloads import POINT_SETS, Workload

USUAL = 16_000
CELLS = [  # a workload, and the size of its coreset
    *((Workload(kind, USUAL), 480) for kind in (*POINT_SETS, "CVRP", "graphs")),
    *((Workload("uniform", USUAL, points), 480) for points in (20, 50)),
    (Workload("uniform", 4000, 500), 120),
    (Workload("uniform", 1000, 2000), 30),
    *((Workload("uniform", count), 128) for count in (1000, 12_800, 128_000, 1_280_000)),
    (Workload("uniform", 128_000), 3840),
    *((Workload("uniform", count), count * 3 // 10) for count in (12_800, 128_000)),
    *((Workload("uniform", count, 20), count * 3 // 10) for count in (128_000, 1_280_000)),
]
# By points, what POT can bear. Its cost for an instance rises with the depth of its tree, so a
# sample with fewer centres than the cell flatters it.
SAMPLES = {20: 12_800, 50: 1000, 100: 200, 500: 16, 2000: 5}


@dataclass
class Cell:
    name: str
    ours: Run
    solves: float
    """For an instance."""
    faster: float
    over_pot: float
    over_uniform: float


def _select(workload: Workload, size: int, options: str = "") -> Run:
    return wcoreset(f"build {workload.file()} --size {size} {options} -o out --force")


@functools.cache
def _on_pot(sample: Workload, size: int) -> tuple[float, float]:
    """The POT solves that an instance costs the baseline, and our radius over its radius."""
    ours = _select(sample, size).summary["radius"]
    unit, start = pot_solve(), time.process_time()
    radius = paper_on_pot.radius_of_coreset(sample.measures(), size)
    seconds = time.process_time() - start
    return seconds / sample.count / ((unit + pot_solve()) / 2), ours / radius


def _plot(cells: list[Cell], path: Path) -> None:
    figure = Figure(figsize=(13, 6.5), layout="constrained")
    cost, speed, radius = figure.subplots(1, 3, sharey=True)
    names = [cell.name for cell in cells]
    cost.barh(names, [cell.solves for cell in cells], log=True)
    cost.set_xlabel("CPU for an instance, in POT solves")
    speed.barh(names, [cell.faster for cell in cells], log=True)
    speed.axvline(20, color="black", linestyle=":")
    speed.set(xlabel="Times faster than the paper's method on POT", xlim=(10, None))
    radius.plot([cell.over_pot for cell in cells], names, "o", label="the paper's method")
    radius.plot([cell.over_uniform for cell in cells], names, "x", label="a uniform sample")
    radius.set(xlabel="Our radius over that of", xlim=(0, 1.05))
    radius.axvline(1, color="black", linestyle=":")
    radius.legend()
    figure.savefig(path, dpi=80)


def grid() -> None:
    cells = []
    for workload, size in CELLS:
        sample = Workload(workload.kind, SAMPLES[workload.points], workload.points)
        pot_solves, over_pot = _on_pot(sample, min(size, max(2, sample.count * 3 // 10)))
        ours, uniform = _select(workload, size), _select(workload, size, "--method uniform")
        solves = ours.solves / workload.count
        name = f"{workload.kind}, {workload.points} points, {size:,} of {workload.count:,}"
        over_uniform = ours.summary["radius"] / uniform.summary["radius"]
        cells.append(Cell(name, ours, solves, pot_solves / solves, over_pot, over_uniform))
    _show(cells)


def _show(cells: list[Cell]) -> None:
    cells.sort(key=lambda cell: cell.solves)
    ratios = ("Faster than POT", "Radius over POT's", "Over uniform's")
    heading("`build`, by cost", "CPU", "Memory", "POT solves each", "Radius", *ratios)
    for cell in reversed(cells):
        row(
            cell.name,
            f"{cell.ours.cpu:.2f} s",
            f"{cell.ours.megabytes:,.0f} MB",
            f"{cell.solves:.3f}",
            f"{cell.ours.summary['radius']:.4f}",
            f"{cell.faster:.0f}x",
            f"{cell.over_pot:.2f}",
            f"{cell.over_uniform:.2f}",
        )
    _plot(cells, BUILD / "grid.png")


def gudhi() -> None:
    sizes, seeds = (5, 15, 50, 150), range(20)
    heading("Our radius over GUDHI's, 500 instances", *(f"{size} centres" for size in sizes))
    planar = [Workload(kind, 500, 20) for kind in POINT_SETS if kind != "3-D"]
    for workload in [*planar, Workload("uniform", 500, 100)]:
        instances = np.load(workload.file())
        exact = package.pairwise_distances(instances)
        ratios = []
        for size in sizes:
            ours = [package.build(instances, size, seed=seed).radius for seed in seeds]
            theirs = [exact[gudhi_farthest(exact, size, k)].min(0).max() for k in seeds]
            ratios.append(
                f"{np.mean(ours) / np.mean(theirs):.3f}" if min(theirs) > 1e-4 else "both 0"
            )
        row(f"{workload.kind}, {workload.points} points", *ratios)
