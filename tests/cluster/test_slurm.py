"""The batch scripts in slurm/, submitted to a real Slurm."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from machines import Job, Loopback, Network, Slurm
from runs import (
    COUNT,
    INPUT,
    RESUMED,
    STREAM,
    WORK,
    hold_after,
    release_when_signalled,
    result,
    selection,
    send,
    streamed,
    uninterrupted,
)
from support import PROGRAM, command, run, summary, wait_for

ONE_NODE = ["--nodes=1"]


@pytest.fixture(scope="module")
def loopback_slurm():
    with contextlib.ExitStack() as cleanup:
        yield Slurm(Loopback(), cleanup)


@pytest.fixture(autouse=True)
def program_variable(monkeypatch):
    monkeypatch.setenv("WCORESET", os.fspath(PROGRAM))


@pytest.fixture
def slurm(loopback_slurm):
    yield loopback_slurm
    loopback_slurm.drain()


def held_build(slurm, *arguments, options=ONE_NODE):
    """A build job whose ranks are suspended after they have locked the folder."""
    job = slurm.submit("build.sbatch", *selection(), *arguments, options=options)
    return job, hold_after((WORK / "wcoreset.lock").exists)


def idle_stream(slurm, *arguments, options=()):
    """A stream job whose generator has written the input and then says nothing more."""
    generator = ["tail", "--follow", "--lines=+1", INPUT]
    job = slurm.submit("stream.sbatch", *STREAM, *arguments, "--", *generator, options=options)
    wait_for(lambda: streamed() == COUNT)
    return job


def test_build_on_two_nodes_requeues_itself_and_keeps_its_checkpoint(cleanup):
    slurm = Slurm(Network(2, cleanup), cleanup)
    job, ranks = held_build(slurm, "--restart", options=[])
    assert job.fields()["NodeList"] == "node[1-2]"
    slurm.call("scancel", "--signal=USR1", job.number)
    release_when_signalled(ranks)
    assert RESUMED in job.finish(restarts=1)
    assert result() == uninterrupted(ranks=4)
    run("verify", "out", INPUT)


def test_preempted_build_resumes(slurm):
    job, ranks = held_build(slurm)
    urgent = slurm.call("sbatch", "--parsable", "--partition=urgent", "--ntasks=8", "--wrap=true")
    release_when_signalled(ranks)
    Job(slurm, urgent).finish()
    assert RESUMED in job.finish(restarts=1)
    assert result() == uninterrupted(ranks=2)


def test_cancelled_build_stays_cancelled_and_a_new_job_resumes(slurm):
    job, ranks = held_build(slurm)
    slurm.call("scancel", job.number)
    release_when_signalled(ranks)
    job.finish("CANCELLED")
    assert not Path("out").exists()
    assert RESUMED in slurm.submit("build.sbatch", *selection(), options=ONE_NODE).finish()
    assert result() == uninterrupted(ranks=2)


def test_killed_rank_fails_the_job_without_a_requeue(slurm):
    job, ranks = held_build(slurm)
    send(signal.SIGKILL, ranks[-1:])
    send(signal.SIGCONT, ranks)
    job.finish("FAILED")
    assert not Path("out").exists()


def test_wrong_usage_fails_the_job_without_a_requeue(slurm):
    job = slurm.submit("build.sbatch", *selection(size=COUNT + 1), options=ONE_NODE)
    assert f"more than the {COUNT} instances" in job.finish("FAILED", status=2)


@pytest.mark.parametrize(("script", "cpus"), [("build", 1), ("build", 2), ("stream", 1)])
def test_threads_follow_the_cpus_of_a_task(slurm, script, cpus):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("one CPU gives one thread whatever Slurm grants")
    options = [*ONE_NODE, "--ntasks-per-node=1", f"--cpus-per-task={cpus}"]
    slurm.submit(f"{script}.sbatch", *selection(size=20), options=options).finish()
    assert summary("out")["threads"] == cpus


@pytest.mark.parametrize(("script", "folder"), [("build", "bin"), ("stream", "build")])
def test_program_is_found_on_the_path_or_in_the_build_folder(slurm, monkeypatch, script, folder):
    Path(folder).mkdir()
    Path(folder, "wcoreset").symlink_to(PROGRAM)
    monkeypatch.delenv("WCORESET")
    others = [entry for entry in os.get_exec_path() if not shutil.which("wcoreset", path=entry)]
    monkeypatch.setenv("PATH", os.pathsep.join([os.path.abspath("bin"), *others]))
    slurm.submit(f"{script}.sbatch", *selection(size=20), options=ONE_NODE).finish()
    assert summary("out")["size"] == 20


def test_srun_without_pmix_is_refused_for_several_tasks(slurm):
    line = shlex.join(["srun", "--mpi=none", *command("build", *selection(size=5))])
    job = Job(slurm, slurm.call("sbatch", "--parsable", "--ntasks=2", "--wrap", line))
    assert "use srun --mpi=pmix" in job.finish("FAILED", status=2)
    assert not Path("out").exists()


@pytest.mark.parametrize(("mpi", "tasks"), [("none", 2), ("pmi2", 1), ("pmix", 1)])
def test_script_of_a_task_runs_commands_of_its_own(slurm, mpi, tasks):
    steps = f'"$0" build {INPUT} --size 5 -o out$SLURM_PROCID && "$0" --version && true'
    slurm.call("srun", f"--mpi={mpi}", f"--ntasks={tasks}", "sh", "-c", steps, PROGRAM)
    assert [summary(f"out{task}")["ranks"] for task in range(tasks)] == [1] * tasks


def wrap_program(monkeypatch, script):
    path = Path("wrapper").resolve()
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    monkeypatch.setenv("WCORESET", os.fspath(path))


def test_build_requeues_where_a_bad_exit_kills_and_squeue_is_filtered(slurm, monkeypatch):
    # In the first turn both ranks stop, one of them late.
    wrap_program(monkeypatch, '[ "$SLURM_RESTART_COUNT" ] || { sleep "$SLURM_PROCID"; exit 75; }')
    options = [*ONE_NODE, "--export=ALL,SLURM_KILL_BAD_EXIT=1,SQUEUE_PARTITION=urgent"]
    slurm.submit("build.sbatch", options=options).finish(restarts=1)


@pytest.mark.parametrize("script", ["build", "stream"])
def test_job_is_not_misled_by_the_settings_of_its_submission(slurm, monkeypatch, script):
    wrap_program(monkeypatch, 'echo "$@" "${PATH_OF_THE_JOB:-lost}"')
    Path("profile").write_text("export PATH_OF_THE_JOB=kept")
    options = [*ONE_NODE, "--export=WCORESET,BASH_ENV=profile,SLURM_RESTART_COUNT=1"]
    output = slurm.submit(f"{script}.sbatch", "--restart", options=options).finish()
    assert f"{script} --restart kept" in output


def test_stream_reads_a_fifo(slurm):
    os.mkfifo("fifo")
    job = slurm.submit("stream.sbatch", "fifo", *STREAM)
    writer = subprocess.Popen(["cp", INPUT, "fifo"])
    job.finish()
    assert writer.wait() == 0
    run("verify", "streamed", INPUT)


def test_stream_passes_its_words_to_the_generator_as_they_are(slurm):
    name = Path(INPUT).rename("two words; $HOME *.txt")
    options = ["--ntasks-per-node=2", "--cpus-per-task=1"]
    slurm.submit("stream.sbatch", *STREAM, "--", "cat", name, options=options).finish()
    assert summary("streamed")["ranks"] == 2
    run("verify", "streamed", name)


def test_failed_generator_fails_the_job_and_its_half_line_is_left_out(slurm):
    cut_off = f"cat {INPUT}; head -n 1 {INPUT} | head -c -4; exit 7"
    job = slurm.submit("stream.sbatch", *STREAM, "--", "sh", "-c", cut_off)
    assert "the generator failed with status 7" in job.finish("FAILED", status=2)
    assert summary("streamed")["stream"] == "failed"
    run("verify", "streamed", INPUT)


def test_generator_that_fails_at_once_fails_a_resuming_job(slurm):
    run("stream", INPUT, *STREAM)
    job = slurm.submit("stream.sbatch", *STREAM, "--resume", "--", "false")
    assert "the generator failed with status 1" in job.finish("FAILED", status=2)
    run("verify", "streamed", INPUT)


def test_cancelled_stream_is_not_marked_complete(slurm):
    job = idle_stream(slurm)
    slurm.call("scancel", job.number)
    job.finish("CANCELLED")
    # Slurm ends the ranks and the generator together, and either may be noticed first.
    assert summary("streamed")["stream"] in {"stopped", "failed"}
    run("verify", "streamed", INPUT)


def test_requeued_stream_does_not_add_its_records_again(slurm):
    job = idle_stream(slurm, "--resume")
    assert job.fields()["Requeue"] == "0"
    job.update("Requeue=1")
    slurm.call("scontrol", "requeue", job.number)
    assert "the same records again" in job.finish("FAILED", restarts=1, status=2)
    run("verify", "streamed", INPUT)


def test_both_scripts_save_their_work_before_the_time_limit(slurm):
    """One test for both, since Slurm looks at time limits only every 30 seconds."""
    small = [*ONE_NODE, "--cpus-per-task=2"]
    build, ranks = held_build(slurm, options=small)
    stream = idle_stream(slurm, options=small)
    for job in build, stream:
        job.update("TimeLimit=5")
    release_when_signalled(ranks)
    build.update("TimeLimit=60")

    stream.finish("FAILED", status=75)
    assert summary("streamed")["stream"] == "stopped"
    run("verify", "streamed", INPUT)
    assert RESUMED in build.finish(restarts=1)
    assert result() == uninterrupted(ranks=2)
    run("verify", "out", INPUT)
