"""The build that these tests interrupt, and the means to find and hold its processes."""

import contextlib
import os
import re
import signal
from pathlib import Path

from support import PROGRAM, run, summary, wait_for

INPUT = "input.txt"
COUNT = 3000
RESULT_FILES = ["assignments.csv", "coreset.csv", "coreset.txt", "tree.wct"]
WORK = Path("out.checkpoint")
EVERY_STEP = ["--checkpoint-interval", 0]
RESUMED = "resuming from checkpoint"
STREAM = ["--size", 50, "-o", "streamed", "--snapshot-interval", 0.1]


def generate(seed=1):
    run("generate", "tsp", "--count", COUNT, "--points", 20, "--seed", seed, "-o", INPUT, "--force")


def selection(output="out", size=400):
    return [INPUT, "--size", size, "-o", output]


def build(*options, **choices):
    return ["build", *selection(**choices), "--threads", 1, *options]


def result(folder="out"):
    """The bytes of a result, less its summary, which has timings."""
    assert sorted(os.listdir(folder)) == sorted(
        [*RESULT_FILES, "summary.json", ".coreset.manifest"]
    )
    return {name: Path(folder, name).read_bytes() for name in RESULT_FILES}


def uninterrupted(*options, ranks=None):
    run(*build("--force", *options, output="reference"), ranks=ranks)
    return result("reference")


def checkpoints():
    """The numbers of the checkpoints that rank 0 has saved, oldest first."""
    return sorted(int(path.name.split("-")[0]) for path in WORK.glob("[0-9]*-rank0.wck"))


def streamed():
    """The instances in the latest snapshot."""
    return summary("streamed")["count"] if Path("streamed").exists() else 0


def processes_in(folder):
    """The programs, by process id, that work in a folder private to one test or fixture."""
    programs = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if int(entry.name) != os.getpid() and (entry / "cwd").readlink().is_relative_to(folder):
                programs[int(entry.name)] = (entry / "cmdline").read_text().split("\0")[0]
    return programs


def rank_ids():
    programs = processes_in(Path.cwd())
    return sorted(pid for pid, program in programs.items() if Path(program).name == PROGRAM.name)


def send(number, pids):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def kill_all_in(folder):
    def none_was_left():
        left = processes_in(folder)
        send(signal.SIGKILL, left)
        return not left

    wait_for(none_was_left)


def status_of(pid, field):
    """A field of the kernel's report on a process; empty once the process is gone."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return re.search(rf"^{field}:\s*(.*)", Path(f"/proc/{pid}/status").read_text(), re.M)[1]
    return ""


def is_held(pid):
    return "stopped" in status_of(pid, "State")


def hold_after(condition):
    """Suspends the ranks as soon as `condition` holds, so that the run cannot end meanwhile."""
    wait_for(condition)
    pids = rank_ids()
    assert pids, "the run ended before it could be held"
    send(signal.SIGSTOP, pids)
    wait_for(lambda: all(map(is_held, pids)))
    return pids


def release_when_signalled(pids):
    """Lets held ranks go on once each has a signal waiting, or was woken by its launcher."""

    def signalled(pid):
        return int(status_of(pid, "ShdPnd") or "0", 16) or not is_held(pid)

    wait_for(lambda: all(map(signalled, pids)))
    send(signal.SIGCONT, pids)


def stop_with_checkpoint(process, number=signal.SIGUSR1, after=3):
    """Signals a build that saves after every step, part of the way through."""
    pids = hold_after(lambda: max(checkpoints(), default=0) >= after)
    process.send_signal(number)
    release_when_signalled(pids)
    finish(process, 75)


def finish(process, status=0):
    """Waits for a started run, checks its exit status and gives its messages."""
    messages = process.communicate(timeout=120)[1]
    assert process.returncode == status, messages
    return messages
