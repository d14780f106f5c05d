"""The paper's training framework, at a tiny size, and its Theorem 3.3."""

import re
import sys

import numpy as np
import pytest
import torch
import train_tsp
import training
import wcoreset
from scipy.spatial.distance import pdist
from support import ROOT


def test_the_example_trains_a_network_that_beats_none(monkeypatch, capsys):
    torch.set_num_threads(1)
    monkeypatch.setattr(sys, "argv", ["", "--count=600", "--size=96", "--cities=14", "--epochs=40"])
    train_tsp.main()
    gap = float(re.search(r"([\d.]+)% longer", capsys.readouterr().out)[1])
    tests = list(np.random.default_rng(0).uniform(0, 10, (128, 14, 2)))
    best = [train_tsp.length_of(x, train_tsp.label(x)) for x in tests]
    tours = [train_tsp.decode(training.shortest_first, x) for x in tests]
    assert all(sorted(tour) == list(range(14)) for tour in tours)
    greedy, improved = training.gaps(tests, best, tours)
    assert 0 < gap < greedy and 0 <= improved < greedy


def test_the_experiment_prints_its_table(monkeypatch, capsys):
    sizes = "--count=100 --size=16 --cities=12 --epochs=1 --tests=3 --seeds=2 --sources=uniform"
    monkeypatch.setattr(sys, "argv", ["", *sizes.split()])
    training.main()
    assert len(re.findall(r"\| coreset, aligned \| [\d.]+ ± ", capsys.readouterr().out)) == 3


REFERENCE = np.random.default_rng(1).random((20, 2))
LOSSES = {  # each with its Lipschitz constant in the RWD
    "distance from one instance": (lambda x: wcoreset.distance(x, REFERENCE), 1),
    "spread": (lambda x: np.sqrt(x.var(axis=0).sum()), 1),
    "mean distance of two points": (lambda x: 2 * pdist(x).sum() / len(x) ** 2, np.sqrt(2)),
}


@pytest.mark.parametrize("name", LOSSES)
def test_theorem_3_3(name):
    loss, constant = LOSSES[name]
    random = np.random.default_rng(0)
    # A few shapes at skewed scales: the losses differ by far more than the radius.
    shapes = random.random((3, 20, 2))[random.integers(0, 3, 1500)]
    instances = shapes * random.lognormal(0, 0.7, (1500, 1, 1))
    coreset = wcoreset.build(instances, radius=0.03)
    losses, bound = np.array(list(map(loss, instances))), constant * coreset.radius
    assert np.all(abs(losses - losses[coreset.centers]) <= constant * coreset.distances + 1e-7)
    assert (
        abs(np.average(losses[coreset.indices], weights=coreset.weights) - losses.mean()) <= bound
    )
    assert abs(losses[coreset.indices].mean() - losses.mean()) > bound  # it needs the weights


def test_the_rl4co_recipe():
    pytest.importorskip("rl4co", reason="rl4co pins its own PyTorch, so it is not installed here")
    page = (ROOT / "docs" / "recipes.md").read_text()
    names = {}
    exec(re.search(r"## rl4co.*?```python\n(.*?)```", page, re.S)[1], names)
    trained_on = torch.stack([item["locs"] for item in names["model"].train_dataset])
    assert np.array_equal(trained_on, np.load("train.npz")["locs"][names["coreset"].indices])
    assert names["trainer"].global_step == 4
