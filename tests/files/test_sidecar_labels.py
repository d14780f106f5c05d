"""A sidecar file is copied with its own instance, and with no other."""

import os
import shutil
from pathlib import Path

import pytest
import wcoreset
from file_fixtures import (
    assert_files,
    build_all,
    format_tsp,
    read_tree,
    write_files,
    write_tsp_directory,
)
from support import refusal, run


def write_splits(train_sizes, test_sizes):
    """Paths in train/ and stars in test/, with equal names; annotations/ is for the paths."""
    for index, (train_size, test_size) in enumerate(zip(train_sizes, test_sizes, strict=True)):
        path = "".join(f"e {node} {node + 1}\n" for node in range(1, train_size))
        star = "".join(f"e 1 {node + 1}\n" for node in range(1, test_size))
        label = "".join(f"{node % 2}\n" for node in range(train_size))
        write_files(
            {
                f"data/train/g{index}.col": f"p edge {train_size} {train_size - 1}\n{path}",
                f"data/test/g{index}.col": f"p edge {test_size} {test_size - 1}\n{star}",
                f"data/annotations/g{index}_unweighted.result": label,
            }
        )


def read_labels(directory="out/coreset"):
    return {name: data for name, data in read_tree(directory).items() if name.endswith(".result")}


def test_shared_annotations_go_to_the_split_that_they_fit():
    write_splits([5, 7, 9], [6, 8, 10])
    assert "copied 3 sidecar files" in build_all("data/train")
    assert read_labels() == read_tree("data/annotations")
    assert "copied 0 sidecar files" in build_all("data/test", "--force")
    assert read_labels() == {}
    shutil.rmtree("data/train")
    assert "does not fit the 6 nodes" in build_all("data/test", "--force")
    assert read_labels() == {}
    arguments = ["data/test", "--size", 1, "--labels", "data/annotations", "-o", "other"]
    assert "does not fit" in refusal("build", *arguments)


@pytest.mark.parametrize("split", ["train", "test"])
def test_ambiguous_annotations_are_reported_and_not_guessed(split):
    write_splits([5, 7, 9], [5, 7, 9])
    messages = build_all(f"data/{split}")
    assert "skipped 3" in messages and "--labels" in messages and read_labels() == {}
    assert Path("out/skipped_labels.txt").read_text().count("could belong to") == 3
    build_all("data/train", "--labels", "data/annotations", "--force")
    assert read_labels() == read_tree("data/annotations")
    assert not Path("out/skipped_labels.txt").exists()


def test_label_of_two_different_instances_in_one_directory_is_not_guessed():
    files = {"a.tsp": format_tsp(0), "a.vrp": format_tsp(1), "a.sol": "x", "a.vrp.sol": "y"}
    write_files({f"in/{name}": text for name, text in files.items()})
    assert "could belong to" in build_all("in")
    assert sorted(os.listdir("out/coreset")) == ["a.tsp", "a.vrp", "a.vrp.sol"]


@pytest.mark.parametrize("name", ["t0.tsp.sol", "t0.tsp.opt.tour", "t0.SOL", "t0.tsp.result"])
def test_sidecar_names_are_found_by_every_command(name):
    write_tsp_directory("in", range(2))
    write_files({f"solved/{name}": "label"})
    assert "copied 1 sidecar file " in build_all("in", "--labels", "solved")
    for command in ("subset", "align"):
        messages = run(command, "out", "in", "--labels", "solved", "-o", command).stderr
        assert "copied 1 sidecar file " in messages
    directories = ["out/coreset", "subset", "align/aligned"]
    assert_files({f"{directory}/{name}": "label" for directory in directories})


@pytest.mark.parametrize("source", ["in", "in.npy"])
@pytest.mark.parametrize("command", ["build", "stream"])
def test_labels_option_that_matches_nothing_is_an_error(command, source):
    write_tsp_directory("in", range(2))
    write_files({"solved/other.sol": "label"})
    assert "--labels" in refusal(command, source, "--size", 1, "--labels", "solved", "-o", "out")
    assert not Path("out").exists()


def test_labels_of_a_later_stream_part_do_not_reach_earlier_instances():
    write_tsp_directory("first", [0, 1])
    write_tsp_directory("second", [2, 3])
    write_files({"first/t0.sol": "first", "solved/t0.sol": "second", "solved/t1.sol": "second"})
    run("stream", "first", "--size", 4, "-o", "out")
    run("stream", "second", "--resume", "--labels", "solved", "-o", "out")
    labels = {path.name: path.read_text() for path in Path("out/coreset").glob("*.sol")}
    assert labels == {"t0.sol": "first", "2_t0.sol": "second", "2_t1.sol": "second"}


def test_python_saves_the_labels_that_the_instances_had(monkeypatch):
    write_tsp_directory("in", range(2))
    write_files({"in/t0.sol": "early"})
    coreset = wcoreset.build("in", size=2)
    write_files({"in/t1.sol": "late"})
    coreset.save("out")
    assert_files({"out/coreset/t0.sol": "early", "out/coreset/t1.sol": "late"})
    loaded = wcoreset.load("out")
    builder = wcoreset.StreamBuilder(size=2)
    builder.add("in")

    write_tsp_directory("in", [8, 9])
    write_files({"in/t0.sol": "of another instance"})
    shutil.rmtree("out")
    for name, result in {"built": coreset, "loaded": loaded, "streamed": builder.coreset()}.items():
        result.save(name)
        assert_files({f"{name}/coreset/t0.sol": "early"})
    monkeypatch.chdir("in")
    coreset.save("moved")
    assert_files({"moved/coreset/t0.sol": "early"})


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: Path("out/coreset/t0.sol").unlink(),
        lambda: shutil.copy("out/coreset/t1.sol", "out/coreset/t0.sol"),
        lambda: write_files({"out/coreset/t9.tsp": format_tsp(9)}),
    ],
)
def test_verify_rejects_a_tampered_coreset_directory(tamper):
    write_tsp_directory("in", range(2))
    write_files({"in/t0.sol": "zero", "in/t1.sol": "one"})
    build_all("in")
    run("verify", "out", "in")
    tamper()
    assert "out/coreset/t" in run("verify", "out", "in", status=1).stderr
