"""Independent answers, from SciPy and POT."""

import runpy

import numpy as np
import ot
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.stats import ortho_group
from support import SHARED


def by_scipy(x, y):
    cost = cdist(x, y, "sqeuclidean")
    return np.sqrt(cost[linear_sum_assignment(cost)].mean())


def by_pot(x, y, x_masses=None, y_masses=None):
    a, b = (np.ones(len(p)) if m is None else m for p, m in ((x, x_masses), (y, y_masses)))
    return np.sqrt(ot.emd2(a / a.sum(), b / b.sum(), cdist(x, y, "sqeuclidean"), numItermax=10**7))


def rwd_by_sweep(x, y, solve=by_scipy, angles=360):
    """Lower and upper bounds on the planar RWD, from a solve at each of many angles."""
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    turns = [
        np.array([[np.cos(t), np.sin(t)], [-np.sin(t), np.cos(t)]])
        for t in np.arange(angles) * 2 * np.pi / angles
    ]
    upper = min(solve(x * [1, mirror] @ turn, y) for turn in turns for mirror in (1, -1))
    energy = (x**2).sum(axis=1).mean() + (y**2).sum(axis=1).mean()
    return np.sqrt(max(0, energy - (energy - upper**2) / np.cos(np.pi / angles))), upper


def reference_rwd():
    """The exact planar RWD of the reference material, which is not part of the repository."""
    path = SHARED / "reference" / "oracle.py"
    if not path.exists():
        pytest.skip("the reference oracle is not beside the repository")
    exact = runpy.run_path(str(path))["rwd_2d"]
    return lambda x, y: exact(x, y, 1e-12)[0]


def moved(random, points, shift=5):
    """A turned or reflected, shifted and reordered copy."""
    turn = ortho_group.rvs(points.shape[1], random_state=random)
    return random.permutation(points) @ turn + shift * random.uniform(0.5, 1, points.shape[1])


def sample(random, kind, count, size):
    if kind == "uniform":
        return random.uniform(0, 10, (count, size, 2))
    if kind == "gaussian":
        return random.normal(size=(count, size, 2))
    hubs = random.uniform(0, 10, (count, 5, 2))
    picks = random.integers(5, size=(count, size, 1))
    return np.take_along_axis(hubs, picks, axis=1) + random.normal(0, 0.5, (count, size, 2))
