"""Small inputs and directory snapshots for the tests of file handling."""

import os
from pathlib import Path

import numpy as np
from support import as_lines, run

POINTS = np.random.default_rng(0).random((12, 10, 2))


def write_files(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def read_tree(directory="."):
    """Returns the bytes of every file below `directory`, by relative path."""
    paths = [path for path in Path(directory).rglob("*") if path.is_file()]
    return {os.path.relpath(path, directory): path.read_bytes() for path in paths}


def assert_files(files):
    assert {name: Path(name).read_text() for name in files} == files


def write_point_inputs():
    np.save("in.npy", POINTS)
    Path("in.txt").write_text(as_lines(POINTS))


def format_tsp(seed, node_count=8):
    points = np.random.default_rng(seed).integers(0, 1000, (node_count, 2))
    rows = "".join(f"{index} {x} {y}\n" for index, (x, y) in enumerate(points, 1))
    header = f"TYPE : TSP\nDIMENSION : {node_count}\nEDGE_WEIGHT_TYPE : EUC_2D\n"
    return f"{header}NODE_COORD_SECTION\n{rows}EOF\n"


def write_tsp_directory(directory, seeds):
    write_files({f"{directory}/t{index}.tsp": format_tsp(seed) for index, seed in enumerate(seeds)})


def build_all(source, *options, output="out", **run_options):
    """Selects every instance, and returns the messages."""
    return run("build", source, "--size", "100%", "-o", output, *options, **run_options).stderr
