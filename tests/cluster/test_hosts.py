"""mpirun across three hosts that can reach each other only over TCP."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
from machines import Network
from runs import (
    EVERY_STEP,
    INPUT,
    RESUMED,
    build,
    checkpoints,
    finish,
    hold_after,
    result,
    stop_with_checkpoint,
    uninterrupted,
)
from support import command, run, summary

RANKS = 4


@pytest.fixture
def start_on_hosts(cleanup):
    """Starts two ranks on the first host and one on each of the others."""
    network = Network(3, cleanup)
    branches = "".join(
        f'{name}) shift; exec {shlex.join(network.on_host(name))} sh -c "$*";;\n'
        for name in network.addresses
    )
    remote_shell = Path("remote-shell").resolve()
    remote_shell.write_text(f"#!/bin/sh\ncase $1 in\n{branches}esac\n")
    remote_shell.chmod(0o755)
    launch = {"OMPI_MCA_plm": "rsh", "OMPI_MCA_plm_rsh_agent": os.fspath(remote_shell)}

    def start(*arguments, stdin=subprocess.DEVNULL):
        mpirun, *words = command(*arguments, ranks=RANKS)
        return subprocess.Popen(
            [*network.on_hub, mpirun, "--host", "node1:2,node2:1,node3:1", *words],
            env=os.environ | network.environment | launch,
            stdin=stdin,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start


def test_build_gives_the_result_of_one_host(start_on_hosts):
    finish(start_on_hosts(*build()))
    assert summary("out")["ranks"] == RANKS
    assert result() == uninterrupted(ranks=RANKS)
    run("verify", "out", INPUT)


def test_checkpoint_from_three_hosts_resumes_on_one(start_on_hosts):
    process = start_on_hosts(*build(*EVERY_STEP))
    networks = {os.readlink(f"/proc/{pid}/ns/net") for pid in hold_after(checkpoints)}
    assert len(networks) == 3
    stop_with_checkpoint(process, after=1)
    assert RESUMED in run(*build(), ranks=RANKS).stderr
    assert result() == uninterrupted(ranks=RANKS)


def test_stream_deals_the_standard_input_to_all_hosts(start_on_hosts):
    with open(INPUT) as records:
        finish(start_on_hosts("stream", "--size", 50, "-o", "out", stdin=records))
    assert summary("out")["ranks"] == RANKS
    run("verify", "out", INPUT)
