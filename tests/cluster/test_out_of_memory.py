"""Runs under a limit on the address space."""

import resource
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import command, run

MEBIBYTE = 1 << 20


@pytest.mark.parametrize("threads", [1, 2, 8, 64])
@pytest.mark.parametrize("limit_mebibytes", [50, 70, 95])
def test_memory_limit_gives_status_1_and_the_cause(limit_mebibytes, threads):
    np.save("large.npy", np.random.default_rng(0).random((60_000, 100, 2), np.float32))
    limit = limit_mebibytes * MEBIBYTE
    failure = run(
        *("build", "large.npy", "--size", 9, "-o", "out", "--threads", threads),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)),
    )
    assert "memory" in failure.stderr
    assert not Path("out.checkpoint").exists()


def test_memory_limit_on_one_rank_ends_all_ranks():
    rank_command = command("build", "input.txt", "--size", 9, "-o", "out", "--threads", 1000)
    limited = ["sh", "-c", f"ulimit -v 1000000 && exec {shlex.join(rank_command)}"]
    arguments = [*command(*rank_command[1:-1], 1, ranks=1), ":", "-np", "1", *limited]
    failure = subprocess.run(arguments, capture_output=True, text=True, timeout=60)
    assert failure.returncode == 1
    assert failure.stderr.count("wcoreset: error: out of memory") == 1
