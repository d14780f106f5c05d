"""Selects a small subset of TSP, CVRP or MIS instances with every instance provably near it.

>>> import numpy as np, wcoreset
>>> instances = np.random.default_rng(0).random((500, 20, 2))
>>> coreset = wcoreset.build(instances, size=50)
>>> instances[coreset.indices].shape, int(coreset.weights.sum())
((50, 20, 2), 500)
"""

from ._core import version as __version__
from ._coreset import Alignment, Coreset, load
from ._distances import distance, distance_bounds, pairwise_distances
from ._inputs import Graphs
from ._selecting import StreamBuilder, build

__all__ = [
    "Alignment",
    "Coreset",
    "Graphs",
    "StreamBuilder",
    "__version__",
    "build",
    "distance",
    "distance_bounds",
    "load",
    "pairwise_distances",
]
