"""Every command, through the command line, mpirun and Python, on a small and a large input."""

import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import wcoreset as package
from kernels import BUILD
from matplotlib.figure import Figure
from measuring import wcoreset
from tables import heading, row
from wcoreset import geometry
from workloads import Workload

WAYS = ("Command line", "mpirun, 2 ranks", "Python")


def _streamed(instances: object, size: int) -> object:
    builder = package.StreamBuilder(size, threads=1)
    builder.add(instances)
    return builder.coreset()


def _commands(count: int) -> dict[str, tuple[str, Callable[[], object] | None]]:
    """The arguments of each command, and its call in Python if it has one."""
    data, tests = (Workload("clustered", n).file() for n in (count, count // 10))
    few = Workload("clustered", int(count**0.5) // 3).file()
    array, test_array, few_array = map(np.load, (data, tests, few))
    size = count * 3 // 100
    coreset = package.build(data, size)
    coreset.save("core", force=True)
    return {
        "build": (f"{data} --size {size} -o o", lambda: package.build(array, size, threads=1)),
        "stream": (f"{data} --size {size} -o o", lambda: _streamed(array, size)),
        "verify": (f"core {data}", None),
        "align": (f"core {tests} -o aligned", lambda: coreset.align(test_array, threads=1)),
        "report": (f"core {data} -o o.html", None),
        "distance": (
            f"{few} {few} --all-pairs",
            lambda: package.pairwise_distances(few_array, threads=1),
        ),
        "info": (data, None),
        "subset": (f"core {data} -o o.npy", None),
        "generate": (f"tsp --count {count} -o o.npy", None),
        "kernel": (f"{data} -o o.npy", lambda: [geometry.kernel(x, 0.01) for x in array]),
    }


def _plot(seconds: dict[str, list[float]], path: Path) -> None:
    figure = Figure(figsize=(8, 6.5), layout="constrained")
    axes = figure.subplots()
    for way, times, mark in zip(WAYS, zip(*seconds.values(), strict=True), "ox+", strict=True):
        axes.semilogx(times, list(seconds), mark, label=way)
    axes.set_xlabel("Wall seconds")
    axes.legend()
    figure.savefig(path, dpi=80)


def interfaces() -> None:
    heading("Wall seconds; clustered instances", *WAYS)
    seconds = {}
    for count in (1000, 32_000):
        for command, (arguments, call) in _commands(count).items():
            words = f"{command} {arguments}" + " --force" * (" -o " in arguments)
            times = [wcoreset(words, ranks).wall for ranks in (0, 2)]
            times.append(timeit.timeit(call, number=1) if call else np.nan)
            seconds[name := f"{command}, {count:,}"] = times
            row(name, *(f"{time:.2f}".replace("nan", "-") for time in times))
    _plot(seconds, BUILD / "interfaces.png")
