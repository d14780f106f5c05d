"""Signals that arrive within a long solve. Uncancelled, each run here would take minutes."""

import signal
import time
from pathlib import Path

import numpy as np
import pytest
from runs import WORK, finish, rank_ids, send
from support import run, start, wait_for

STOP_TIMEOUT_SECONDS = 10  # far above the latency, for a loaded machine
RESULT_FILES = ["assignments.csv", "coreset.csv", "coreset.npy", "tree.wct"]


def save_instances(*shape):
    np.save("large.npy", np.random.default_rng(0).random(shape))


def make_arguments(*options, output="out"):
    return ["build", "large.npy", "--size", 12, "-o", output, "--threads", 2, *options]


def read_result(directory):
    return {name: Path(directory, name).read_bytes() for name in RESULT_FILES}


def signal_last_rank(process, delay_seconds, number=signal.SIGUSR1):
    wait_for(lambda: (WORK / "wcoreset.lock").exists() or process.poll() is not None)
    time.sleep(delay_seconds)
    send(number, rank_ids()[-1:])
    return process.communicate(timeout=STOP_TIMEOUT_SECONDS)[1]


@pytest.mark.parametrize(
    ("method", "dimension", "ranks"), [("farthest", 2, None), ("uniform", 3, 3)]
)
def test_signal_within_a_step_saves_a_checkpoint(method, dimension, ranks):
    save_instances(150, 10_000, dimension)
    process = start(*make_arguments("--method", method), ranks=ranks)
    messages = signal_last_rank(process, 1.5, signal.SIGTERM)
    assert process.returncode == 75, messages
    assert "stopped with a checkpoint" in messages
    assert len(list(WORK.glob("1-rank*.wck"))) == (ranks or 1)


@pytest.mark.parametrize("ranks", [None, 2])
def test_paper_method_reports_that_nothing_was_saved(ranks):
    save_instances(60, 10_000, 2)
    process = start(*make_arguments("--method", "paper"), ranks=ranks)
    messages = signal_last_rank(process, 0.5)
    assert process.returncode == 1, messages
    assert messages.count("nothing was saved") == 1
    assert not WORK.exists()


def test_signal_while_reading_reports_that_no_checkpoint_was_saved():
    save_instances(200, 10_000, 2)
    process = start(*make_arguments("--sketch", 9000, "--quiet"), ranks=2)
    messages = signal_last_rank(process, 0)
    assert process.returncode == 75, messages
    assert messages.count("stopped while reading") == 1
    assert not WORK.exists()


@pytest.mark.parametrize(
    ("method", "ranks", "count"), [("uniform", None, 150), ("farthest", 3, 24)]
)
def test_repeated_interruptions_reach_the_uninterrupted_result(method, ranks, count):
    # Steps outlast the runs, so only the solve cache carries progress from one to the next.
    save_instances(count, 1900, 2)
    options = ["--method", method]
    run(*make_arguments(*options, output="reference"), ranks=ranks)
    stop_count = 0
    while not Path("out").exists():
        assert stop_count < 60, "the interrupted runs make no progress"
        process = start(*make_arguments(*options), ranks=ranks)
        messages = signal_last_rank(process, 0.1)
        assert process.returncode in (0, 75), messages
        stop_count += process.returncode == 75
    assert stop_count >= 1
    assert read_result("out") == read_result("reference")
    assert not WORK.exists()


def test_only_solve_caches_are_removed_from_the_work_directory():
    save_instances(20, 30, 2)
    WORK.mkdir()
    (WORK / "solves-rank0.wcs").write_text("a user's file")
    finish(start(*make_arguments()))
    assert (WORK / "solves-rank0.wcs").read_text() == "a user's file"
