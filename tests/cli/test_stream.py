import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from oracles import rwd_by_sweep, sample
from support import as_lines, assignments, chosen, refusal, run, start, summary, wait_for

TOUR = " output " + " ".join(map(str, [*range(1, 11), 1])) + "\n"


def labelled(instances):
    return as_lines(instances).replace("\n", TOUR).splitlines(keepends=True)


@pytest.fixture(scope="module")
def instances():
    return sample(np.random.default_rng(0), "uniform", 20000, 10)


@pytest.fixture(scope="module")
def lines(instances):
    return labelled(instances)


def check(lines):
    Path("all.txt").write_text("".join(lines))
    run("verify", "out", "all.txt")
    assert Path("out/coreset.txt").read_text() == "".join(lines[index] for index in chosen("out"))


def count_in(folder):
    return summary(folder)["count"] if Path(folder).exists() else 0


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("goal", [("--radius", 1.7), ("--size", 150)])
def test_a_pipe_gives_nearly_what_build_does(instances, lines, goal, ranks):
    run("stream", *goal, "-o", "out", stdin="".join(lines), ranks=ranks)
    check(lines)
    for index, centre, distance in assignments("out")[::2000]:
        assert rwd_by_sweep(instances[index], instances[centre])[0] <= distance
    run("build", "all.txt", *goal, "-o", "built")
    streamed, built = summary("out"), summary("built")
    assert streamed[goal[0][2:]] <= goal[1] and streamed["stream"] == "complete"
    assert streamed["size"] <= 1.3 * built["size"] and streamed["radius"] <= 1.1 * built["radius"]


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_drifting_stream_stays_certified_through_merges(instances, ranks):
    growing = labelled(instances * np.geomspace(1, 300, len(instances))[:, None, None])
    Path("all.txt").write_text("".join(growing))
    run("stream", "all.txt", "--size", 8, "--snapshot-interval", 0, "-o", "out", ranks=ranks)
    check(growing)
    run("build", "all.txt", "--size", 8, "-o", "built")
    assert (
        summary("out")["size"] <= 8 and summary("out")["radius"] < 1.5 * summary("built")["radius"]
    )


def test_an_array_file_gives_an_array(instances):
    np.save("in.npy", instances[:500])
    run("stream", "in.npy", "--size", 30, "-o", "out", ranks=2)
    np.testing.assert_array_equal(np.load("out/coreset.npy"), instances[chosen("out")])
    run("verify", "out", "in.npy")


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGUSR1, 75)]
)
def test_a_slow_fifo_gets_snapshots_and_a_last_one_on_a_signal(lines, stop, status):
    os.mkfifo("feed")
    process = start("stream", "feed", "--size", 10, "--snapshot-interval", 0.1, "-o", "out")
    with open("feed", "w") as feed:
        for end in (30, 60):
            feed.write("".join(lines[end - 30 : end]))
            feed.flush()
            wait_for(lambda end=end: count_in("out") == end)
            check(lines[:end])
        assert summary("out")["stream"] == "running"
        run("align", "out", "all.txt", "-o", "aligned")
        process.send_signal(stop)
        assert process.wait(30) == status
    assert summary("out")["stream"] == "stopped" and not Path("out.checkpoint").exists()
    check(lines[:60])


def test_a_signal_saves_what_no_snapshot_has(lines):
    process = start(
        "stream", "--radius", 2, "--snapshot-interval", 1000, "-o", "out", stdin=subprocess.PIPE
    )
    process.stdin.write("".join(lines[:5000]))  # returns once most of it has been read
    process.send_signal(signal.SIGTERM)
    assert process.wait(30) == 0
    assert count_in("out") > 0
    check(lines[: count_in("out")])


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_bad_record_is_named_and_all_before_it_are_kept(lines, ranks):
    text = "".join([*lines[:100], "1 2 oops\n", lines[100], "3 nan\n", *lines[101:120]])
    assert "stdin:101" in refusal("stream", "--size", 10, "-o", "out", stdin=text, ranks=ranks)
    assert summary("out")["stream"] == "failed"
    check(lines[:100])


def test_an_empty_stream_leaves_nothing():
    assert "without an instance" in refusal("stream", "--size", 10, "-o", "out")
    assert os.listdir() == []


@pytest.mark.parametrize(("first", "ranks"), [("build", None), ("stream", 2)])
@pytest.mark.parametrize("goal", [("--radius", 1.7), ("--size", 100)])
def test_resume_adds_to_a_saved_coreset(lines, first, ranks, goal):
    Path("first.txt").write_text("".join(lines[:3000]))
    run(first, "first.txt", *goal, "-o", "out")
    run("stream", "--resume", "-o", "out", stdin="".join(lines[3000:6000]), ranks=ranks)
    check(lines[:6000])
    assert summary("out")[goal[0][2:]] <= goal[1] and max(chosen("out")) >= 3000
    run(
        "stream", "--resume", "--size", 5, "-o", "out", stdin="".join(lines[6000:6100]), ranks=ranks
    )
    check(lines[:6100])
    assert summary("out")["size"] == 5


def test_resume_refuses_what_it_cannot_keep(instances, lines):
    np.save("in.npy", instances[:50])
    run("stream", "--resume", "--radius", 2, "-o", "out", stdin="".join(lines[:50]))
    assert "--force" in refusal("stream", "--radius", 2, "-o", "out")
    assert "cannot hold" in refusal("stream", "--resume", "--radius", 1, "-o", "out")
    assert "--metric" in refusal("stream", "--resume", "--metric", "wasserstein", "-o", "out")
    assert "cannot add" in refusal("stream", "in.npy", "--resume", "-o", "out")
    check(lines[:50])


def test_resume_keeps_side_files_and_masses():
    random = np.random.default_rng(1)
    for folder, numbers in (("old", range(12)), ("new", range(12, 20))):
        Path(folder).mkdir()
        Path(f"{folder}-answers").mkdir()
        for k in numbers:
            points = "".join(
                f"{i} {x} {y}\n" for i, (x, y) in enumerate(random.random((6 + k, 2)), 1)
            )
            demands = "".join(f"{i} {(i > 1) * random.integers(1, 9)}\n" for i in range(1, 7 + k))
            head = f"TYPE : CVRP\nDIMENSION : {6 + k}\nCAPACITY : 20\nEDGE_WEIGHT_TYPE : EUC_2D\n"
            sections = (
                f"NODE_COORD_SECTION\n{points}DEMAND_SECTION\n{demands}DEPOT_SECTION\n1\n-1\n"
            )
            Path(folder, f"{k:02}.vrp").write_text(head + sections)
            Path(f"{folder}-answers", f"{k:02}.sol").write_text(f"Cost {k}\n")
    run("build", "old", "--labels", "old-answers", "--size", 8, "-o", "out", ranks=2)
    run(
        "stream",
        "new",
        "--labels",
        "new-answers",
        "--resume",
        "--snapshot-interval",
        0,
        "-o",
        "out",
        ranks=2,
    )
    run("verify", "out", "old", "new")
    labels = {path.read_text() for path in Path("out/coreset").glob("*.sol")}
    assert labels == {f"Cost {k}\n" for k in chosen("out")} and len(labels) == 8
