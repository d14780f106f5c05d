"""Builds that are stopped, killed, starved of space or run twice at once."""

import ctypes
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from machines import call, call_or_skip
from runs import (
    COUNT,
    EVERY_STEP,
    INPUT,
    RESUMED,
    STREAM,
    WORK,
    build,
    checkpoints,
    finish,
    generate,
    hold_after,
    processes_in,
    rank_ids,
    result,
    selection,
    send,
    stop_with_checkpoint,
    streamed,
    uninterrupted,
)
from support import refusal, run, start, summary, wait_for

alone_and_on_three_ranks = pytest.mark.parametrize("ranks", [None, 3])


def leave_checkpoints(ranks=None):
    stop_with_checkpoint(start(*build(*EVERY_STEP), ranks=ranks))


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def earlier_result():
    run(*build("--force", "--restart", size=5))
    return contents("out")


@pytest.mark.parametrize(
    ("ranks", "number"), [(None, signal.SIGUSR1), (None, signal.SIGTERM), (3, signal.SIGUSR1)]
)
def test_signalled_build_resumes_to_the_same_bytes(ranks, number):
    stop_with_checkpoint(start(*build(*EVERY_STEP), ranks=ranks), number)
    assert not Path("out").exists()
    newest = checkpoints()[-1]
    assert f"{RESUMED} {newest} " in run(*build(*EVERY_STEP), ranks=ranks).stderr
    assert result() == uninterrupted(ranks=ranks)
    assert not WORK.exists()


def test_signal_to_one_rank_makes_all_save_a_checkpoint():
    process = start(*build(), ranks=3)
    pids = hold_after((WORK / "wcoreset.lock").exists)
    send(signal.SIGUSR1, pids[-1:])
    send(signal.SIGCONT, pids)
    finish(process, 75)
    assert RESUMED in run(*build(), ranks=3).stderr
    assert result() == uninterrupted(ranks=3)


@pytest.mark.parametrize(
    ("arguments", "ranks", "name"),
    [
        (build(size=401), None, "--size"),
        (build("--seed", 9), None, "--seed"),
        (build("--metric", "wasserstein"), None, "--metric"),
        (build("--normalize"), None, "--normalize"),
        (build(), 2, "the number of ranks"),
    ],
)
def test_changed_setting_is_refused_by_name(arguments, ranks, name):
    leave_checkpoints()
    saved = contents(WORK)
    assert f"{name} was " in refusal(*arguments, ranks=ranks)
    assert contents(WORK) == saved


def test_fewer_ranks_are_refused_by_name():
    leave_checkpoints(ranks=3)
    assert "the number of ranks was 3 and is now 1" in refusal(*build())


@alone_and_on_three_ranks
def test_changed_input_is_refused_until_restart(ranks):
    leave_checkpoints(ranks)
    generate(seed=2)
    assert "the input was " in refusal(*build(), ranks=ranks)
    assert RESUMED not in run(*build("--restart"), ranks=ranks).stderr
    assert result() == uninterrupted(ranks=ranks)


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


@pytest.mark.parametrize(
    ("ranks", "victim", "damage"),
    [(None, 0, flip_a_bit), (None, 0, cut_short), (3, 2, flip_a_bit), (3, 1, Path.unlink)],
)
def test_damaged_checkpoint_falls_back_to_the_one_before(ranks, victim, damage):
    leave_checkpoints(ranks)
    before, newest = checkpoints()
    damage(WORK / f"{newest}-rank{victim}.wck")
    messages = run(*build(), ranks=ranks).stderr
    assert f"checkpoint {newest} is damaged" in messages
    assert f"{RESUMED} {before} " in messages
    assert result() == uninterrupted(ranks=ranks)


def test_build_starts_over_if_every_checkpoint_is_damaged():
    leave_checkpoints()
    for path in WORK.iterdir():
        flip_a_bit(path)
    assert RESUMED not in run(*build()).stderr
    assert result() == uninterrupted()


def test_checkpoint_of_a_newer_release_is_refused_and_kept():
    leave_checkpoints()
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    xxh3.argtypes, xxh3.restype = [ctypes.c_char_p, ctypes.c_size_t], ctypes.c_uint64
    for path in WORK.iterdir():
        data = b"WCS-CKPT" + (2).to_bytes(4, "big") + path.read_bytes()[12:-8]
        path.write_bytes(data + xxh3(data, len(data)).to_bytes(8, "big"))
    saved = contents(WORK)
    assert "a newer release" in refusal(*build())
    assert contents(WORK) == saved
    run(*build("--restart", size=5))


def change_time(path):
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return None


def wait_for_changes(process, path, count):
    """Follows a run by what it does to a folder, which a busy machine does not distort."""
    for _ in range(count):
        seen = change_time(path)
        wait_for(lambda seen=seen: change_time(path) != seen or process.poll() is not None)


@pytest.mark.parametrize("victims", ["one rank", "all"])
def test_kills_at_random_moments_leave_the_earlier_or_the_whole_result(victims):
    chance = random.Random(victims)
    arguments = build("--force", *EVERY_STEP)
    expected, earlier = uninterrupted(ranks=3), earlier_result()
    kills = 0
    while kills < 20:
        process = start(*arguments, ranks=3)
        wait_for_changes(process, WORK, 2)
        pids = rank_ids()
        # Writing the result is brief, so some of the kills aim at it.
        if chance.random() < 0.25:
            wait_for_changes(process, WORK / "wcoreset-tmp/staged", 1)
        else:
            wait_for_changes(process, WORK, chance.randrange(12))
        time.sleep(chance.uniform(0, 0.003))
        chance.shuffle(pids)
        send(signal.SIGKILL, pids[:1] if victims == "one rank" else [*pids, process.pid])
        messages = process.communicate(timeout=120)[1]
        wait_for(lambda: not processes_in(Path.cwd()))
        assert "wcoreset: error" not in messages
        kills += process.returncode != 0
        if process.returncode == 0 or contents("out") != earlier:
            assert result() == expected
            assert summary("out")["size"] == 400
            earlier = earlier_result()
    run(*arguments, ranks=3)
    assert result() == expected
    assert not WORK.exists()


ROOM = 100_000  # bytes: enough for the first checkpoints, but not for the last or the result
during_a_checkpoint_or_the_result = pytest.mark.parametrize(
    ("interval", "place"), [(0, ".wck"), (1e9, "staged")]
)


def check_failure_and_recovery(failure, place, earlier, ranks=None):
    assert failure.stderr.count("wcoreset: error:") == 1
    assert place in failure.stderr
    assert contents("out") == earlier
    assert all(re.fullmatch(r"\d+-rank\d\.wck", path.name) for path in WORK.glob("*"))
    resumed = RESUMED in run(*build("--force"), ranks=ranks).stderr
    assert resumed == (place == ".wck")
    assert result() == uninterrupted(ranks=ranks)


@during_a_checkpoint_or_the_result
def test_file_size_limit_keeps_the_earlier_result(interval, place):
    earlier = earlier_result()
    failure = run(
        *build("--force", "--checkpoint-interval", interval),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (ROOM, ROOM)),
    )
    assert "File too large" in failure.stderr
    check_failure_and_recovery(failure, place, earlier)


@during_a_checkpoint_or_the_result
def test_full_disk_keeps_the_earlier_result(interval, place, cleanup, monkeypatch):
    disk = Path("disk").resolve()
    disk.mkdir()
    call_or_skip("mount", "-t", "tmpfs", "-o", "size=8m", "wcoreset", os.fspath(disk))
    cleanup.callback(call, "umount", "--lazy", disk)
    monkeypatch.chdir(disk)
    generate()
    earlier = earlier_result()
    filler = Path("filler")
    filler.write_bytes(bytes(shutil.disk_usage(disk).free - 3 * ROOM))
    failure = run(*build("--force", "--checkpoint-interval", interval), ranks=3, status=1)
    assert "No space left on device" in failure.stderr
    filler.unlink()
    check_failure_and_recovery(failure, place, earlier, ranks=3)


@pytest.mark.parametrize("line", [2, COUNT // 2, COUNT])
def test_bad_line_in_one_partition_ends_all_ranks_and_is_named(line):
    earlier = earlier_result()
    lines = Path(INPUT).read_text().splitlines(keepends=True)
    lines[line - 1] = "0.5 oops " + lines[line - 1]
    Path(INPUT).write_text("".join(lines))
    assert f"{INPUT}:{line}:" in refusal(*build("--force"), ranks=3)
    assert contents("out") == earlier


@alone_and_on_three_ranks
def test_second_run_on_a_folder_is_refused_and_disturbs_nothing(ranks):
    first = start(*build(*EVERY_STEP), ranks=ranks)
    pids = hold_after(checkpoints)
    saved = contents(WORK)
    for second in build("--force", "--restart", size=5), ["stream", *selection(), "--force"]:
        assert "another run is writing there" in refusal(*second, ranks=ranks)
    assert contents(WORK) == saved
    send(signal.SIGCONT, pids)
    finish(first)
    assert result() == uninterrupted(ranks=ranks)


def test_of_runs_that_start_together_exactly_one_writes():
    rivals = [start(*build("--seed", seed, *EVERY_STEP)) for seed in range(5)]
    messages = [rival.communicate(timeout=120)[1] for rival in rivals]
    statuses = [rival.returncode for rival in rivals]
    assert sorted(statuses) == [0, 2, 2, 2, 2], messages
    assert result() == uninterrupted("--seed", statuses.index(0))


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks = map(int, fields[11:13])
    return (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK")


def test_ranks_that_wait_for_input_do_not_spin(monkeypatch):
    monkeypatch.setenv("OMPI_MCA_mpi_yield_when_idle", "0")  # yielding would hide a spin
    os.mkfifo("fifo")
    process = start("stream", "fifo", *STREAM, ranks=3)
    writer = subprocess.Popen(["sh", "-c", f"cat {INPUT} - > fifo"], stdin=subprocess.PIPE)
    wait_for(lambda: streamed() == COUNT)
    pids, began = rank_ids(), time.monotonic()
    before = list(map(cpu_seconds, pids))
    time.sleep(1.5)  # the span that is measured
    used = [cpu_seconds(pid) - seconds for pid, seconds in zip(pids, before, strict=True)]
    assert len(used) == 3
    assert max(used) < 0.2 * (time.monotonic() - began)
    writer.communicate(timeout=120)
    finish(process)
