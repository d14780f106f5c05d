"""Congruent instances whose coordinates were rounded."""

import numpy as np
import pytest
import wcoreset
from scipy.stats import ortho_group
from support import run, summary


def make_copies(random, originals, copy_count):
    dimension = originals.shape[2]
    copies = [
        random.permutation(points @ ortho_group.rvs(dimension, random_state=random))
        for points in originals
        for _ in range(copy_count)
    ]
    return random.permutation(np.array(copies))


ROUNDINGS = {
    "float64": lambda points: points,
    "float32": lambda points: points.astype(np.float32),
    "float32 far from the origin": lambda points: (points + 300).astype(np.float32),
    "6 decimals": lambda points: points.round(6),
    "4 decimals": lambda points: points.round(4),
    "4 decimals in float32": lambda points: points.round(4).astype(np.float32),
    "5 significant digits": np.vectorize(lambda value: float(f"{value:.5g}")),
    "large integers": lambda points: (points * 1e5).round(),
}


@pytest.mark.parametrize("rounding", ROUNDINGS)
@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("normalize", [False, True])
def test_rounded_copies_collapse_at_radius_zero_and_at_any_size(rounding, dimension, normalize):
    random = np.random.default_rng(dimension)
    instances = ROUNDINGS[rounding](make_copies(random, random.random((100, 20, dimension)), 4))
    assert len(wcoreset.build(instances, radius=0, normalize=normalize)) == 100
    with pytest.warns(match="only 100 distinct"):
        wcoreset.build(instances, size=150, normalize=normalize)


@pytest.mark.parametrize("command", ["build", "stream"])
@pytest.mark.parametrize("ranks", [None, 3])
def test_a_result_at_radius_zero_verifies_and_resumes(command, ranks):
    random = np.random.default_rng(0)
    instances = make_copies(random, random.random((50, 20, 2)), 6).round(5)
    np.save("a.npy", instances[:200])
    np.save("b.npy", instances[200:])
    run(command, "a.npy", "--radius", 0, "-o", "out", ranks=ranks)
    run("stream", "b.npy", "--resume", "-o", "out", ranks=ranks)
    run("verify", "out", "a.npy", "b.npy")
    assert summary("out")["size"] == 50 and 0 < summary("out")["radius"] < 2e-5


def test_instances_that_differ_by_more_than_their_rounding_stay_distinct():
    random = np.random.default_rng(1)
    points = random.random((50, 2))
    noisy = points + random.normal(0, 1e-5, (20, 50, 2))
    assert len(wcoreset.build(noisy, radius=0)) == 20
    on_grid = np.repeat([(1000 * points).round()], 20, axis=0)
    on_grid[range(20), range(20), 0] += 1
    assert len(wcoreset.build(on_grid, radius=0)) == 20


def test_a_positive_radius_holds_exactly_for_rounded_copies():
    random = np.random.default_rng(2)
    instances = make_copies(random, random.random((5, 20, 2)), 4).round(4)
    assert wcoreset.build(instances, radius=1e-6).radius <= 1e-6


@pytest.mark.parametrize(("decimals", "radius"), [(4, 0), (4, 0.01), (3, 0.01), (2, 0.02)])
@pytest.mark.parametrize("sides", [(5, 5, 5), (4, 4, 7), (3, 3, 3, 3), (9, 9)])
def test_rounded_copies_of_a_symmetric_shape_collapse(decimals, radius, sides):
    random = np.random.default_rng(3)
    lattice = np.indices(sides).reshape(len(sides), -1).T / max(sides)
    instances = make_copies(random, lattice[None], 20).round(decimals)
    assert len(wcoreset.build(instances, radius=radius)) == 1
