"""One pair of instances at a time, beside other solvers. They get their cost matrices for free."""

import importlib
import sys
from functools import partial
from typing import Any

import lap
import lapjv
import numpy as np
import ot
from kernels import BUILD, Array, Kernel, measure
from measuring import dataset, each, pot_solve, side_by_side, wcoreset
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from tables import heading, row


def _lapx() -> Any:
    """Its module is also called `lap`, so it is installed in a folder of its own."""
    for name in [name for name in sys.modules if name.split(".")[0] == "lap"]:
        del sys.modules[name]
    sys.path.insert(0, str(BUILD / "lapx"))
    module = importlib.import_module("lap")
    assert module.__version__ != lap.__version__
    return module


def _points(kind: str, count: int, size: int, seed: int) -> Array:
    name = dataset(
        f"{kind}-{count}-{size}-{seed}.npy",
        f"tsp --count {count} --points {size} --seed {seed} --distribution {kind}",
    )
    return np.load(name).astype(np.float64)  # type: ignore[no-any-return]


def _gaussian(count: int, size: int, seed: int) -> Array:
    return np.random.default_rng(seed).normal(size=(count, size, 2))


def _pairs(kind: str, count: int, n: int, m: int) -> tuple[Array, Array]:
    make = _gaussian if kind == "Gaussian" else partial(_points, kind)
    return make(count, n, 11), make(count, m, 12)


def _costs(a: Array, b: Array) -> list[Array]:
    return [cdist(x, y, "sqeuclidean") for x, y in zip(a, b, strict=True)]


def assignment() -> None:
    peers = {
        "SciPy": linear_sum_assignment,
        "lap": lap.lapjv,
        "lapx": _lapx().lapjv,
        "lapjv": lapjv.lapjv,
    }
    heading("Assignment", "wcoreset", *peers, "POT")
    cases = [
        ("uniform", 20),
        ("uniform", 50),
        ("uniform", 100),
        ("Gaussian", 100),
        ("clustered", 100),
        ("uniform", 500),
        ("uniform", 1000),
    ]
    for kind, size in cases:
        count = max(3, 1_000_000 // size**2)
        a, b = _pairs(kind, count, size, size)
        costs, masses = _costs(a, b), np.full(size, 1 / size)
        calls = {"ours": partial(measure, Kernel.TRANSPORT, a, b)}
        others = {name: each(solve, costs) for name, solve in peers.items()}
        others["POT"] = each(partial(ot.emd, masses, masses, numItermax=10**8), costs)
        times = side_by_side(calls | others, rounds=7 if size <= 100 else 3)
        ours = times.pop("ours")
        row(
            f"{size} points, {kind}",
            f"{ours / count * 1e6:,.1f} us",
            *(f"{seconds / ours:.1f}x" for seconds in times.values()),
        )


def transport() -> None:
    heading("General transport", "wcoreset", "POT")
    random = np.random.default_rng(0)
    for n, m, weighted in ((93, 100, False), (100, 100, True), (1000, 100, False), (5, 960, False)):
        count = 2_000_000 // (n * m)
        a, b = _pairs("uniform", count, n, m)
        masses = [random.integers(1, 10 if weighted else 2, (count, size)) for size in (n, m)]
        first, second = (part / part.sum(axis=1, keepdims=True) for part in masses)
        times = side_by_side(
            {
                "ours": partial(measure, Kernel.TRANSPORT, a, b, first, second),
                "POT": each(ot.emd, first, second, _costs(a, b)),
            }
        )
        row(
            f"{n} x {m}" + ", masses 1 to 9" * weighted,
            f"{times['ours'] / count * 1e6:,.0f} us",
            f"{times['POT'] / times['ours']:.1f}x",
        )


def rwd() -> None:
    heading("RWD, 100 points", "Exact, POT solves", "Fast, POT solves", "Fast above exact, mean")
    for kind in ("uniform", "Gaussian", "clustered"):
        a, b = _pairs(kind, 1000, 100, 100)
        exact, fast = (
            partial(measure, kernel, a, b) for kernel in (Kernel.EXACT_RWD, Kernel.FAST_RWD)
        )
        before = pot_solve()
        times = side_by_side({"exact": exact, "fast": fast}, rounds=1)
        unit = len(a) * (before + pot_solve()) / 2
        row(
            kind,
            f"{times['exact'] / unit:.2f}",
            f"{times['fast'] / unit:.3f}",
            f"{np.mean(fast() / exact()) - 1:.1%}",
        )


def large() -> None:
    size = 10_000
    a, b = _pairs("uniform", 1, size, size)
    ours = wcoreset(f"distance uniform-1-{size}-11.npy uniform-1-{size}-12.npy --fast")
    masses = np.full(size, 1 / size)
    solve = each(partial(ot.emd, masses, masses, numItermax=10**9), _costs(a, b))
    pot = side_by_side({"POT": solve}, rounds=1)["POT"]
    heading("Whole process", "CPU", "Memory", "One POT solve of that size")
    row(
        "fast RWD, 10,000 points",
        f"{ours.cpu:.2f} s",
        f"{ours.megabytes:.0f} MB",
        f"{pot / ours.cpu:.0f}x",
    )
