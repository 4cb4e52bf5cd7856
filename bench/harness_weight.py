"""The harness beside hyperfine, lscpu and perf bench"""

import os
import pathlib
import re
import statistics
import subprocess
import time
import unittest.mock
from collections.abc import Iterator

from bench.common import PROGRAM, Finding, measure


def seconds_of(*command: str | pathlib.Path) -> float:
    pathlib.Path("trials.mitibench").unlink(missing_ok=True)
    started = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.monotonic() - started


def compare(what: str, ours: list[str], theirs: list[str], pairs: int, most: float) -> Finding:
    times = [(seconds_of(PROGRAM, *ours), seconds_of(*theirs)) for _ in range(pairs)]
    own, peer = (statistics.median(pair[side] for pair in times) for side in (0, 1))
    low, ratio, high = statistics.quantiles([first / second for first, second in times])
    return Finding(what, f"{ratio:.2f} times {theirs[0]}, quartiles {low:.2f} to {high:.2f} "
                   f"({own * 1000:.1f} ms against {peer * 1000:.1f} ms)", f"{most} times",
                   ratio <= most)


def null_call_ratio() -> float:
    # Short, so that both sides of a pair meet the same spell of noise.
    printed = subprocess.check_output(["perf", "bench", "syscall", "basic", "--loop", "1000000"],
                                      text=True)
    microseconds = float(re.findall(r"([\d.]+) usecs/op", printed)[0])
    samples = measure("syscall/null", "-c", "a:", "--rounds", "20")["tests"][0]["results"][0]
    return float(statistics.mean(samples["samples"])) / 1000 / microseconds


def run() -> Iterator[Finding]:
    yield compare("status", ["status"], ["lscpu"], 31, 5)
    # It asks python3 for its version, and a version manager's wrapper takes long to answer.
    with unittest.mock.patch.dict(os.environ, PATH="/usr/bin:/bin"):
        yield compare("status --all", ["status", "--all"], ["lscpu"], 31, 5)
    yield compare("2,000 trials of /bin/true",
                  ["run", "-o", "trials.mitibench", "-c", "a:", "--rounds", "2000", "--",
                   "/bin/true"],
                  ["hyperfine", "-N", "--runs", "2000", "--export-json", "trials.json",
                   "/bin/true"], 21, 1.1)
    low, ratio, high = statistics.quantiles([null_call_ratio() for _ in range(21)])
    yield Finding("syscall/null", f"{ratio:.2f} times perf bench syscall basic, quartiles "
                  f"{low:.2f} to {high:.2f}", "0.9 to 1.1", 0.9 <= ratio <= 1.1)
