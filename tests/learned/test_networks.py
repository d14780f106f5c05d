import pickle
import sys
from pathlib import Path

import numpy as np
import ot
import pytest
import torch
from oracles import moved
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist
from wcoreset import learned
from wcoreset.learned.__main__ import main


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    torch.set_num_threads(1)


def tensor(sets):
    return torch.tensor(np.array(sets), dtype=torch.float32)


def test_w1_labels_agree_with_pot():
    sets = learned.sample_sets("mixture", 12, (1, 40), 3)
    pairs = learned.labelled_pairs(sets, "w1", 24)
    exact = [ot.emd2([], [], cdist(sets[a], sets[b])) for a, b in pairs.ends]
    assert len(exact) == 24 and np.allclose(pairs.distances, exact, rtol=1e-6)


@pytest.mark.parametrize("metric", ["w1", "rwd"])
def test_product_net_learns_and_keeps_its_symmetries(metric):
    sets = learned.sample_sets("sphere", 700, (15, 25), 2)
    pairs, unseen = (
        learned.labelled_pairs(part, metric, 1000) for part in (sets[100:], sets[:100])
    )
    network = learned.train_product_net(pairs, steps=300)
    guess = (pairs.distances.median() / unseen.distances - 1).abs().mean()
    assert network.errors(unseen).mean() < 0.5 * guess

    x, y = tensor(sets[:1]).requires_grad_(), tensor(sets[1:2])
    found = network(x, y)
    padded, masses = torch.cat([y, y + 9], 1), torch.cat([y[..., 0] * 0 + 3, y[..., 0] * 0], 1)
    for same in (network(y, x), network(x.flip(1), y), network(x, padded, y_masses=masses)):
        assert torch.allclose(same, found, rtol=1e-4)
    turned = tensor([moved(np.random.default_rng(0), sets[0])])
    assert torch.allclose(network(turned, y), found, rtol=1e-2) == (metric == "rwd")
    found.backward()
    assert 0 < x.grad.abs().sum() < torch.inf


def test_kernel_net_learns_and_serves_larger_sets():
    network = learned.train_kernel_net(
        learned.sample_sets("mixed", 200, (40, 40), 2), 12, steps=150
    )
    points = tensor(learned.sample_sets("mixed", 20, (400, 400), 2, seed=1))
    after, before = (
        learned.width_errors(n(points), points) for n in (network, learned.KernelNet(2, 12))
    )
    assert after.mean() < 0.5 * before.mean() and after.min() > -1e-5
    assert (Delaunay(points[0]).find_simplex(network(points)[0].detach(), tol=1e-4) >= 0).all()
    assert torch.allclose(network(torch.ones(1, 5, 2)), torch.ones(1, 12, 2))


@pytest.mark.parametrize("figure", ["ball", "ellipsoid", "annulus"])
def test_extent_net_learns_around_a_frozen_processor(figure):
    sets = learned.sample_sets("ring" if figure == "annulus" else "mixed", 300, (40, 40), 2)
    processor = learned.train_kernel_net(
        learned.sample_sets("mixed", 50, (40, 40), 5), 16, steps=30
    )
    network = learned.train_extent_net(sets[50:], figure, processor, steps=400)
    points, _, radii = learned.labelled_extents(sets[:50], figure)
    after, before = (
        n.errors(n(points)[1], radii).mean() for n in (network, learned.ExtentNet(figure))
    )
    assert after < 0.75 * before
    assert all(map(torch.equal, network.processor.parameters(), processor.parameters()))


@pytest.mark.parametrize("task", ["w1", "rwd", "kernel", "annulus"])
def test_one_command_trains_and_saves(task, monkeypatch, capsys):
    np.save("own.npy", learned.sample_sets("ring", 60, (12, 12), 2))
    monkeypatch.setattr(
        sys, "argv", ["", task, "--data=own.npy", "--steps=3", "-o", "net.safetensors"]
    )
    main()
    assert "error on unseen sets" in capsys.readouterr().err
    learned.save(first := learned.load("net.safetensors"), "again.safetensors")
    inputs = [tensor(np.load("own.npy")[:3])] * (2 if task in ("w1", "rwd") else 1)
    torch.testing.assert_close(first(*inputs), learned.load("again.safetensors")(*inputs))
    with pytest.raises(SystemExit):
        main()
    assert "--force" in capsys.readouterr().err


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


def test_loading_runs_nothing_and_trusts_no_size():
    Path("trap.pt").write_bytes(pickle.dumps(Trap()))
    network = learned.KernelNet(2)
    network.settings["size"] = 10**12
    learned.save(network, "huge.safetensors")
    for name in ("trap.pt", "huge.safetensors"):
        with pytest.raises(ValueError, match="not a network that wcoreset saved"):
            learned.load(name)
    assert not Path("sprung").exists()
