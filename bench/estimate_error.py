"""estimate against the measured cost of real programs, in an emulated Haswell guest"""

import json
import pathlib
import statistics
from collections.abc import Iterator
from typing import Any

from bench.common import PROGRAM, Finding, measure
from tests.system.kernels import debian_kernel, emulated

PROGRAMS = {
    "sha256sum": "sha256sum text text text text text text text text",
    "gzip": "gzip -c text",
    "sort": "sort -r text",
    "grep": "grep -rc 77 tree tree tree",
    "tar": "tar -cf copy.tar tree tree tree",
    "find": "find tree tree tree tree tree tree -size +1",
    "dd": "dd if=text of=copy bs=128",
    "sh": "for i in $(seq 40); do /bin/true; done",
}
SETUP = "seq 400000 > text; mkdir tree; cd tree; split -l 400 ../text"


def define(command: str, **more: Any) -> str:
    cases = {name: {"with": {"job": job}} for name, job in PROGRAMS.items()}
    pathlib.Path("programs.yaml").write_text(
        json.dumps({"setup": SETUP, "command": command, "cases": cases, **more}))
    return "./programs.yaml"


def run() -> Iterator[Finding]:
    guest = emulated(debian_kernel("6.1"))
    measure("calibration", *guest, "--rounds", "5")
    prices = pathlib.Path("bench.mitibench").rename("prices.mitibench").resolve()
    measured = measure(define('exec sh -c "$job" > output'), *guest, "-c", "off", "-c", "default",
                       "--rounds", "5")
    metrics = {key: {"read": f'^ {{1,2}}"{key}": ([^,]+)', "unit": "ratio", "better": "lower",
                     "least": 0} for key in ("cost", "low", "high")}
    command = f'{PROGRAM} estimate --json --calibration {prices} -- sh -c "$job" 2> output'
    estimated = measure(define(command, metrics=metrics), *guest, "-c", "default", "--rounds", "1")
    means = {test["id"]: test["results"][0]["mean"] for test in estimated["tests"]}
    errors, held = [], 0
    for test in measured["tests"]:
        truth = test["costs"][0]
        cost, low, high = (means[f"{test['id']}:{key}"] for key in metrics)
        errors.append(abs(cost / truth["cost"] - 1))
        held += low <= truth["cost"] <= high
        yield Finding(test["id"], f"measured {truth['cost']:+.0%} ({truth['low']:+.0%} to "
                      f"{truth['high']:+.0%}), estimated {cost:+.0%} ({low:+.0%} to {high:+.0%})")
    median = statistics.median(errors)
    yield Finding("median error", f"{median:.0%} of the measured cost", "25%", median <= 0.25)
    yield Finding("ranges that hold the measured cost", f"{held} of {len(errors)}", "five in six",
                  held * 6 >= len(errors) * 5)
