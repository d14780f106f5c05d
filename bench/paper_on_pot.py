"""The paper's Algorithms 1 and 3, written plainly on POT, with `--method paper`'s open choices."""

import numpy as np
import ot
from scipy.spatial.distance import cdist
from workloads import Measure

ALTERNATIONS = 5
BRANCHES = 4


def rwd(source: Measure, target: Measure) -> float:
    """Algorithm 3: transport and Procrustes by turns, from the identity."""
    (x, a), (y, b) = ((points - masses @ points, masses) for points, masses in (source, target))
    cost = np.inf
    for _ in range(ALTERNATIONS):
        plan = ot.emd(a, b, cdist(x, y, "sqeuclidean"), numItermax=10**9)
        u, _, v = np.linalg.svd(x.T @ plan @ y)
        x = x @ u @ v
        before, cost = cost, float((plan * cdist(x, y, "sqeuclidean")).sum())
        if cost >= before * (1 - 1e-9):
            break
    return float(np.sqrt(cost))


def radius_of_coreset(instances: list[Measure], size: int) -> float:
    """Algorithm 1: Gonzalez's rounds within each branch, the branch of the farthest going first."""
    distances = np.full(len(instances), np.inf)
    branches = [np.arange(len(instances))]
    while size > 0 and branches:
        members = branches.pop(int(np.argmax([distances[branch].max() for branch in branches])))
        to_centres: list[list[float]] = []
        for _ in range(min(BRANCHES, size, len(members))):
            centre = members[np.min(to_centres, axis=0).argmax() if to_centres else 0]
            to_centres.append(
                [k != centre and rwd(instances[k], instances[centre]) for k in members]
            )
        size -= len(to_centres)
        distances[members] = np.minimum(distances[members], np.min(to_centres, axis=0))
        for centre in range(len(to_centres)):
            branch = members[
                (np.argmin(to_centres, axis=0) == centre) & (distances[members] > 1e-5)
            ]
            branches += [branch] if len(branch) else []
    return float(distances.max())
