"""one trial of each real program at the size normal, beside the time that is forecast for it"""

import json
import os
import subprocess
from collections.abc import Iterator

from bench.common import PROGRAM, Finding

# A forecast is for planning, and machines differ in speed by more than this.
FACTOR = 2


def trial_seconds(name: str) -> float | str:
    """Or else why there is none."""
    for command in (["install", "--yes", name],
                    ["run", name, "-c", "plain:", "--rounds", "1", "--warmup", "0", "-o", "r"]):
        done = subprocess.run([PROGRAM, *command], capture_output=True, text=True)
        if done.returncode != 0:
            return " ".join((done.stdout + done.stderr).split())[-300:]
    document = json.loads(subprocess.check_output([PROGRAM, "report", "r", "--format", "json"]))
    os.remove("r")
    return float(document["tests"][0]["results"][0]["trials"][0]["wall"])


def run() -> Iterator[Finding]:
    for workload in json.loads(subprocess.check_output([PROGRAM, "list", "--json"]))["workloads"]:
        name, forecast = workload["name"], workload.get("trial_seconds")
        # WebXPRT runs on its maker's web site.
        if not forecast or name == "firefox/webxprt":
            continue
        taken = trial_seconds(name)
        if isinstance(taken, str):
            yield Finding(name, taken, "it runs", False)
        else:
            yield Finding(name, f"{taken:.2f} s", f"within {FACTOR} times of {forecast:g} s",
                          1 / FACTOR <= taken / forecast <= FACTOR)
