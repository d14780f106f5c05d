"""wcoreset removes and overwrites only files that it wrote."""

import itertools
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from file_fixtures import (
    assert_files,
    build_all,
    format_tsp,
    read_tree,
    write_files,
    write_tsp_directory,
)
from support import ROOT, command, refusal, run, summary

BUILD = ["build", "in.npy", "--size", 3, "-o", "out"]
STREAM = ["stream", "in.txt", "--size", 3, "-o", "out"]


@pytest.mark.parametrize(
    "arguments", [[*BUILD, "--checkpoint-interval", 0, "--restart"], [*STREAM, "--resume"]]
)
def test_user_files_in_the_checkpoint_directory_survive(arguments):
    names = ["kept/a", "staged/a", "replaced/a", "lock", "ledger", "a.wck", "1-rank0.wck"]
    files = {f"out.checkpoint/{name}": name for name in names}
    write_files(files)
    run(*arguments)
    Path("in.txt").write_text("0 0 1 0 0 2\n")  # --resume takes only new records
    run(*arguments, "--force")
    assert read_tree("out.checkpoint") == {name: name.encode() for name in names}


@pytest.mark.parametrize(
    "name", ["summary.json", "tree.wct", "coreset.csv", "coreset/notes.txt", "coreset"]
)
def test_colliding_directory_that_is_no_result_is_rejected_unchanged(name):
    write_tsp_directory("in", range(3))
    write_files({f"out/{name}": "user data"})
    before = read_tree()
    assert "did not write" in refusal("build", "in", "--size", 2, "-o", "out", "--force")
    assert read_tree() == before and not Path("out.checkpoint").exists()


def test_directory_without_collisions_receives_the_result():
    files = {"out/coreset.pdf": "figure", "out/logs/run.txt": "log"}
    write_files(files)
    Path("out/empty").mkdir(mode=0o700)
    Path("out/link").symlink_to("nowhere")
    for _ in range(2):
        run(*BUILD, "--force")
    assert_files(files)
    assert Path("out/empty").stat().st_mode & 0o777 == 0o700
    assert os.readlink("out/link") == "nowhere"


def test_outputs_of_build_and_align_do_not_replace_each_other():
    run(*BUILD)
    run("align", "out", "in.npy", "-o", "aligned")
    before = read_tree()
    assert "output of build" in refusal("align", "out", "in.npy", "-o", "out", "--force")
    assert "output of align" in refusal(*BUILD[:-1], "aligned", "--force")
    assert read_tree() == before


def test_user_file_with_the_name_of_a_new_output_file_is_rejected_before_the_work():
    run(*BUILD)
    write_files({"out/coreset.txt": "user data", "bad.txt": Path("in.txt").read_text() + "oops\n"})
    before = read_tree()
    assert "out/coreset.txt" in refusal("build", "bad.txt", "--size", 2, "-o", "out", "--force")
    assert read_tree() == before


def test_output_file_that_the_user_modified_is_displaced():
    run(*BUILD)
    write_files({"out/coreset.npy": "labeled in place"})
    assert "out/displaced-1" in run(*BUILD, "--force").stderr
    assert_files({"out/displaced-1/coreset.npy": "labeled in place"})
    run("verify", "out", "in.npy")


def test_user_labels_stay_with_their_own_instance_only():
    write_tsp_directory("first", [0, 1, 2])
    write_tsp_directory("second", [0, 9])
    build_all("first")
    write_files({f"out/coreset/{name}": name for name in ["t0.sol", "t1.sol", "t2.sol", "a.txt"]})
    build_all("second", "--force")
    assert_files({f"out/coreset/{name}": name for name in ["t0.sol", "t2.sol", "a.txt"]})
    assert_files({"out/displaced-1/coreset/t1.sol": "t1.sol"})
    assert not Path("out/coreset/t1.sol").exists() and not Path("out/coreset/t2.tsp").exists()
    run("verify", "out", "second")
    run(*BUILD, "--force")
    assert sorted(os.listdir("out/coreset")) == ["a.txt", "t0.sol", "t2.sol"]


def test_user_labels_survive_stream_snapshots():
    write_tsp_directory("first", [0, 1])
    write_tsp_directory("second", [2, 3])
    run("stream", "first", "--size", 4, "-o", "out")
    files = {"out/coreset/t0.sol": "solver", "out/coreset/notes.txt": "notes"}
    write_files(files)
    run("stream", "second", "--resume", "--snapshot-interval", 0, "-o", "out")
    assert_files(files)
    assert_files({"out/coreset/t0.tsp": format_tsp(0), "out/coreset/2_t0.tsp": format_tsp(2)})
    run("verify", "out", "first", "second")
    run(*BUILD, "--force")
    assert_files(files)


def test_user_label_that_equals_a_copied_label_is_never_removed():
    write_tsp_directory("in", [0, 1])
    build_all("in")
    write_files({"out/coreset/t0.sol": "solver", "in/t0.sol": "solver", "in/t1.sol": "copied"})
    build_all("in", "--force")
    assert_files({"out/coreset/t1.sol": "copied"})
    run(*BUILD, "--force")
    assert read_tree("out/coreset") == {"t0.sol": b"solver"}


def test_version1_result_is_replaced():
    shutil.copytree(ROOT / "tests/fixtures/version1/result", "out")
    write_files({"out/coreset.sol": "user data"})
    run(*BUILD, "--force")
    assert {path.name for path in Path("out").glob("coreset*")} == {
        "coreset.csv",
        "coreset.npy",
        "coreset.sol",
    }
    assert not list(Path("out").glob("displaced*"))


@pytest.mark.parametrize("has_manifest", [True, False])
def test_align_leaves_no_stale_file(has_manifest):
    write_tsp_directory("three", range(3))
    write_tsp_directory("two", range(2))
    run(*BUILD)
    write_files({"aligned/notes.txt": "notes"})
    for source, expected in [
        ("in.npy", ["aligned.npy"]),
        ("in.txt", ["aligned.txt"]),
        ("three", [f"aligned/t{index}.tsp" for index in range(3)]),
        ("two", [f"aligned/t{index}.tsp" for index in range(2)]),
        ("in.npy", ["aligned.npy"]),
    ]:
        run("align", "out", source, "--normalize", "-o", "aligned", "--force")
        assert set(read_tree("aligned")) == {
            ".aligned.manifest",
            "alignment.csv",
            "notes.txt",
            *expected,
        }
        if not has_manifest:
            Path("aligned/.aligned.manifest").unlink()
    assert not Path("aligned/aligned").exists()


@pytest.mark.parametrize("age_seconds", [-1, 1], ids=["newer", "older"])
def test_align_without_a_manifest_keeps_a_user_file_among_its_instances(age_seconds):
    write_tsp_directory("in", range(3))
    build_all("in")
    run("align", "out", "in", "-o", "aligned")
    Path("aligned/.aligned.manifest").unlink()
    files = {"aligned/aligned/own.tsp": format_tsp(9)}
    write_files(files)
    modification_time = Path("aligned/alignment.csv").stat().st_mtime - age_seconds
    os.utime(*files, (modification_time, modification_time))
    run("align", "out", "in", "-o", "aligned", "--force")
    assert_files(files)
    assert len(os.listdir("aligned/aligned")) == 4


@pytest.mark.parametrize("limits", [{}, {"MOCK_LIMITED": "1"}], ids=["posix", "limited"])
def test_crash_at_every_step_of_a_replacement_loses_nothing(make_mock_environment, limits):
    write_tsp_directory("first", [0, 1])
    write_tsp_directory("second", [0, 9, 8])
    build_all("first", output="template")
    write_files({f"template/{name}": name for name in ["a/b", "coreset/t0.sol", "coreset/t1.sol"]})
    arguments = ["build", "second", "--size", 3, "-o", "out", "--force", "--threads", 1]
    for crash_index in itertools.count():
        shutil.rmtree("out", ignore_errors=True)
        shutil.copytree("template", "out")
        environment = make_mock_environment(MOCK_CRASH_AT=str(crash_index), **limits)
        status = subprocess.run(
            command(*arguments), env=environment, capture_output=True
        ).returncode
        if not limits:
            assert_files({"out/a/b": "a/b", "out/coreset/t0.sol": "coreset/t0.sol"})
        run(*arguments, env=make_mock_environment(**limits))
        assert_files({"out/a/b": "a/b", "out/coreset/t0.sol": "coreset/t0.sol"})
        displaced = [path for path in Path("out").glob("displaced-*/**/*") if path.is_file()]
        assert [path.read_text() for path in displaced] == ["coreset/t1.sol"]
        assert summary("out")["size"] == 3 and not Path("out.checkpoint").exists()
        if status == 0:
            break
    assert crash_index >= 10


def test_temporary_file_of_a_crashed_run_is_removed(make_mock_environment):
    arguments = ["generate", "tsp", "--count", 2, "-o", "new/a.txt"]
    run(*arguments, env=make_mock_environment(MOCK_CRASH_AT="0"), status=-9)
    assert len(os.listdir("new")) == 1
    run(*arguments)
    assert os.listdir("new") == ["a.txt"]
