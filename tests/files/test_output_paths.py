"""An output path works, or is rejected before the work starts."""

import ctypes
import os
import subprocess
import time
from pathlib import Path

import pytest
from file_fixtures import assert_files, write_files, write_tsp_directory
from support import refusal, run, start, summary, wait_for

COMMANDS = {
    "build": ["build", "in.txt", "--size", 2],
    "stream": ["stream", "in.txt", "--size", 2],
    "align": ["align", "result", "in.txt"],
    "subset": ["subset", "result", "in.txt"],
    "kernel": ["kernel", "in.txt"],
    "report": ["report", "result", "in.txt"],
    "generate": ["generate", "tsp", "--count", 2],
}
STREAM = ["stream", "--size", 2, "-o", "out", "--force"]
every_command = pytest.mark.parametrize("arguments", COMMANDS.values(), ids=COMMANDS)


@pytest.fixture
def result():
    run("build", "in.txt", "--size", 3, "-o", "result")


def drop_root_write_access():
    pr_capbset_drop, cap_dac_override = 24, 1
    ctypes.CDLL(None).prctl(pr_capbset_drop, cap_dac_override, 0, 0, 0)


@every_command
def test_dangling_symlink_is_followed(result, arguments):
    Path("link").symlink_to("scratch/target")
    Path("parent").symlink_to("missing")
    run(*arguments, "-o", "link")
    run(*arguments, "-o", "parent/output")
    assert Path("link").is_symlink() and Path("scratch/target").exists()
    assert Path("missing/output").exists()


@every_command
def test_unusable_path_is_rejected_before_the_input_is_read(result, arguments):
    Path("in.txt").write_text(Path("in.txt").read_text() + "1 2 oops\n")
    Path("loop").symlink_to("loop")
    Path("read-only").mkdir(mode=0o555)
    before = sorted(os.listdir())
    for output, cause in [
        ("in.npy/output", "not a directory"),
        ("loop", "symbolic links"),
        ("new/" + "x" * 256, "too long"),
        ("read-only/new/output", "permission denied"),
    ]:
        assert cause in refusal(*arguments, "-o", output, preexec_fn=drop_root_write_access).lower()
    assert sorted(os.listdir()) == before


def test_longest_file_name_works():
    name = "x" * 251 + ".npz"
    run("generate", "tsp", "--count", 2, "-o", name)
    assert Path(name).read_bytes().startswith(b"PK")


def test_wrong_kind_of_target_is_rejected(result):
    Path("empty").mkdir()
    os.mkfifo("pipe.npy")
    assert "a directory of that name" in refusal(*COMMANDS["kernel"], "-o", "empty", "--force")
    assert "pipe" in refusal(*COMMANDS["generate"], "-o", "pipe.npy")
    assert "pipe" in refusal("subset", "result", "in.npy", "-o", "-")
    write_tsp_directory("files", range(12))
    assert "a file of that name" in refusal("subset", "result", "files", "-o", "in.npy", "--force")
    assert "pipe" in refusal("subset", "result", "files", "-o", "-")


def test_resume_and_user_files_need_no_hard_links(make_mock_environment):
    environment = make_mock_environment(MOCK_LIMITED="1")
    write_tsp_directory("first", range(3))
    write_files({"first/t0.sol": "label"})
    run("stream", "first", "--size", 6, "-o", "out", env=environment)
    write_files({"out/notes/a.txt": "notes"})
    write_tsp_directory("second", range(3, 6))
    run("stream", "second", "--resume", "-o", "out", env=environment)
    assert_files({"out/notes/a.txt": "notes", "out/coreset/t0.sol": "label"})
    run("verify", "out", "first", "second")


def test_lock_without_flock_excludes_a_live_run_but_not_a_crashed_one(make_mock_environment):
    environment = make_mock_environment(MOCK_LIMITED="1")
    lock = Path("out.checkpoint/wcoreset.lock")
    with start(*STREAM, "-", stdin=subprocess.PIPE, env=environment) as first:
        try:
            wait_for(lambda: lock.exists() and lock.stat().st_size > 0)
            assert "another run" in refusal(*STREAM, "in.txt", env=environment)
            assert "another run" in refusal(*STREAM, "in.txt")
        finally:
            first.kill()
    run(*STREAM, "in.txt", env=environment)
    assert summary("out")["count"] == 12 and not lock.parent.exists()


def test_lock_of_another_host_expires_without_its_heartbeat(make_mock_environment):
    environment = make_mock_environment(MOCK_LIMITED="1")
    lock = "out.checkpoint/wcoreset.lock"
    write_files({lock: "wcoreset-lock heartbeat other-host 1 1 1\n"})
    assert "another host" in refusal(*STREAM, "in.txt", env=environment)
    os.utime(lock, (time.time() - 61,) * 2)
    run(*STREAM, "in.txt", env=environment)


def test_one_of_simultaneous_runs_gets_the_lock_without_flock(make_mock_environment):
    environment = make_mock_environment(MOCK_LIMITED="1")
    processes = [start(*STREAM, "-", stdin=subprocess.PIPE, env=environment) for _ in range(5)]
    try:
        wait_for(lambda: sum(process.poll() == 2 for process in processes) >= 4)
    finally:
        for process in processes:
            process.communicate(Path("in.txt").read_text(), timeout=60)
    assert sorted(process.returncode for process in processes) == [0, 2, 2, 2, 2]
