"""Point sets that are hard on kernels, and checks of a kernel that use only SciPy."""

import itertools

import numpy as np
from scipy.spatial import ConvexHull
from scipy.stats import ortho_group


def cloud(shape, count, dimension, seed=0):
    random = np.random.default_rng(seed)
    normal = random.normal(size=(count, dimension))
    sphere = normal / np.linalg.norm(normal, axis=1, keepdims=True)
    side = range(round(count ** (1 / dimension)))
    return {
        "normal": lambda: normal,
        "sphere": lambda: sphere,
        "ball": lambda: sphere * random.random((count, 1)) ** (1 / dimension),
        "cube": lambda: random.random((count, dimension)),
        "grid": lambda: np.array(list(itertools.product(side, repeat=dimension)), float),
        "simplex": lambda: random.dirichlet(np.full(dimension + 1, 0.3), count)[:, 1:],
        "heavy": lambda: random.standard_cauchy((count, dimension)),
        "repeated": lambda: normal[random.integers(0, 12, count)],
        "spiral": lambda: sphere[np.argsort(sphere[:, 0])] * np.geomspace(1, 50, count)[:, None],
    }[shape]()


SHAPES = ["normal", "sphere", "ball", "cube", "grid", "simplex", "heavy", "repeated", "spiral"]


def turned(points, seed=0):
    return points @ ortho_group.rvs(points.shape[1], random_state=seed)


def narrowing(kernel, points):
    """The largest share of a width that the kernel lacks.

    The worst direction is normal to a facet of kernel - kernel. Where that hull would be slow to
    find, the kernel's own facets and random directions stand in.
    """
    d = points.shape[1]
    if d <= 3 and len(kernel) <= 200:
        directions = ConvexHull((kernel[:, None] - kernel).reshape(-1, d)).equations[:, :d]
    else:
        random = np.random.default_rng(0)
        normals = ConvexHull(kernel, qhull_options="QJ").equations[:, :d]
        directions = np.vstack([random.permutation(normals)[:1000], random.normal(size=(500, d))])
    widths = [
        [np.ptp(part @ x.T, axis=1) for part in np.array_split(directions, 16)]
        for x in (kernel, points)
    ]
    return 1 - (np.concatenate(widths[0]) / np.concatenate(widths[1])).min()
