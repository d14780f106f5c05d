"""A distance between point sets as a function of the sum of their embeddings."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from .. import _core
from .._distances import distance
from .._options import one_of
from ._parts import Network, fit, perceptron
from ._samples import Points

Metric = Literal["w1", "rwd"]


@dataclass(frozen=True)
class Pairs:
    """Sets, padded with massless points to one size, and the distances of some pairs of them."""

    metric: Metric
    points: Tensor
    masses: Tensor
    ends: Tensor
    distances: Tensor

    @property
    def unit(self) -> float:
        means = (self.masses[:, None] @ self.points) / self.masses.sum(1)[:, None, None]
        squares = (self.points - means).square().sum(-1)
        return float((squares * self.masses).sum() / self.masses.sum()) ** 0.5 or 1


def _invariants(points: Tensor, masses: Tensor) -> Tensor:
    """For each centred point x: |x|^2, and the means over all y of (x.y)^2, (x.y)^3 and (x.y)^4."""
    x = points - masses[..., None, :] @ points
    xx = (x[..., None] * x[..., None, :]).flatten(-2)
    weighted = masses[..., None] * xx
    moments = [x * x, xx * weighted.sum(-2, keepdim=True), xx @ (weighted.mT @ x) * x]
    moments.append(xx @ (weighted.mT @ xx) * xx)
    return torch.stack([moment.sum(-1) for moment in moments], -1).asinh()


class ProductNet(Network):
    """Estimates the 1-Wasserstein distance ("w1") or the RWD of two point sets of any sizes.

    It is symmetric, ignores the order of the points and, for the RWD, rigid motions too.
    """

    def __init__(self, dimension: int, metric: Metric = "w1", unit: float = 1) -> None:
        """`unit` is the typical spread of a set."""
        super().__init__(dimension=dimension, metric=metric, unit=unit)
        self.rigid = one_of("metric", metric, "w1", "rwd") == "rwd"
        self.unit = unit
        self.of_point = nn.Sequential(nn.Linear(4 if self.rigid else dimension, 100), nn.ReLU(True))
        # The point network's last layer is linear, so it may as well follow the pooling.
        self.of_pool = nn.Sequential(nn.Linear(100, 60), nn.BatchNorm1d(60))
        self.of_set = perceptron(61, 100, 100, 40)
        self.head = perceptron(40, 100, 100, 100, 1)

    def embed(self, points: Tensor, masses: Tensor | None = None) -> Tensor:
        """(N, n, d) points, with (N, n) masses that are 0 for padding, as (N, 40) embeddings."""
        masses = torch.ones_like(points[..., 0]) if masses is None else masses
        masses = masses / masses.sum(-1, keepdim=True)
        features = _invariants(points / self.unit, masses) if self.rigid else points / self.unit
        pooled = self.of_pool((masses[:, None] @ self.of_point(features))[:, 0])
        # A mean forgets the number of points, on which the distance between samples depends.
        size = -(100 * masses.square().sum(-1, keepdim=True)).log()
        return torch.as_tensor(self.of_set(torch.cat([pooled, size], -1)))

    def compare(self, a: Tensor, b: Tensor) -> Tensor:
        """The distances of embeddings, which broadcast."""
        return torch.as_tensor(self.unit * self.head(a + b)[..., 0].exp())

    def forward(
        self, x: Tensor, y: Tensor, x_masses: Tensor | None = None, y_masses: Tensor | None = None
    ) -> Tensor:
        return self.compare(self.embed(x, x_masses), self.embed(y, y_masses))

    @torch.no_grad()
    def errors(self, pairs: Pairs) -> Tensor:
        """The relative error of each pair's distance."""
        embeddings = torch.cat(
            list(map(self.embed, torch.split(pairs.points, 64), torch.split(pairs.masses, 64)))
        )
        return (self.compare(*embeddings[pairs.ends.T]) / pairs.distances - 1).abs()


def labelled_pairs(sets: Sequence[Points], metric: Metric, count: int, seed: int = 0) -> Pairs:
    """Random pairs of the sets, but for copies, with the distances that the C++ solvers give."""
    sets = [np.ascontiguousarray(points, np.float64) for points in sets]
    random = np.random.default_rng(seed)
    first = np.arange(count) % len(sets)
    second = (first + random.integers(1, max(2, len(sets)), count)) % len(sets)

    def solve(a: int, b: int) -> float:
        if one_of("metric", metric, "w1", "rwd") == "w1":
            return _core.earth_movers_distance(sets[a], sets[b])
        return distance(sets[a], sets[b], fast=sets[a].shape[1] > 2)

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        distances = torch.tensor(list(pool.map(solve, first, second)))
    points = [torch.tensor(x, dtype=torch.float32) for x in sets]
    pad = nn.utils.rnn.pad_sequence
    apart = distances > 1e-6 * max(float(np.ptp(x, axis=0).max()) for x in sets)
    if not apart.any():
        raise ValueError("the sets are all copies of one")
    return Pairs(
        metric,
        pad(points, batch_first=True),
        pad([torch.ones(len(x)) for x in points], batch_first=True),
        torch.tensor(np.stack([first, second], 1))[apart],
        distances[apart],
    )


def train_product_net(
    pairs: Pairs, steps: int = 3000, network: ProductNet | None = None
) -> ProductNet:
    """Minimises the mean relative error, by Adam at 1e-3 on batches of 64 pairs."""
    model = network or ProductNet(pairs.points.shape[-1], pairs.metric, pairs.unit)

    def loss() -> Tensor:
        batch = torch.randint(len(pairs.distances), (64,))
        sets = pairs.ends[batch].T.flatten()
        a, b = model.embed(pairs.points[sets], pairs.masses[sets]).chunk(2)
        return (model.compare(a, b) / pairs.distances[batch]).log().abs().mean()

    fit(model, loss, steps, 1e-3)
    return model
