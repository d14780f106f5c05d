"""The networks of `wcoreset.learned`, each trained by its command, beside their rivals."""

import functools
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import cast

import numpy as np
import ot
import torch
from kernels import Kernel, estimates, measure
from measuring import each, side_by_side
from scipy.spatial.distance import cdist
from tables import heading, row
from torch import Tensor
from wcoreset import build, geometry, learned

KEPT = Path(__file__).resolve().parents[1] / "build" / "networks"
SIZES = (200, 1000, 5000)


def _trained(arguments: str) -> tuple[torch.nn.Module, str]:
    """The network of a command and its time. They are kept, since training takes minutes."""
    path = KEPT / ("_".join(arguments.replace(f"{KEPT}/", "").split()) + ".safetensors")
    if not path.exists():
        KEPT.mkdir(exist_ok=True)
        start = time.monotonic()
        command = [sys.executable, "-m", "wcoreset.learned", *arguments.split(), "-o", str(path)]
        subprocess.run(command, check=True)
        path.with_suffix(".time").write_text(f"{time.monotonic() - start:.0f} s")
    return learned.load(path), path.with_suffix(".time").read_text()


class SiameseDeepSets(learned.ProductNet):
    """The same embedding with no head: the distance is that of the embeddings."""

    def compare(self, a: Tensor, b: Tensor) -> Tensor:
        return torch.as_tensor(self.unit * (a - b).norm(dim=-1))


def _sinkhorn_errors(pairs: learned.Pairs, regularisation: float) -> Tensor:
    found = []
    for ends in pairs.ends[:100]:
        x, y = (pairs.points[k][pairs.masses[k] > 0].numpy() for k in ends)
        masses = (np.full(len(points), 1 / len(points)) for points in (x, y))
        found.append(ot.sinkhorn2(*masses, cdist(x, y), regularisation, stopThr=1e-4))
    return (torch.tensor(found) / pairs.distances[:100] - 1).abs()


def product_net() -> None:
    rivals = ("Siamese DeepSets", "Sinkhorn, 0.1", "Sinkhorn, 0.02", "The median")
    heading("Distance, sets", "Points", "ProductNet", *rivals, "Training")
    cases: list[tuple[learned.Metric, str, int, str, list[tuple[int, int]]]] = [
        ("w1", "sphere", 3, "", [(100, 300), (300, 500)]),
        (
            "w1",
            "uniform",
            2,
            " --data uniform --dimension 2 --points 256",
            [(256, 256), (200, 300)],
        ),
        ("rwd", "uniform", 2, "", [(100, 100)]),
    ]
    for metric, family, d, options, ranges in cases:
        network, seconds = _trained(metric + options)
        torch.manual_seed(0)
        training = learned.labelled_pairs(
            learned.sample_sets(family, 9500, ranges[0], d), metric, 9500
        )
        siamese = learned.train_product_net(
            training, network=SiameseDeepSets(d, metric, training.unit)
        )
        for sizes in ranges:
            pairs = learned.labelled_pairs(
                learned.sample_sets(family, 1000, sizes, d, 1), metric, 1000
            )
            errors = [cast(learned.ProductNet, network).errors(pairs), siamese.errors(pairs)]
            errors += [_sinkhorn_errors(pairs, amount) for amount in (0.1, 0.02) if metric == "w1"]
            cells = [f"{e.mean():.3f} ± {e.std():.3f}" for e in errors] + ["-", "-"]
            guess = (training.distances.median() / pairs.distances - 1).abs().mean()
            size = " to ".join(map(str, sorted(set(sizes))))
            row(f"{metric}, {family}", size, *cells[:4], f"{guess:.3f}", seconds)


@torch.no_grad()
def shortlists() -> None:
    network = cast(learned.ProductNet, _trained("rwd")[0])
    instances = np.array(learned.sample_sets("uniform", 16_100, (100, 100), 2, 2))
    queries, centres = instances[:100], instances[100:][build(instances[100:], 500).indices]
    nearest = [
        measure(Kernel.FAST_RWD, np.repeat(query[None], len(centres), 0), centres).argmin()
        for query in queries
    ]

    def by_network() -> object:
        a, b = (network.embed(torch.tensor(x).float()) for x in (queries, centres))
        return torch.cat([network.compare(part[:, None], b) for part in torch.split(a, 4)]).numpy()

    ways: dict[str, Callable[[], object]] = {
        "sketch": functools.partial(estimates, queries, centres),
        "ProductNet": by_network,
    }
    heading("The nearest of 500 centres is", "first", "in the best 8", "in the best 48", "A query")
    for name, seconds in side_by_side(ways).items():
        ranks = np.asarray(ways[name]()).argsort(1).argsort(1)[np.arange(len(queries)), nearest]
        recalls = (f"{np.mean(ranks < count):.0%}" for count in (1, 8, 48))
        row(name, *recalls, f"{seconds / len(queries) * 1e6:.0f} us")


@torch.no_grad()
def kernel_net() -> None:
    columns = ("Mean error", "Worst direction", "A set", "C++: points", "C++: a set", "Training")
    heading("Widths in 3-D, sets", "Points", *columns)
    for family in ("ellipse", "mixture", "mixed"):
        network, seconds = _trained(f"kernel --data {family}")
        for size in SIZES:
            sets = np.array(learned.sample_sets(family, 100, (size, size), 3, 1))
            parts = torch.split(torch.tensor(sets).float(), 5000 // size)
            errors = torch.cat([learned.width_errors(network(x), x) for x in parts])
            worst = float(errors.amax(-1).mean())
            exact = functools.partial(geometry.kernel, epsilon=worst)
            times = side_by_side({"network": each(network, parts), "C++": each(exact, sets)}, 3)
            learnt, solved = (f"{t / len(sets) * 1e6:.0f} us" for t in times.values())
            kept = np.mean([len(exact(x).points) for x in sets])
            accuracy = f"{errors.mean():.4f}", f"{worst:.3f}"
            row(family, size, *accuracy, learnt, f"{kept:.0f}", solved, seconds)


@torch.no_grad()
def extent_net() -> None:
    _trained("kernel --dimension 5")
    heading("Extent", "Points", "Error", "A set", "C++ at 0.01: error", "C++: a set", "Training")
    cases: dict[geometry.Figure, str] = {"ball": "mixed", "ellipsoid": "mixed", "annulus": "ring"}
    for figure, family in cases.items():
        module, seconds = _trained(f"{figure} --processor {KEPT}/kernel_--dimension_5.safetensors")
        network = cast(learned.ExtentNet, module)
        for size in SIZES:
            sets = learned.sample_sets(family, 200, (size, size), 2, 1)
            points, _, radii = learned.labelled_extents(sets, figure)
            parts = torch.split(points, 5000 // size)
            solve = functools.partial(geometry.enclose, figure=figure, epsilon=0.01)
            times = side_by_side({"network": each(network, parts), "C++": each(solve, sets)}, 3)
            answers = (
                torch.cat([network(x)[1] for x in parts]),
                torch.tensor(np.array([solve(x).radii for x in sets])),
            )
            cells = []
            for found, t in zip(answers, times.values(), strict=True):
                cells.append(", ".join(f"{e:.3f}" for e in network.errors(found, radii).mean(0)))
                cells.append(f"{t / len(sets) * 1e6:.0f} us")
            row(figure, size, *cells, seconds)
