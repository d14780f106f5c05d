"""The kernel of one huge point set, beside SciPy's convex hull."""

from functools import partial

import numpy as np
from measuring import side_by_side, wcoreset
from scipy.spatial import ConvexHull
from tables import heading, row
from wcoreset import geometry

COUNT = 10_000_000


def kernel() -> None:
    random = np.random.default_rng(0)
    sphere = random.normal(size=(COUNT, 3))
    sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
    ball = sphere * random.random((COUNT, 1)) ** (1 / 3)
    columns = ("Kernel", "Python", "ConvexHull", "Ratio", "Command line", "Its memory")
    heading(f"{COUNT:,} points in 3-D, epsilon 0.01", *columns)
    for name, points in (("ball", ball), ("sphere's surface", sphere)):
        np.save("cloud.npy", points)
        ours = partial(geometry.kernel, points, 0.01, threads=1)
        seconds = side_by_side({"ours": ours}, 3)["ours"]
        theirs = side_by_side({"SciPy": partial(ConvexHull, points)}, 1)["SciPy"]
        run = wcoreset("kernel cloud.npy --epsilon 0.01 -o kernel.npy --force")
        row(
            name,
            f"{len(ours().points)} points",
            f"{seconds:.2f} s",
            f"{theirs:.1f} s",
            f"{theirs / seconds:.0f}x",
            f"{run.cpu:.2f} s",
            f"{run.megabytes:.0f} MB",
        )
