"""one trial of each real program at the size normal, beside the time that is forecast for it"""

import csv
import json
import os
import subprocess
import time
from collections.abc import Iterator

from bench.common import PROGRAM, Finding

# A forecast is for planning, and machines differ in speed by more than this.
FACTOR = 2


def seconds_of(*arguments: str) -> float:
    started = time.monotonic()
    subprocess.run([PROGRAM, *arguments], check=True, capture_output=True, text=True)
    return time.monotonic() - started


def check(name: str, forecast: float) -> Finding:
    installing = seconds_of("install", "--yes", name)
    whole = seconds_of("run", name, "-c", "plain:", "--rounds", "1", "--warmup", "0", "-o", "r")
    table = subprocess.check_output([PROGRAM, "report", "r", "--format", "csv"], text=True,
                                    stderr=subprocess.DEVNULL)
    os.remove("r")
    timed = float(next(csv.DictReader(table.splitlines()))["wall_seconds"])
    # A further trial repeats some of the set-up, such as a server's start, but not all of it.
    return Finding(name, f"{timed:.2f} s, {whole:.2f} s with set-up, {installing:.0f} s to install",
                   f"within {FACTOR} times of {forecast:g} s",
                   timed / FACTOR <= forecast <= whole * FACTOR)


def run() -> Iterator[Finding]:
    for workload in json.loads(subprocess.check_output([PROGRAM, "list", "--json"]))["workloads"]:
        name, forecast = workload["name"], workload.get("trial_seconds")
        # WebXPRT runs on its maker's web site.
        if not forecast or name == "firefox/webxprt":
            continue
        try:
            yield check(name, forecast)
        except subprocess.CalledProcessError as failure:
            said = " ".join((failure.stdout + failure.stderr).split())
            yield Finding(name, said[-300:], "it runs", False)
