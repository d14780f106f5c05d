"""Ctrl-C, fork and memory limits, each in a Python process of its own."""

import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
import wcoreset

PREAMBLE = """
import os, resource, signal, threading
import numpy as np, wcoreset, wcoreset.geometry
random = np.random.default_rng(0)
small = random.random((300, 20, 2))
"""


def start_python(code):
    environment = os.environ | {
        "PYTHONPATH": str(Path(wcoreset.__file__).parents[1]),
        "OPENBLAS_NUM_THREADS": "1",
    }
    arguments = [sys.executable, "-c", PREAMBLE + textwrap.dedent(code)]
    return subprocess.Popen(arguments, env=environment, stdout=subprocess.PIPE, text=True)


def read_output(process, timeout=60):
    try:
        output = process.communicate(timeout=timeout)[0]
    finally:
        process.kill()
    assert process.returncode == 0
    return output.strip()


@pytest.mark.parametrize(
    "call",
    [
        "wcoreset.build(large, size=50)",
        "wcoreset.build(large, size=50, method='paper', masses=random.random(large.shape[:2]))",
        "wcoreset.distance(large[0], large[1, :9000])",
        "wcoreset.pairwise_distances(large, fast=True)",
        "coreset.align(large)",
        "builder.add(large); builder.coreset()",
    ],
)
def test_ctrl_c_interrupts_a_long_call(call):
    process = start_python(f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        large = random.random((100, 10_000, 3))
        coreset = wcoreset.build(large[:1], size=1)
        builder = wcoreset.StreamBuilder(size=50)
        expected = wcoreset.distance(small[0], small[1])
        try:
            print(flush=True)
            {call}
        except KeyboardInterrupt:
            print(wcoreset.distance(small[0], small[1]) == expected)
    """)
    process.stdout.readline()
    time.sleep(0.5)
    process.send_signal(signal.SIGINT)
    assert read_output(process, timeout=10) == "True"


def test_signal_handler_may_solve_within_a_solve():
    process = start_python("""
        x, y = random.random((2, 1200, 2))
        expected, nested = wcoreset.distance(x, y), []
        signal.signal(signal.SIGALRM, lambda *_: nested.append(wcoreset.distance(*small[:2])))
        signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
        actual = wcoreset.distance(x, y)
        signal.setitimer(signal.ITIMER_REAL, 0)
        print(actual == expected, set(nested) == {wcoreset.distance(*small[:2])})
    """)
    assert read_output(process) == "True True"


def test_child_of_fork_gets_its_threads_during_a_parallel_call():
    process = start_python("""
        def select():
            return wcoreset.build(small, size=9, threads=4).indices.tolist()

        def select_forever():
            while not is_finished:
                select()

        expected, is_finished, statuses = select(), False, set()
        background = threading.Thread(target=select_forever)
        background.start()
        for _ in range(20):
            if os.fork() == 0:
                signal.alarm(20)
                os._exit(len(os.listdir("/proc/self/task")) if select() == expected else 0)
            statuses.add(os.waitstatus_to_exitcode(os.wait()[1]))
        is_finished = True
        print(statuses)
    """)
    assert read_output(process) == "{4}"


def test_no_memory_limit_aborts_the_process():
    process = start_python("""
        instances, statuses = random.random((1000, 100, 2)), set()
        for margin in range(28_000_000, 36_000_000, 130_000):
            if os.fork() == 0:
                used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
                resource.setrlimit(resource.RLIMIT_AS, (used + margin, used + margin))
                try:
                    wcoreset.build(instances, size=5, threads=8)
                except MemoryError:
                    os._exit(7)
                os._exit(0)
            statuses.add(os.waitstatus_to_exitcode(os.wait()[1]))
        print(statuses - {0})
    """)
    assert read_output(process) == "{7}"


@pytest.mark.parametrize("threads", [1, 4, 64])
def test_memory_limit_raises_memory_error(threads):
    process = start_python(f"""
        instances = random.random((50_000, 100, 2))
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 40_000_000, resource.RLIM_INFINITY))
        try:
            wcoreset.build(instances, size=9, threads={threads})
        except MemoryError as error:
            print(error)
        resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
        print(len(wcoreset.build(small, size=9, threads={threads})))
    """)
    message, center_count = read_output(process).splitlines()
    assert message.startswith("out of memory")
    assert center_count == "9"
