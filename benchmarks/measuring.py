"""Timing calls and whole processes. Peak memory needs Linux or macOS."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
# A process starts with its parent's peak memory, so a small parent stands in between.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float | None = None

    def __str__(self):
        took = f"{self.seconds:.2f} s" if self.seconds >= 0.3 else f"{self.seconds * 1000:.0f} ms"
        return f"{took}, {self.megabytes:,.0f} MB" if self.megabytes else took


def output_of(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def process(*arguments):
    return lambda _run: Cost(*map(float, output_of("-c", _WATCHER, sys.executable, *arguments).split()))


def command(*arguments):
    return process("-m", "review_app", *arguments)


def call(work):
    def timed(run):
        start = time.perf_counter()
        work(run)
        return Cost(time.perf_counter() - start)

    return timed


def side_by_side(*sides, runs=3):
    """Medians of alternating runs, so that a busy moment falls on every side."""
    rounds = [[side(run) for side in sides] for run in range(runs)]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes or 0 for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def row(*cells):
    print("|", " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells), "|", flush=True)


def header(first, *others):
    print()
    row(first, *others)
    print("|---|" + "--:|" * len(others))


@contextmanager
def scratch_folder():
    # As an installation does, and has done for the script's libraries.
    compileall.compile_dir(HERE.parent / "review_app", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REVIEW_APP_DATA"] = folder
        yield Path(folder)
