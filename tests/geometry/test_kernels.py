import numpy as np
import pytest
from scipy.spatial import ConvexHull
from shapes import SHAPES, cloud, narrowing, turned
from wcoreset.geometry import KernelBuilder, kernel

EPSILONS = {2: 0.001, 3: 0.02, 4: 0.05, 5: 0.15}


@pytest.mark.parametrize("dimension", EPSILONS)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_width_is_kept(shape, dimension):
    points, epsilon = cloud(shape, 10_000, dimension), EPSILONS[dimension]
    found = kernel(points, epsilon)
    assert np.array_equal(found.points, points[found.indices])
    assert narrowing(found.points, points) <= epsilon
    assert len(found.points) < 1000


@pytest.mark.parametrize("dimension", EPSILONS)
def test_thin_flat_and_far_off_sets(dimension):
    epsilon = EPSILONS[dimension]
    fat = np.round(cloud("ball", 5000, dimension) * 1024)  # so that moving it loses no digit
    squeeze = np.geomspace(1, 1e-8, dimension)
    images = [turned(fat * squeeze), fat * squeeze**4, fat + 1e14, fat * 1e-100]
    images += [turned(np.pad(fat, [(0, 0), (0, extra)])) for extra in range(1, 6 - dimension)]
    usual = len(kernel(fat, epsilon).indices)
    for image in images:  # an affine map keeps the ratio of any two widths
        chosen = kernel(image, epsilon).indices
        assert narrowing(fat[chosen], fat) <= epsilon + 1e-6
        assert len(chosen) < 1.5 * usual


def test_a_circle_takes_few_more_points_than_it_must():
    # No polygon with fewer corners in the circle has a least width of 2 (1 - epsilon).
    least = np.pi / 2 / np.arccos(1 - 0.001)
    assert least <= len(kernel(cloud("sphere", 100_000, 2), 0.001).points) <= 4 * least


@pytest.mark.parametrize("dimension", EPSILONS)
def test_the_least_epsilon_keeps_every_corner(dimension):
    points = cloud("normal", 500, dimension)
    assert set(kernel(points, 1e-6).indices) == set(ConvexHull(points).vertices)


def test_points_and_lines():
    assert kernel([[3, 4]] * 5, 0.1).indices.tolist() == [0]
    assert kernel([[2], [7], [-1], [3]], 0.1).indices.tolist() == [1, 2]
    assert kernel(np.outer([2, 7, -1, 3], [0.1, 0.7, 0.3]), 0.1).indices.tolist() == [1, 2]


@pytest.mark.parametrize("dimension", EPSILONS)
@pytest.mark.parametrize("shape", ["ball", "cube", "grid", "heavy"])
def test_relaxed_kernels_are_means(shape, dimension):
    points, epsilon = cloud(shape, 3000, dimension), EPSILONS[dimension]
    means = kernel(points, epsilon, relaxed=True).points
    assert narrowing(means, points) <= epsilon
    facets = ConvexHull(points).equations
    assert (means @ facets[:, :-1].T + facets[:, -1]).max() <= 1e-9
    if shape == "ball":
        assert not set(map(tuple, means)) <= set(map(tuple, points))


def test_threads_change_nothing():
    points = cloud("grid", 300_000, 3)
    points = points[np.linalg.norm(points - 33, axis=1) < 33]
    one, three = (kernel(points, 0.01, threads=threads).indices for threads in (1, 3))
    assert np.array_equal(one, three)


@pytest.mark.parametrize("shape", ["sphere", "spiral"])
def test_errors_do_not_add_up_over_a_stream(shape):
    points = cloud(shape, 4_000_000, 2)
    points = points[np.argsort(points[:, 0])] if shape == "sphere" else points
    builder = KernelBuilder(0.01)
    for piece in np.array_split(points, 40):
        builder.add(piece)
    found = builder.kernel().points
    outline = points[kernel(points, 1e-6).indices]
    assert narrowing(found, outline) <= 0.01 and len(found) <= 2 * len(kernel(points, 0.01).points)


@pytest.mark.parametrize(
    ("points", "epsilon", "message"),
    [
        ([[0, 0], [1, np.nan]], 0.1, "point 2 has the coordinate nan"),
        (np.zeros((3, 6)), 0.1, "kernels take 1 to 5"),
        (np.zeros((0, 2)), 0.1, r"shape \(n, d\)"),
        ([[0, 0]], 0, "epsilon must be from"),
        ([[0, 0]], np.nan, "epsilon must be from"),
    ],
)
def test_refusals(points, epsilon, message):
    with pytest.raises(ValueError, match=message):
        kernel(points, epsilon)
    with pytest.raises(ValueError, match=message):
        KernelBuilder(epsilon).add(points)
