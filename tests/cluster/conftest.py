"""Fixtures for the tests that signal, kill and distribute runs."""

import contextlib
import os

import pytest
from runs import generate, kill_all_in


@pytest.fixture(autouse=True)
def input_and_no_leftovers(scratch, monkeypatch):
    """Provides the input, and leaves no process or shared memory behind."""
    monkeypatch.setenv("OMPI_MCA_btl_vader_backing_directory", os.fspath(scratch))
    # After a rank's failure, mpirun would otherwise wait a second before it ends the others.
    monkeypatch.setenv("OMPI_MCA_odls_base_sigkill_timeout", "0")
    generate()
    yield
    kill_all_in(scratch)


@pytest.fixture
def cleanup():
    with contextlib.ExitStack() as stack:
        yield stack
