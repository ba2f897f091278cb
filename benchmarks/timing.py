"""Times a program, and notes its peak memory."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    peak_mb: float
    processor_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_mb:,.0f} MB"


def run(*words: str | Path, stdin: Path = Path(os.devnull), stdout: Path = Path(os.devnull)) -> Timing:
    with stdin.open("rb") as source, stdout.open("wb") as sink, tempfile.TemporaryFile() as messages:
        started = time.perf_counter()
        child = subprocess.Popen(words, stdin=source, stdout=sink, stderr=messages)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            messages.seek(0)
            sys.exit(f"{words[0]} ended with status {child.returncode}: {messages.read()[-400:]!r}")
    return Timing(seconds, usage.ru_maxrss / 1000, usage.ru_utime + usage.ru_stime)


def median_of(rounds: int, measure: Callable[[], Timing]) -> Timing:
    return median([measure() for _ in range(rounds)])


def median(timings: Sequence[Timing]) -> Timing:
    """The median time, with the highest peak."""
    return Timing(
        statistics.median(t.seconds for t in timings),
        max(t.peak_mb for t in timings),
        statistics.median(t.processor_seconds for t in timings),
    )


@dataclass(frozen=True)
class Spread:
    """How a program's processor time would spread over more cores."""

    serial_share: float
    seconds: float


def spread_over(cores: int, *words: str | Path) -> Spread:
    """Gives the program that many threads, and counts every 20 ms how many of them could run. Needs Linux."""
    own_cores = len(os.sched_getaffinity(0))
    environment = os.environ | {"RAYON_NUM_THREADS": str(cores)}
    work = serial = seconds = 0.0
    with subprocess.Popen(
        words, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as child:
        last = time.perf_counter()
        while child.poll() is None:
            time.sleep(0.02)
            runnable = max(1, runnable_threads(child.pid))
            now = time.perf_counter()
            done, last = (now - last) * min(runnable, own_cores), now
            work += done
            serial += done if runnable == 1 else 0
            seconds += done / min(runnable, cores)
    if child.returncode:
        sys.exit(f"{words[0]} ended with status {child.returncode}")
    return Spread(serial / work, seconds)


def runnable_threads(process: int) -> int:
    count = 0
    # A thread, or the whole process, can end at any moment.
    with contextlib.suppress(OSError):
        for thread in Path(f"/proc/{process}/task").iterdir():
            with contextlib.suppress(OSError):
                count += (thread / "stat").read_bytes().rpartition(b") ")[2].startswith(b"R")
    return count
