import os
import subprocess
from pathlib import Path

import pytest
from file_fixtures import write_point_inputs


@pytest.fixture(autouse=True)
def point_inputs(scratch):
    write_point_inputs()


@pytest.fixture(scope="session")
def mock_library(tmp_path_factory):
    library = tmp_path_factory.mktemp("mock") / "file_system_mock.so"
    source = Path(__file__).with_name("file_system_mock.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    return library


@pytest.fixture
def make_mock_environment(mock_library):
    """Returns a function that gives the environment with file_system_mock.c preloaded."""
    sanitizer_options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    preload = {"LD_PRELOAD": str(mock_library), "ASAN_OPTIONS": sanitizer_options}
    return lambda **settings: os.environ | preload | settings
