"""Instances whose points coincide, against POT and against the same measure given by its sites."""

import numpy as np
import ot
import pytest
import wcoreset


def sample_points(random, count, dimension, site_count, repeated_fraction=1.0):
    points = random.random((count, dimension))
    repeated_count = int(count * repeated_fraction)
    sites = random.random((site_count, dimension))
    points[:repeated_count] = sites[random.integers(site_count, size=repeated_count)]
    return random.permutation(points)


@pytest.mark.parametrize("has_masses", [False, True])
@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("y_count", [240, 171])
@pytest.mark.parametrize(
    ("site_count", "x_fraction", "y_fraction"),
    [(1, 1, 1), (3, 1, 1), (3, 1, 0), (3, 0, 1), (40, 1, 1), (2, 0.6, 0.6), (1, 0.4, 0)],
)
def test_wasserstein_bounds_match_pot(
    site_count, x_fraction, y_fraction, y_count, dimension, has_masses
):
    random = np.random.default_rng(site_count)
    x = sample_points(random, 240, dimension, site_count, x_fraction)
    y = sample_points(random, y_count, dimension, site_count, y_fraction)
    x_masses, y_masses = (random.random(len(p)) if has_masses else np.ones(len(p)) for p in (x, y))
    expected = ot.emd2(x_masses / x_masses.sum(), y_masses / y_masses.sum(), ot.dist(x, y)) ** 0.5
    bounds = wcoreset.distance_bounds(
        x, y, x_masses=x_masses, y_masses=y_masses, metric="wasserstein"
    )
    assert bounds == pytest.approx((expected, expected), rel=1e-9)


@pytest.mark.parametrize("y_site_count", [3, 50])
def test_rwd_equals_that_of_the_weighted_sites(y_site_count):
    random = np.random.default_rng(1)
    x, y = (sample_points(random, 6000, 2, count) for count in (4, y_site_count))
    (x_sites, x_counts), (y_sites, y_counts) = (
        np.unique(points, axis=0, return_counts=True) for points in (x, y)
    )
    expected = wcoreset.distance(x_sites, y_sites, x_masses=x_counts, y_masses=y_counts)
    assert wcoreset.distance_bounds(x, y) == pytest.approx((expected, expected), rel=1e-7)


def test_permuted_and_reflected_copy_is_at_distance_zero():
    random = np.random.default_rng(2)
    x = sample_points(random, 900, 2, 7)
    assert wcoreset.distance(x, random.permutation(x)[:, ::-1] + 3) < 1e-12
