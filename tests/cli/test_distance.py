import resource
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from oracles import by_pot, by_scipy, moved, reference_rwd, rwd_by_sweep, sample
from support import as_lines, distances, refusal, run


def save_pairs(a, b):
    np.save("a.npy", a)
    np.save("b.npy", b)
    return "a.npy", "b.npy"


@pytest.mark.parametrize("kind", ["uniform", "gaussian", "clustered"])
def test_default_is_the_reference_optimum(kind):
    oracle = reference_rwd()
    a, b = np.split(sample(np.random.default_rng(0), kind, 16, 60), 2)
    found, lower = distances(*save_pairs(a, b))
    np.testing.assert_allclose(found, list(map(oracle, a, b)), atol=1e-7, rtol=0)
    np.testing.assert_allclose(lower, found, atol=1e-7, rtol=0)


def test_unequal_sizes_lie_within_a_sweep_of_pot():
    random = np.random.default_rng(1)
    a, b = sample(random, "uniform", 2, 13), sample(random, "clustered", 2, 30)
    for x, y, found, lower in zip(a, b, *distances(*save_pairs(a, b)), strict=True):
        least, most = rwd_by_sweep(x, y, by_pot)
        assert least <= lower <= found <= most + 1e-9
        assert found - lower < 1e-6


@pytest.mark.parametrize("kind", ["uniform", "gaussian", "clustered"])
def test_fast_averages_within_three_percent(kind):
    files = save_pairs(*np.split(sample(np.random.default_rng(2), kind, 800, 100), 2))
    exact, _ = distances(*files)
    fast, lower = distances(*files, "--fast")
    assert np.all(lower <= exact) and np.all(exact <= fast)
    assert np.mean(fast / exact) < 1.03


def test_wasserstein_allows_no_motion():
    a, b = np.random.default_rng(3).normal(size=(2, 5, 30, 4))
    found, lower = distances(*save_pairs(a, b + 1), "--metric", "wasserstein")
    np.testing.assert_allclose([found, lower], [list(map(by_scipy, a, b + 1))] * 2, rtol=1e-9)


def test_in_space_it_says_that_it_is_a_bound():
    files = save_pairs(*np.random.default_rng(4).normal(size=(2, 3, 25, 3)))
    assert "upper bound" in run("distance", *files).stderr
    found, lower = distances(*files)
    assert np.all((lower > 0) & (lower < found))


def test_all_pairs_come_row_by_row():
    random = np.random.default_rng(5)
    a = sample(random, "uniform", 3, 20)
    files = save_pairs(a, [moved(random, a[2]), moved(random, a[0])])
    assert "--all-pairs" in refusal("distance", *files)
    found, _ = distances(*files, "--all-pairs")
    assert (found < 1e-9).tolist() == [False, True, False, False, True, False]


def test_normalize_scales_all_axes_alike():
    random = np.random.default_rng(6)
    points = random.random((30, 2))
    Path("a.txt").write_text(as_lines([points, points]))
    Path("b.txt").write_text(as_lines([moved(random, 700 * points), points * [1, 3]]))
    (same_shape, stretched), _ = distances("a.txt", "b.txt", "--normalize")
    assert same_shape < 1e-9 and stretched > 0.05


def test_sketch_errors_widen_both_bounds():
    files = save_pairs(*np.split(sample(np.random.default_rng(7), "clustered", 6, 200), 2))
    exact, _ = distances(*files)
    upper, lower = distances(*files, "--sketch", 40)
    assert np.all((lower < exact) & (exact < upper) & (upper - lower < 1.5))


def test_memory_stays_below_one_cost_matrix():
    size = 6000
    files = save_pairs(*np.random.default_rng(8).random((2, 1, size, 2)))
    limit = partial(resource.setrlimit, resource.RLIMIT_DATA, (2 * size**2, 2 * size**2))
    table = run("distance", *files, "--fast", "--threads", 1, preexec_fn=limit).stdout
    assert 0 < float(table.splitlines()[1].split(",")[2]) < 0.03


@pytest.mark.parametrize("options", [(), ("--all-pairs",), ("--all-pairs", "--fast")])
def test_ranks_print_what_one_process_does(options):
    files = save_pairs(*np.random.default_rng(9).random((2, 35, 8, 2)))
    assert (
        run("distance", *files, *options, ranks=3).stdout
        == run("distance", *files, *options).stdout
    )


def test_ranks_agree_on_a_bad_instance():
    a, b = np.random.default_rng(10).random((2, 5, 8, 2))
    b[4, 0, 0] = np.nan
    assert "b.npy[4]" in refusal("distance", *save_pairs(a, b), ranks=3)
