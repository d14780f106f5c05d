"""An input that changes during a run is reported by name."""

import os
import signal
from pathlib import Path

import pytest
from file_fixtures import POINTS, build_all, write_tsp_directory
from support import run, start


def overwrite(path):
    path.write_bytes(path.read_bytes().replace(b"1", b"2"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (Path.unlink, "was deleted"),
        (overwrite, "changed"),
        (lambda path: os.truncate(path, 150), "changed"),
    ],
    ids=["deleted", "overwritten", "truncated"],
)
@pytest.mark.parametrize("source", ["large.txt", "large.npz", "files"])
def test_input_changed_during_selection_is_named(make_mock_environment, source, change, cause):
    if source == "files":
        write_tsp_directory(source, range(300))
    else:
        run("generate", "tsp", "--count", 300, "--points", 20, "-o", source)
    path = Path("files/t7.tsp" if source == "files" else source)
    arguments = ["build", source, "--size", 300, "--checkpoint-interval", 0, "-o", "out"]
    with start(*arguments, env=make_mock_environment(MOCK_STOP_AT="0")) as process:
        assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])  # at the first checkpoint
        change(path)
        process.send_signal(signal.SIGCONT)
        messages = process.communicate(timeout=60)[1]
    assert f"{path}: the input {cause} during the run" in messages
    assert process.returncode == 1 and not Path("out").exists()


def test_file_list_separates_a_long_name_from_its_description():
    rows = [f"{index},{x},{y}\n" for index, points in enumerate(POINTS) for x, y in points]
    Path("in.csv").write_text("instance,x,y\n" + "".join(rows))
    assert "out/coreset.points.csv  the chosen instances" in build_all("in.csv")
