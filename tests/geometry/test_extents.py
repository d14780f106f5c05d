import itertools

import cvxpy
import numpy as np
import pytest
from scipy.spatial import ConvexHull, Delaunay
from scipy.spatial.distance import cdist
from shapes import cloud, turned
from wcoreset.geometry import enclose

EPSILON = 0.002


def exact_ball(points):
    center, radius = cvxpy.Variable((1, points.shape[1])), cvxpy.Variable()
    inside = cvxpy.norm(points - np.ones((len(points), 1)) @ center, axis=1) <= radius
    return cvxpy.Problem(cvxpy.Minimize(radius), [inside]).solve(cvxpy.CLARABEL)


def exact_ellipsoid(points):
    """The geometric mean of the semi-axes."""
    d = points.shape[1]
    to_ball, shift = cvxpy.Variable((d, d), PSD=True), cvxpy.Variable((1, d))
    inside = cvxpy.norm(points @ to_ball + np.ones((len(points), 1)) @ shift, axis=1) <= 1
    problem = cvxpy.Problem(cvxpy.Maximize(cvxpy.log_det(to_ball)), [inside])
    return np.exp(-problem.solve(cvxpy.CLARABEL) / d)


def exact_annulus(points):
    """The centre is where faces of the nearest and the farthest Voronoi diagram meet in a point."""
    d = points.shape[1]
    faces = [
        [
            {face for cell in cells for face in itertools.combinations(sorted(cell), size)}
            for size in range(1, d + 2)
        ]
        for cells in (Delaunay(points, furthest_site=far).simplices for far in (False, True))
    ]
    ties = [
        [(face[0], other) for face in pair for other in face[1:]]
        for k in range(d + 1)
        for pair in itertools.product(
            faces[0][k] if k else [()], faces[1][d - k] if k < d else [()]
        )
    ]
    one, other = np.moveaxis(points[np.array(ties)], 2, 0)
    sides = (one**2 - other**2).sum(axis=2, keepdims=True) / 2
    solvable = np.abs(np.linalg.det(one - other)) > 1e-12
    centers = np.linalg.solve((one - other)[solvable], sides[solvable])[..., 0]
    return np.ptp(cdist(centers, points), axis=1).min()


def check(extent, exact, allowed):
    assert extent.lower_bound <= exact * (1 + 1e-6) and exact <= extent.size * (1 + 1e-6)
    assert extent.size <= extent.lower_bound * (1 + allowed)


@pytest.mark.parametrize("dimension", [2, 3, 5])
@pytest.mark.parametrize("shape", ["normal", "cube", "sphere", "simplex"])
def test_ball_and_ellipsoid(shape, dimension):
    points = cloud(shape, 300, dimension) * np.linspace(1, 3, dimension)
    corners = points[ConvexHull(points).vertices]
    ball, ellipsoid = (enclose(points, figure, EPSILON) for figure in ("ball", "ellipsoid"))
    check(ball, exact_ball(corners), 2.2 * EPSILON)
    check(ellipsoid, exact_ellipsoid(corners), 2.2 * EPSILON)
    assert np.linalg.norm(points - ball.center, axis=1).max() <= ball.radii[0]
    local = (points - ellipsoid.center) @ ellipsoid.axes.T / ellipsoid.radii
    assert np.linalg.norm(local, axis=1).max() <= 1


@pytest.mark.parametrize(("dimension", "count"), [(2, 300), (3, 40)])
@pytest.mark.parametrize("shape", ["ring", "arc", "normal", "cube"])
def test_annulus(shape, dimension, count):
    points = cloud("sphere" if shape in ("ring", "arc") else shape, 3 * count, dimension)
    if shape in ("ring", "arc"):
        points *= np.random.default_rng(1).uniform(1, 1.02, (len(points), 1))
    points = points[np.argsort(points[:, 0])[:count]] if shape == "arc" else points[:count]
    annulus = enclose(points, "annulus", EPSILON)
    check(annulus, exact_annulus(points), 3 * EPSILON)
    radii = np.linalg.norm(points - annulus.center, axis=1)
    assert annulus.radii[0] <= radii.min() and radii.max() <= annulus.radii[1]


def test_thin_flat_and_far_off_ellipsoids():
    circle = cloud("sphere", 2000, 2)
    for radii in ([5, 1e-7], [5, 2, 0], [5, 2, 0, 0]):
        points = turned(np.pad(circle, [(0, 0), (0, len(radii) - 2)]) * radii)
        assert np.allclose(enclose(points, "ellipsoid", 1e-5).radii, radii, rtol=1e-2, atol=0)
    far = enclose(circle * [5, 2] + 1e9, "ellipsoid", 1e-5)
    assert np.allclose(far.radii, [5, 2], rtol=1e-2) and np.allclose(far.center - 1e9, 0, atol=0.02)


def test_degenerate_sets():
    for figure in ("ball", "ellipsoid", "annulus"):
        assert enclose([[3, 4]] * 3, figure).size < 1e-100
    line = np.outer([0, 1, 2, 5], [3, 4])
    assert np.allclose(enclose(line, "ellipsoid").radii, [12.5, 0])
    assert enclose(line, "annulus").size < 1e-5  # its centre is very far away
    circle = enclose(cloud("sphere", 50, 2) * 2 + 7, "annulus")
    assert np.allclose([*circle.center, *circle.radii], [7, 7, 2, 2])


def test_refusals():
    with pytest.raises(ValueError, match="an annulus takes 1 to 4"):
        enclose(np.eye(5), "annulus")
    with pytest.raises(ValueError, match="no figure 'cube'"):
        enclose(np.eye(3), "cube")
