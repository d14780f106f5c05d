"""Launchers and scripts that start the program otherwise than as the ranks of one MPI job."""

import os
import shlex
from pathlib import Path

from machines import call
from runs import INPUT, build
from support import command, refusal, run, summary


def test_script_on_one_rank_runs_several_commands():
    steps = [command(*build(size=5)), command("verify", "out", INPUT)]
    call("mpirun", "-np", 1, "sh", "-c", " && ".join(map(shlex.join, steps)))
    assert summary("out")["size"] == 5


def test_launcher_of_another_mpi_is_refused_unless_the_runs_are_separate():
    mpich = os.environ | {"PMI_RANK": "1", "PMI_SIZE": "4", "OMPI_MCA_ess_singleton_isolated": "1"}
    assert "4 processes were started" in refusal(*build(size=5), env=mpich)
    assert not Path("out").exists()
    run(*build(size=5), env=mpich | {"PMI_SIZE": "1"})
