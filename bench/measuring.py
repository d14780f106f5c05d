"""Timing of calls and of whole processes, and the unit that costs are given in."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import ot
from kernels import BUILD
from scipy.spatial.distance import cdist


def side_by_side(calls: Mapping[str, Callable[[], object]], rounds: int = 7) -> dict[str, float]:
    """The median CPU seconds of each call. They take turns, so that drift hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            start = time.process_time()
            call()
            times[name].append(time.process_time() - start)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def each(solve: Callable[..., object], *columns: Any) -> Callable[[], object]:
    return lambda: list(map(solve, *columns))


def pot_solve() -> float:
    """CPU seconds of one `ot.emd` call on the cost matrix of two uniform 100-point instances."""
    pairs = np.random.default_rng(0).uniform(0, 10, (60, 2, 100, 2))
    costs = [cdist(x, y, "sqeuclidean") for x, y in pairs]
    masses = np.full(100, 0.01)
    solve_all = {"pot": lambda: [ot.emd(masses, masses, cost) for cost in costs]}
    return side_by_side(solve_all)["pot"] / len(costs)


@dataclass
class Run:
    wall: float
    cpu: float
    megabytes: float
    """The peak resident memory of the largest process."""
    solves: float
    """The CPU time in POT solves, which were timed just before and after."""
    summary: dict[str, Any]


def wcoreset(arguments: str, ranks: int = 0, threads: int = 1) -> Run:
    """Runs the program in the working directory; a result in `out` is read back."""
    launcher = f"mpirun --oversubscribe --bind-to none -np {ranks}".split() if ranks else []
    words = [*launcher, str(BUILD / "wcoreset"), *arguments.split(), "-q", f"--threads={threads}"]
    unit = pot_solve()
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["time", "-f", "%e %U %S %M", "-o", usage.name, *words]
        subprocess.run(timed, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        wall, user, system, kibibytes = map(float, usage.read().split())
    unit = (unit + pot_solve()) / 2
    summary = (
        json.loads(Path("out/summary.json").read_text()) if "-o out " in f"{arguments} " else {}
    )
    return Run(wall, user + system, kibibytes * 1024 / 1e6, (user + system) / unit, summary)


def output_of(arguments: str) -> str:
    """Runs the program without timing it."""
    return subprocess.check_output([BUILD / "wcoreset", *arguments.split(), "-q"], text=True)


def dataset(name: str, options: str) -> str:
    """Generates a file, unless an earlier section has."""
    if not Path(name).exists():
        output_of(f"generate {options} -o {name}")
    return name
