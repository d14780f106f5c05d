"""Commands that plain `srun` starts through another program."""

import contextlib
import shlex
from pathlib import Path

import pytest
from machines import Job, Loopback, Slurm
from runs import INPUT
from support import PROGRAM, summary

BUILD = f"{shlex.quote(str(PROGRAM))} build {INPUT} --size 5 -o out"


@pytest.fixture(scope="module")
def slurm():
    with contextlib.ExitStack() as cleanup:
        yield Slurm(Loopback(), cleanup)


def write_script(name, text):
    Path(name).write_text(f"#!/bin/sh\n{text}\nexit $?\n")
    Path(name).chmod(0o755)


def submit_tasks(slurm, task_command, mpi="none"):
    line = f"srun --mpi={mpi} {task_command}"
    return Job(slurm, slurm.call("sbatch", "--parsable", "--ntasks=2", "--wrap", line))


@pytest.mark.parametrize(
    "task_command",
    [f"timeout 50 {BUILD}", f"./logger {BUILD}", "./fixed", f"sh -c '{BUILD}; exit $?'"],
    ids=["timeout", "script with arguments", "script with a fixed command", "shell"],
)
def test_replicated_command_is_refused(slurm, task_command):
    write_script("logger", '"$@" > "log$SLURM_PROCID"')
    write_script("fixed", BUILD)
    assert "use srun --mpi=pmix" in submit_tasks(slurm, task_command).finish("FAILED", status=2)
    assert not Path("out").exists()


def test_wrapper_under_pmix_runs_one_job(slurm):
    submit_tasks(slurm, f"timeout 50 {BUILD}", mpi="pmix").finish()
    assert summary("out")["ranks"] == 2


@pytest.mark.parametrize(
    "script", [f"{BUILD}$SLURM_PROCID", f"SLURM_STEP_NUM_TASKS=1 {BUILD}$SLURM_TASK_PID"]
)
def test_script_runs_a_separate_job_in_each_task(slurm, script):
    write_script("separate", script)
    submit_tasks(slurm, "./separate").finish()
    assert [summary(output)["ranks"] for output in Path().glob("out[0-9]*")] == [1, 1]


def test_batch_script_ignores_the_step_that_submitted_it(slurm):
    export = "--export=ALL,SLURM_STEP_NUM_TASKS=4"
    Job(slurm, slurm.call("sbatch", "--parsable", export, "--wrap", f"{BUILD}; exit $?")).finish()
    assert summary("out")["ranks"] == 1


def test_build_script_stops_requeuing_if_the_input_is_never_read(slurm, monkeypatch):
    input_path = "slow.txt"
    Path(input_path).write_text((" ".join(f"{k}.5" for k in range(40_000)) + "\n") * 100)
    write_script("stopper", f'exec timeout --preserve-status -s USR1 1.5 "{PROGRAM}" "$@"')
    monkeypatch.setenv("WCORESET", str(Path("stopper").resolve()))
    arguments = [input_path, "--size", 5, "--sketch", 19_000, "-o", "out"]
    job = slurm.submit("build.sbatch", *arguments, options=["--nodes=1", "--ntasks-per-node=1"])
    assert "not requeued" in job.finish("FAILED", status=75, restarts=1)
