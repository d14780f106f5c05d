"""Fixtures for the tests that run the program as users do."""

import os

import pytest
from support import SHARED

os.environ.pop("LD_PRELOAD", None)  # scripts/sanitize sets it for this process alone


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test works in its own folder, with Open MPI kept to this machine."""
    monkeypatch.chdir(tmp_path)
    settings = {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_plm": "isolated",
        "OMPI_MCA_pml": "ob1",
        "OMPI_MCA_btl": "self,vader",
        "OMPI_MCA_oob_tcp_if_include": "lo",
        "OMPI_MCA_mpi_yield_when_idle": "1",
        "OMPI_MCA_orte_tmpdir_base": os.fspath(tmp_path.parent / f"mpi-{tmp_path.name}"),
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    return tmp_path


@pytest.fixture
def shared_data():
    """The folder of public sample files, which is not part of the repository."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the public sample files are not beside the repository")
    return SHARED / "data"
