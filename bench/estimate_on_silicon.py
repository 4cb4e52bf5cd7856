"""estimate against the measured cost of Safe RET and retpolines, on this CPU"""

import statistics
import subprocess
from collections.abc import Iterator

from bench.common import PROGRAM, Finding
from bench.thunks import kernel, programs
from bench.thunks.case import Case

# The estimate's constants were chosen on the other cases, which are shown and not judged.
JUDGED = {"stat", "open-close", "pipe-1", "unix-1", "udp-1", "tcp-1", "tcp-16k", "read-4k",
          "write-64k", "lua5.4", "mawk", "dash", "bc", "sed", "original-awk"}

Range = tuple[float, ...]


def forecast(cases: list[Case]) -> list[tuple[Range, Range]]:
    """For each case, the ranges from exact counts and from time alone."""
    subprocess.run(["ninja", "-C", PROGRAM.parent, "forecast-thunks"], check=True,
                   stdout=subprocess.DEVNULL)
    lines = [f"{case.paying} {case.returns} {case.indirect} {case.calls} "
             f"{case.bytes_read + case.bytes_written}\n" for case in cases]
    output = subprocess.check_output([PROGRAM.parent / "forecast-thunks"], input="".join(lines),
                                     text=True)
    rows = [tuple(map(float, line.split())) for line in output.splitlines()]
    return [(row[:3], row[3:]) for row in rows]


def describe(cost: Range) -> str:
    return f"{cost[1]:.1%} ({cost[0]:.1%} to {cost[2]:.1%})"


def judge(what: str, pairs: list[tuple[Case, Range]], target: float) -> Iterator[Finding]:
    judged = [(case.cost, cost) for case, cost in pairs if case.name in JUDGED]
    error = statistics.median(abs(cost[1] / truth - 1) for truth, cost in judged)
    held = sum(cost[0] <= truth <= cost[2] for truth, cost in judged)
    yield Finding(f"median error, {what}", f"{error:.1%} of the measured cost", f"{target:.0%}",
                  error <= target)
    yield Finding(f"ranges that hold it, {what}", f"{held} of {len(judged)}", "four in five",
                  held * 5 >= len(judged) * 4)


def compare(paths: list[Case], ordinary: list[Case]) -> Iterator[Finding]:
    cases = paths + ordinary
    counted, timed = zip(*forecast(cases))
    for case, by_counts, by_time in zip(cases, counted, timed):
        yield Finding(case.name + ("" if case.name in JUDGED else " (not judged)"),
                      f"measured {case.cost:.1%}; from counts {describe(by_counts)}"
                      + (f"; from time {describe(by_time)}" if case in paths else ""))
    yield from judge("exact counts", list(zip(cases, counted)), 0.15)
    yield from judge("kernel time alone", list(zip(paths, timed)), 0.3)


def run() -> Iterator[Finding]:
    yield from compare(kernel.measure(), programs.measure())
