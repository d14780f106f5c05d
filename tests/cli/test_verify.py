import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from oracles import sample
from support import ROOT, as_lines, assignments, chosen, refusal, run, summary


@pytest.fixture
def result():
    Path("in.txt").write_text(as_lines(sample(np.random.default_rng(0), "uniform", 200, 15)))
    run("build", "in.txt", "--size", 10, "-o", "out")
    run("verify", "out", "in.txt")


def edit(name, change):
    path = Path(name)
    before = path.read_bytes()
    path.write_bytes(change(before))
    assert path.read_bytes() != before


def write_rows(rows):
    lines = [f"{index},{centre},{distance!r}\n" for index, centre, distance in rows]
    Path("out/assignments.csv").write_text("index,center,distance\n" + "".join(lines))


def failure():
    return run("verify", "out", "in.txt", status=1).stderr


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("out/coreset.txt", lambda text: text.replace(b"1", b"2", 1)),
        ("out/coreset.txt", lambda text: text.split(b"\n", 1)[1]),
        ("out/coreset.csv", lambda text: text[:-1] + b"0\n"),
        ("out/summary.json", lambda text: re.sub(rb'"radius": \d', b'"radius": 0', text)),
        ("out/summary.json", lambda text: text[:50]),
        ("out/assignments.csv", lambda text: text[: text.rindex(b"\n199,") + 1]),
        ("out/assignments.csv", lambda text: text + b"200,0,0\n"),
        ("out/tree.wct", lambda text: text[:300] + bytes([text[300] ^ 1]) + text[301:]),
        ("out/tree.wct", lambda text: text[:5]),
        ("in.txt", lambda text: text.replace(b"1", b"2", 1)),
    ],
)
def test_a_changed_file_fails(result, name, change):
    edit(name, change)
    assert "verification failed" in failure()


def test_a_distance_that_is_too_small_fails_at_its_row(result):
    rows = assignments("out")
    index, centre, distance = min(row for row in rows if row[2] > 0)
    rows[index] = (index, centre, 0.8 * distance)
    write_rows(rows)
    assert f"assignments.csv:{index + 2}" in failure()


def test_a_member_of_another_ball_fails(result):
    rows = assignments("out")
    index, centre, _ = min(row for row in rows if row[2] > 0)
    rows[index] = (index, next(other for other in chosen("out") if other != centre), 9.0)
    write_rows(rows)
    assert "in the tree" in failure()


def test_a_missing_result_is_wrong_usage(result):
    assert "no result" in refusal("verify", "elsewhere", "in.txt")


def test_files_of_format_version_1_still_open():
    shutil.copytree(ROOT / "tests" / "fixtures" / "version1", ".", dirs_exist_ok=True)
    run("verify", "result", "input.txt")
    assert "resuming" in run("build", "input.txt", "--size", 12, "-o", "stopped").stderr
    run("verify", "stopped", "input.txt")
    assert summary("stopped")["size"] == 12
