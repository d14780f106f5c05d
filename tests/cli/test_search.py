"""The center that `align` finds, beside the closest of all centers."""

import numpy as np
import pytest
import wcoreset
from oracles import sample


def make_cvrp(random, count, customer_count):
    """Depots, layouts and route lengths vary, so the depot's position and mass do."""
    points = sample(random, "clustered", count, customer_count + 1) / 10
    points[::2] = random.random(points[::2].shape)
    points[::3, 0] = 0
    demands = random.integers(1, 10, (count, customer_count))
    route_counts = customer_count / random.uniform(3, 20, (count, 1))
    return points, np.hstack([route_counts, customer_count * demands / demands.sum(1)[:, None]])


def make_case(name, random):
    """Centers, their masses, queries and their masses."""
    if name == "masses":
        return *make_cvrp(random, 150, 20), *make_cvrp(random, 20, 31)
    if name == "unequal sizes":
        sets = [random.random((size, 2)) for size in random.integers(5, 25, 220)]
        return sets[:200], None, sets[200:], None
    if name == "unlike queries":
        strips = random.random((20, 30, 2)) * random.uniform(1, 10, (20, 1, 2))
        return sample(random, "clustered", 300, 30), None, strips, None
    if name == "near duplicates":
        sets = random.random((8, 2)) + random.normal(0, 0.003, (420, 8, 2))
        return sets[:400], None, sets[400:], None
    return random.random((40, 20, 3)), None, random.random((15, 20, 3)), None


@pytest.mark.parametrize(
    "case", ["masses", "unequal sizes", "unlike queries", "near duplicates", "3-D"]
)
@pytest.mark.parametrize("options", [{}, {"normalize": True}, {"metric": "wasserstein"}], ids=str)
def test_align_is_within_2_percent_of_an_exhaustive_search(case, options):
    centers, center_masses, queries, query_masses = make_case(case, np.random.default_rng(0))
    coreset = wcoreset.build(centers, size="100%", masses=center_masses, **options)
    distances = wcoreset.pairwise_distances(
        queries, centers, a_masses=query_masses, b_masses=center_masses, **options
    )
    ratios = coreset.align(queries, masses=query_masses).distances / distances.min(axis=1)
    assert ratios.mean() < 1.02 and ratios.max() < 1.1


def test_an_unrelated_center_with_equal_radial_moments_does_not_end_the_search():
    random = np.random.default_rng(1)
    query = random.random((40, 2)) - 0.5
    query = np.vstack([query, -query])
    # The same distances from the centroid, at other angles.
    angles = np.arctan2(query[:, 1], query[:, 0]) + np.tile(random.normal(0, 0.6, 40), 2)
    decoy = np.linalg.norm(query, axis=1)[:, None] * np.stack([np.cos(angles), np.sin(angles)], 1)
    near = query + random.normal(0, 0.06, query.shape)
    centers = np.array([decoy, near])
    assert wcoreset.distance(query, near) < wcoreset.distance(query, decoy)
    assert wcoreset.build(centers, size=2).align(query[None]).centers[0] == 1


@pytest.mark.parametrize("point_count", [4, 10, 100])
def test_build_finds_near_centers_among_scaled_copies(point_count):
    points = np.random.default_rng(2).random((point_count, 2))
    scales = np.linspace(1, 3, 5000)
    # The distance of two copies is the difference of their RMS radii, so the optimum is known.
    optimal_radius = np.sqrt(points.var(axis=0).sum()) * np.ptp(scales) / (2 * 100)
    radius = wcoreset.build(scales[:, None, None] * points, size=100).radius
    assert radius < 2.2 * optimal_radius
