"""Runs the program and reads what it writes."""

import csv
import io
import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
PROGRAM = Path(os.environ.get("WCORESET", ROOT / "build" / "wcoreset"))


def command(*arguments, ranks=None):
    launcher = ["mpirun", "-q", "--oversubscribe", "--bind-to", "none", "-np", ranks]
    return [str(word) for word in [*(launcher if ranks else []), PROGRAM, *arguments]]


def run(*arguments, ranks=None, status=0, stdin="", **options):
    """Runs wcoreset, under mpirun if `ranks` is given, and checks its exit status."""
    done = subprocess.run(
        command(*arguments, ranks=ranks),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=120,
        **options,
    )
    assert done.returncode == status, done.stderr
    return done


def start(*arguments, ranks=None, **options):
    options = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen(command(*arguments, ranks=ranks), **options)


def refusal(*arguments, **options):
    """The one message with which wrong usage or input ends."""
    message = run(*arguments, status=2, **options).stderr
    assert message.count("wcoreset: error:") == 1, message
    return message


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


def summary(folder):
    return json.loads((Path(folder) / "summary.json").read_text())


def table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def chosen(folder):
    return [int(row["index"]) for row in table(Path(folder) / "coreset.csv")]


def weights(folder):
    return [int(row["weight"]) for row in table(Path(folder) / "coreset.csv")]


def assignments(folder):
    rows = table(Path(folder) / "assignments.csv")
    return [(int(row["index"]), int(row["center"]), float(row["distance"])) for row in rows]


def distances(*arguments):
    """The columns `distance` and `lower_bound` that `wcoreset distance` prints."""
    text = run("distance", *arguments).stdout
    return np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1, ndmin=2)[:, 2:].T


def as_lines(instances):
    return "".join(" ".join(map(repr, points.ravel().tolist())) + "\n" for points in instances)
