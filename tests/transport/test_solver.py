import numpy as np
import pytest
from kernels import Kernel, each_target, measure
from oracles import by_pot, by_scipy, sample


@pytest.mark.parametrize("size", [3, 17, 100, 300])
def test_assignment_matches_scipy_on_every_target(size):
    random = np.random.default_rng(size)
    lattice = random.integers(4, size=(4, size, 2)).astype(float)
    nearly_tied = lattice + random.normal(0, 1e-7, lattice.shape)
    sets = np.concatenate(
        [
            lattice,
            nearly_tied,
            np.zeros((2, size, 2)),
            *(sample(random, kind, 4, size) for kind in ("uniform", "gaussian", "clustered")),
        ]
    )
    a, b = sets[::2].copy(), sets[1::2].copy()
    expected = np.array([by_scipy(x, y) for x, y in zip(a, b, strict=True)])
    targets = []
    for target in each_target():
        targets.append(target)
        for scale in (1e-9, 1, 1e9):
            found = measure(Kernel.TRANSPORT, a * scale, b * scale) / scale
            np.testing.assert_allclose(found, expected, atol=5e-7, rtol=0, err_msg=target)
    assert targets


@pytest.mark.parametrize(("n", "m"), [(5, 960), (93, 100), (100, 100), (1, 7), (400, 30)])
def test_general_transport_matches_pot_on_every_target(n, m):
    random = np.random.default_rng(n)
    a, b = sample(random, "uniform", 3, n), sample(random, "clustered", 3, m)
    # Single-precision shares do not sum to 1, and a third of the second set has no mass.
    a_masses = random.dirichlet(np.ones(n), 3).astype(np.float32).astype(float)
    b_masses = random.integers(1, 10, (3, m)) * (np.arange(m) % 3 != 1).astype(float)
    for masses in ((), (a_masses, b_masses)):
        expected = [by_pot(*pair) for pair in zip(a, b, *masses, strict=True)]
        for target in each_target():
            found = measure(Kernel.TRANSPORT, a, b, *masses)
            np.testing.assert_allclose(found, expected, atol=5e-7, rtol=0, err_msg=target)
