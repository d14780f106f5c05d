"""Streams of drifting data, in one pass and in many resumed ones."""

import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import wcoreset
from oracles import rwd_by_sweep
from scipy.stats import ortho_group
from support import (
    as_lines,
    assignments,
    chosen,
    command,
    refusal,
    run,
    start,
    summary,
    wait_for,
)


def make_growing(random, count, point_count=6, dimension=2):
    scales = np.linspace(1, 10, count)[:, None, None]
    return random.random((count, point_count, dimension)) * scales


def make_scale_jumps(random, count, point_count=6, dimension=2):
    scales = 2.0 ** (4 * np.arange(count) // count)[:, None, None]
    return random.random((count, point_count, dimension)) * scales


def make_families(random, count, point_count=12, dimension=2):
    shape = (count // 4, point_count, dimension)
    directions = random.normal(size=shape)
    spheres = directions / np.linalg.norm(directions, axis=2, keepdims=True) / 2
    strips = random.random(shape) * np.geomspace(1.5, 0.1, dimension)
    return np.concatenate([random.random(shape), random.normal(0, 0.3, shape), spheres, strips])


def make_cities(random, count, point_count=12, dimension=2):
    """Twenty maps in turn; an instance is a sample of one map's sites."""
    parts = []
    for _ in range(20):
        districts = random.random((random.integers(2, 7), dimension))
        sites = random.choice(districts, 200) + random.normal(0, 0.05, (200, dimension))
        parts.append(random.choice(sites, (count // 20, point_count)))
    return np.concatenate(parts)


def make_deformation(random, count, point_count=12, dimension=3):
    """One point set that deforms steadily, in a new orientation each time."""
    origin, velocity = random.random((2, point_count, dimension))
    times = np.linspace(0, 0.6, count)[:, None, None]
    return (origin + times * velocity) @ ortho_group.rvs(dimension, count, random_state=random)


def stream_parts(parts, size, rank_counts=None, first_command="stream"):
    names = [f"part{number:02}.npy" for number in range(len(parts))]
    for number, (name, part) in enumerate(zip(names, parts, strict=True)):
        np.save(name, part)
        arguments = ("stream", name, "--resume") if number else (first_command, name)
        run(*arguments, "--size", size, "-o", "out", ranks=rank_counts and rank_counts[number])
    return names


@pytest.mark.parametrize("seed", range(10))
def test_any_drift_blocks_size_ranks_and_resume_points_verify(seed):
    random = np.random.default_rng(seed)
    make = [make_growing, make_scale_jumps, make_families, make_cities, make_deformation][seed % 5]
    dimension = int(random.choice([2, 3, 5] if make is make_deformation else [2, 2, 3]))
    instances = make(random, 20 * int(random.integers(600, 1300)), 6, dimension)
    instances = instances[:: random.choice([1, 1, -1])]
    # A part that is shorter than 8,192 instances is one block.
    parts = np.split(instances, np.unique(random.integers(1, len(instances), random.integers(6))))
    size = int(random.choice([1, 3, 10, 100, 700]))
    rank_counts = [random.choice([None, None, 2, 3]) for _ in parts]
    run("verify", "out", *stream_parts(parts, size, rank_counts))
    assert summary("out")["count"] == len(instances) and summary("out")["size"] == size
    if dimension == 2:
        for index, center, distance in assignments("out")[::4000]:
            assert rwd_by_sweep(instances[index], instances[center])[0] <= distance + 1e-9


@pytest.mark.parametrize("make", [make_growing, make_scale_jumps, make_families, make_cities])
def test_one_pass_and_twenty_resumed_ones_are_within_15_percent_of_build(make):
    instances = make(np.random.default_rng(1), 20000)
    limit = 1.15 * wcoreset.build(instances, size=200).radius
    builder = wcoreset.StreamBuilder(size=200)
    builder.add(instances)
    builder.coreset().save("one_pass")
    names = stream_parts(np.split(instances, 20), 200)
    for result in "one_pass", "out":
        assert summary(result)["radius"] <= limit
        run("verify", result, *names)


@pytest.mark.parametrize("ranks", [None, 2])
def test_resuming_a_build_rereads_its_input_to_make_room(ranks):
    parts = np.split(make_cities(np.random.default_rng(2), 6000), 3)
    names = stream_parts(parts, 150, [ranks] * 3, first_command="build")
    run("verify", "out", *names)
    assert summary("out")["radius"] <= 1.15 * wcoreset.build(np.concatenate(parts), 150).radius


def test_resuming_a_build_ignores_an_input_that_was_overwritten():
    first, second = np.random.default_rng(3).random((2, 300, 8, 2))
    np.save("in.npy", first)
    run("build", "in.npy", "--size", 20, "-o", "out")
    np.save("in.npy", second)
    run("stream", "in.npy", "--resume", "-o", "out")
    np.save("first.npy", first)
    run("verify", "out", "first.npy", "in.npy")


@pytest.mark.parametrize(("dimension", "seed"), [(4, 0), (8, 1)])
def test_verify_accepts_sums_along_merges_and_rejects_a_smaller_sum(dimension, seed):
    instances = make_deformation(np.random.default_rng(seed), 60, 40, dimension)
    for number, part in enumerate(np.split(instances, 6)):
        np.save("part.npy", part)
        run("stream", "part.npy", "--resume", "--size", 3, "-o", "out")
        shutil.rmtree("out/stream_state")  # so that the next step must merge centers
        assert summary("out")["count"] == 10 * (number + 1)
    np.save("all.npy", instances)
    run("verify", "out", "all.npy")

    rows = assignments("out")
    index, center, _ = min((row for row in rows[:10] if row[2] > 0), key=lambda row: row[2])
    rows[index] = (index, center, 1e-3)
    text = "".join(f"{row[0]},{row[1]},{row[2]!r}\n" for row in rows)
    Path("out/assignments.csv").write_text("index,center,distance\n" + text)
    assert f"assignments.csv:{index + 2}" in run("verify", "out", "all.npy", status=1).stderr


@pytest.fixture
def lines():
    return as_lines(np.random.default_rng(4).random((6000, 8, 2))).splitlines(keepends=True)


@pytest.mark.parametrize("first_command", ["build", "stream"])
def test_an_input_that_was_already_added_is_refused(lines, first_command):
    for name, begin, end in ("a.txt", 0, 50), ("b.txt", 50, 90), ("longer.txt", 50, 120):
        Path(name).write_text("".join(lines[begin:end]))
    run(first_command, "a.txt", "--size", 10, "-o", "out")
    Path("a.txt").rename("renamed.txt")
    run("stream", "b.txt", "--resume", "-o", "out")
    resume = ("stream", "--resume", "--snapshot-interval", 0, "-o", "out")
    for name in "renamed.txt", "b.txt", "longer.txt":
        assert f"{name}: its first" in refusal(*resume, name, ranks=2 if name == "b.txt" else None)
    message = refusal(*resume, stdin="".join(lines[50:90]))
    assert "40 records were already added" in message and "b.txt" in message
    run("verify", "out", "renamed.txt", "b.txt")


@pytest.mark.parametrize(
    ("saved", "default"),
    [
        (("--metric", "wasserstein"), ("--metric", "rwd")),
        (("--seed", 5), ("--seed", 0)),
        (("--ddim", 2), ("--ddim", 1)),
        (("--embedding", "isomap"), ("--embedding", "mds")),
    ],
)
def test_resume_refuses_a_default_value_that_differs_from_the_saved_one(lines, saved, default):
    run("stream", "--size", 5, *saved, "-o", "out", stdin="".join(lines[:20]))
    new_lines = "".join(lines[20:40])
    assert saved[0] in refusal("stream", "--resume", *default, "-o", "out", stdin=new_lines)
    run("stream", "--resume", *saved, "-o", "out", stdin=new_lines)


def test_resume_without_new_records_says_how_to_grow_a_result(lines):
    run("stream", "--size", 5, "-o", "out", stdin="".join(lines[:50]))
    assert "wcoreset build" in refusal("stream", "--resume", "--size", 9, "-o", "out")
    assert len(chosen("out")) == 5


def test_resume_refuses_a_table_that_repeats_an_instance_name():
    for name, x in ("a.csv", 1), ("b.csv", 2):
        Path(name).write_text(f"instance,x,y\nn,0,0\nn,{x},0\n")
    run("stream", "a.csv", "--size", 2, "-o", "out")
    assert "named n" in refusal("stream", "b.csv", "--resume", "-o", "out")
    run("verify", "out", "a.csv")


def test_files_of_equal_names_keep_their_own_labels_through_the_saved_state():
    random = np.random.default_rng(5)
    for part in range(3):
        Path(f"part{part}").mkdir()
        for number in range(6):
            points = random.random((5, 2)) * (1 if part == 0 else 1e-3)
            rows = "".join(f"{i} {x} {y}\n" for i, (x, y) in enumerate(points, 1))
            header = "TYPE : TSP\nDIMENSION : 5\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n"
            Path(f"part{part}/{number}.tsp").write_text(f"NAME : {part}-{number}\n{header}{rows}")
            Path(f"part{part}/{number}.sol").write_text(f"Cost {part}{number}\n")
        run("stream", f"part{part}", "--resume", "--size", 2 + 8 * part, "-o", "out")
        Path(f"part{part}").rename(f"moved{part}")
    run("verify", "out", "moved0", "moved1", "moved2")
    instance_files = list(Path("out/coreset").glob("*.tsp"))
    assert len(instance_files) == 18
    for path in instance_files:
        name = path.read_text().split()[2]
        assert path.with_suffix(".sol").read_text() == f"Cost {name.replace('-', '')}\n"


def has_pidfd_exit_status():
    release = subprocess.check_output(["uname", "-r"], text=True)
    return tuple(map(int, release.split(".")[:2])) >= (6, 15)


@pytest.mark.skipif(not has_pidfd_exit_status(), reason="needs Linux 6.15")
@pytest.mark.parametrize(
    ("ending", "message"),
    [("exit 7", "status 7"), ("kill -9 $$", "signal 9"), ("false; true", None)],
)
def test_a_producer_that_fails_fails_the_stream(lines, ending, message):
    Path("in.txt").write_text("".join(lines))
    consumer = shlex.join(command("stream", "--size", 10, "-o", "out"))
    pipeline = f"sh -c 'cat in.txt; {ending}' | {consumer}"
    done = subprocess.run(["bash", "-c", pipeline], capture_output=True, text=True)
    assert done.returncode == (2 if message else 0) and (message or "chose") in done.stderr
    assert summary("out")["stream"] == ("failed" if message else "complete")
    run("verify", "out", "in.txt")


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 0), (signal.SIGUSR1, 75)])
def test_a_signal_cancels_a_long_snapshot_and_keeps_the_previous_one(stop, status):
    instances = np.random.default_rng(6).random((400, 10000, 2), np.float32)
    np.save("first.npy", instances[:1])
    np.save("rest.npy", instances[1:])
    run("stream", "first.npy", "--size", 20, "-o", "out")
    process = start("stream", "rest.npy", "--resume", "-o", "out", "--threads", 1)
    wait_for(Path("out.checkpoint").exists)
    time.sleep(1)
    process.send_signal(stop)
    assert process.wait(20) == status  # the snapshot would take minutes
    assert "covers the first 1 instances" in process.stderr.read()
    run("verify", "out", "first.npy")
    assert [part["count"] for part in summary("out")["added"]] == [1]
