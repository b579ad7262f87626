"""What the benchmarks share: timing calls and commands, and printing rows of a Markdown table."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
# Generated inputs are slow to make, so they are kept between runs.
WORK = Path(os.environ.get("BENCH_DIR") or Path(tempfile.gettempdir(), "wikiglean-bench"))


@dataclass(frozen=True)
class Usage:
    seconds: float
    gigabytes: float  # peak resident memory, summed over the process and its children


def seconds(work, repeats=3):
    """The median wall-clock time of `work()`."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def command(*arguments, repeats=3, variables=None):
    """The median time and the peak memory of `wikiglean ARGUMENTS`, with empty settings and folders."""
    with tempfile.TemporaryDirectory() as home:
        own = {f"WIKIGLEAN_{name}": str(Path(home, name)) for name in ("CONFIG", "CACHE_DIR", "DATA_DIR")}
        line = [sys.executable, "-m", "wikiglean", *map(str, arguments)]
        runs = [_watch(line, os.environ | own | (variables or {})) for _ in range(repeats)]
    return Usage(statistics.median(run.seconds for run in runs), max(run.gigabytes for run in runs))


def heading(title):
    print(f"\n### {title}\n\n| Work | wikiglean | Peer | Ratio | Target |\n|---|---|---|---|---|", flush=True)


def row(work, ours, peer="", ratio="", target=""):
    """One line of the table; floats are seconds, and a pair is a name and a value."""
    print("| " + " | ".join(map(_cell, (work, ours, peer, ratio, target))) + " |", flush=True)


def versus(work, ours, peer_name, peer, target=""):
    """A row that compares two times."""
    ratio = f"{peer / ours:.1f} times faster" if peer >= ours else f"{ours / peer:.2f} times its time"
    row(work, ours, (peer_name, peer), ratio, target)


def _cell(value):
    if isinstance(value, Usage):
        return f"{_cell(value.seconds)}, {value.gigabytes:.2f} GB"
    if isinstance(value, tuple):
        return f"{value[0]}: {_cell(value[1])}"
    if isinstance(value, float):
        return f"{value * 1000:.3g} ms" if value < 0.1 else f"{value:.3g} s"
    return str(value)


def _watch(line, environment):
    with tempfile.TemporaryFile() as errors:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(line, env=environment, stdout=subprocess.DEVNULL, stderr=errors)
        while True:
            try:
                status = process.wait(0.02)
                break
            except psutil.TimeoutExpired:
                peak = max(peak, _resident(process))
        taken = time.perf_counter() - began
        if status:
            errors.seek(0)
            raise RuntimeError(f"{line} failed: {errors.read().decode()}")
    return Usage(taken, peak / 1e9)


def _resident(process):
    try:
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    except psutil.Error:  # it ended while we looked
        return 0
