"""Timing whole processes side by side. Run a benchmark as `python -m benchmarks.NAME`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("EARMAP_TEST_DATA", ROOT.parent / "shared" / "data"))
EARMAP = [sys.executable, "-m", "earmap"]


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float | None = None

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s" + (f", {self.peak_mb:.0f} MB" if self.peak_mb else "")


def python(code: str) -> list[str]:
    return [sys.executable, "-c", code]


def time_process(
    command: list[object], *, runs: int = 3, before: Callable[[], object] | None = None
) -> Timing:
    """The median wall time, and the peak resident memory of the process and its workers."""
    timings = []
    for _ in range(runs):
        if before:
            before()
        timings.append(_run_once([str(word) for word in command]))
    return Timing(
        statistics.median(seconds for seconds, _ in timings), max(peak for _, peak in timings) / 1e6
    )


def time_call(call: Callable[[], object], *, runs: int = 5) -> Timing:
    """The median wall time within this process, after one call to warm up."""
    call()
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return Timing(statistics.median(seconds))


def row(*cells: object) -> None:
    """Print one row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def report(work: str, ours: Timing, peer: Timing | None = None) -> None:
    row(work, ours, peer or "", f"{peer.seconds / ours.seconds:.1f}x" if peer else "")


def _run_once(command: list[str]) -> tuple[float, int]:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = psutil.Popen(command, stdout=output, stderr=output, cwd=ROOT)
        peak = 0
        while process.poll() is None:
            peak = max(peak, _resident_bytes(process))
            try:
                process.wait(timeout=0.05)
            except psutil.TimeoutExpired:
                continue
        seconds = time.perf_counter() - start
        if process.returncode:
            output.seek(0)
            sys.stderr.buffer.write(output.read())
            raise subprocess.CalledProcessError(process.returncode, command)
    return seconds, peak


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    except psutil.NoSuchProcess:
        return 0
