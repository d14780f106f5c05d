"""Trains a small graph network for TSP on a coreset: select, label, train, align, decode.

pip install . torch elkai
python examples/train_tsp.py --count 32000 --size 1000 --epochs 40
"""

import argparse
from collections.abc import Callable

import elkai
import numpy as np
import torch
import wcoreset
from numpy.typing import NDArray
from torch import Tensor, nn

Points = NDArray[np.float64]
Tour = NDArray[np.int64]

SIDE = 10  # the paper's instances lie in a square of this side
NEIGHBOURS = 10


def distances_of(points: Points) -> NDArray[np.float64]:
    return np.asarray(np.linalg.norm(points[:, None] - points, axis=-1))


def length_of(points: Points, tour: Tour) -> float:
    return float(np.linalg.norm(points[tour] - points[np.roll(tour, 1)], axis=-1).sum())


def label(points: Points) -> Tour:
    """A near-optimal tour from LKH, which takes whole numbers."""
    distances = distances_of(points)
    whole = np.rint(distances * (1e5 / distances.max())).astype(int)
    return np.array(elkai.DistanceMatrix(whole.tolist()).solve_tsp(runs=1)[:-1])


def nearest_neighbours(points: Tensor) -> tuple[Tensor, Tensor]:
    """The lengths and far ends of each city's shortest edges."""
    apart = torch.cdist(points, points) + torch.eye(points.shape[1]) * 1e9
    lengths, ends = apart.topk(NEIGHBOURS, largest=False)
    return lengths, ends


class GatedLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.of_city, self.of_edge = nn.Linear(width, 4 * width), nn.Linear(width, width)
        self.city_norm, self.edge_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def forward(self, cities: Tensor, edges: Tensor, ends: Tensor) -> tuple[Tensor, Tensor]:
        own, near, far, message = self.of_city(cities).chunk(4, dim=-1)
        update = self.of_edge(edges) + near[:, None] + far.index_select(0, ends).view_as(edges)
        heard = (update.sigmoid() * message.index_select(0, ends).view_as(edges)).sum(dim=1)
        return cities + self.city_norm(own + heard).relu(), edges + self.edge_norm(update).relu()


class EdgeScorer(nn.Module):
    """Scores each city's shortest edges. Like DIFUSCO's network, it sees raw coordinates."""

    def __init__(self, width: int = 32, depth: int = 6) -> None:
        super().__init__()
        self.cities, self.edges = nn.Linear(2, width), nn.Linear(1, width)
        self.layers = nn.ModuleList(GatedLayer(width) for _ in range(depth))
        self.score = nn.Linear(width, 1)

    def forward(self, points: Tensor) -> tuple[Tensor, Tensor]:
        lengths, ends = nearest_neighbours(points)
        count, size, _ = points.shape
        flat_ends = (ends + size * torch.arange(count)[:, None, None]).flatten()
        cities = self.cities(points.flatten(0, 1) / SIDE)
        edges = self.edges(lengths.flatten(0, 1)[..., None])
        for layer in self.layers:
            cities, edges = layer(cities, edges, flat_ends)
        return self.score(edges).view_as(lengths), ends


def train(instances: Points, tours: list[Tour], epochs: int) -> EdgeScorer:
    """All instances weigh the same, as in the paper: the rare ones are what the coreset adds."""
    points, order = torch.tensor(instances, dtype=torch.float32), torch.tensor(np.array(tours))
    beside = [torch.empty_like(order).scatter(1, order, order.roll(way, 1)) for way in (1, -1)]
    model = EdgeScorer()
    batches = [part for _ in range(epochs) for part in torch.split(torch.randperm(len(points)), 16)]
    optimizer = torch.optim.AdamW(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=len(batches))
    for batch in batches:
        scores, ends = model(points[batch])
        on_tour = (ends == beside[0][batch, :, None]) | (ends == beside[1][batch, :, None])
        optimizer.zero_grad()
        torch.autograd.backward(nn.BCEWithLogitsLoss()(scores, on_tour.float()))
        optimizer.step()
        schedule.step()
    return model


@torch.no_grad()
def decode(model: Callable[[Tensor], tuple[Tensor, Tensor]], points: Points) -> Tour:
    """Takes edges greedily by their score; unscored ones come last, shortest first."""
    size = len(points)
    scores, ends = model(torch.tensor(points[None], dtype=torch.float32))
    heat = torch.zeros(size, size).scatter(1, ends[0], scores[0].sigmoid()).numpy()
    first, second = np.triu_indices(size, 1)
    best = np.lexsort((distances_of(points)[first, second], -(heat + heat.T)[first, second]))
    paths = {city: [city] for city in range(size)}  # by either end
    for a, b in zip(first[best].tolist(), second[best].tolist(), strict=True):
        if a in paths and b in paths and paths[a] is not paths[b]:
            left, right = paths.pop(a), paths.pop(b)
            joined = (left if left[-1] == a else left[::-1]) + (
                right if right[0] == b else right[::-1]
            )
            paths[joined[0]] = paths[joined[-1]] = joined
    return np.array(paths.popitem()[1])


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a TSP network on a coreset.")
    parser.add_argument("--count", type=int, default=32_000, help="instances to choose from")
    parser.add_argument("--size", type=int, default=1_000, help="instances to label and train on")
    parser.add_argument("--cities", type=int, default=50)
    parser.add_argument("--epochs", type=int, default=40)
    options = parser.parse_args()
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    instances, tests = (
        random.uniform(0, SIDE, (n, options.cities, 2)) for n in (options.count, 64)
    )

    coreset = wcoreset.build(instances, size=options.size)
    chosen = instances[coreset.indices]
    model = train(chosen, [label(points) for points in chosen], options.epochs)
    # A motion keeps the cities' order, so a tour of the aligned instance is one of the original.
    tours = [decode(model, points) for points in coreset.align(tests).instances]

    gaps = [length_of(x, t) / length_of(x, label(x)) - 1 for x, t in zip(tests, tours, strict=True)]
    print(f"{coreset}: tours are {np.mean(gaps):.1%} longer than LKH's")


if __name__ == "__main__":
    main()
