"""Fits the estimate's model to bench/estimates/measured.jsonl and published.tsv.

With --measure it first measures those cases on this CPU, which needs root and an idle machine.
The rows of other kinds of CPU are kept.
"""

import contextlib
import dataclasses
import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import numpy
from scipy.optimize import least_squares

from bench.common import PROGRAM, ROOT
from bench.estimates import published, record
from bench.estimates.replay import MODEL_FILE, Model, Replay, fitted_model

FOLDS = 6
# Where each fit starts, and the least and the most that is physically plausible.
OF_SAMPLES = {"work_a_branch": (2, 0.5, 10), "density_in_memory": (0.7, 0.05, 1.5),
              "density_in_network": (0.7, 0.05, 1.5), "density_in_scheduling": (0.3, 0.05, 1.5),
              "crossing_in_kernel": (0.4, 0.1, 1), "cycles_a_byte": (0.04, 0.005, 1)}
OF_KERNEL_TIME = {"branches_a_call": (100, 11, 1000), "waking_factor": (3, 0.3, 20),
                  "kernel_share_of_short_processes": (0.7, 0.2, 1)}
OF_BARRIERS = {"barrier_refill_level": (10, 0.1, 1000)}
OF_ENTRIES = {"entry_refill_level": (2, 0.01, 20), "entry_refill_cycles": (1e4, 1e3, 1e6)}


@dataclasses.dataclass
class Check:
    """One comparison. Its error is a logarithm, from the estimates of its observations."""

    kind: str
    program: str
    observations: list[Any]
    error: Callable[..., float]


def log_ratio(estimate: float, truth: float) -> float:
    # A cost of under 1% is as good as none.
    return math.log((estimate + 0.01) / (truth + 0.01))


def cost_of(found: Any, *mechanisms: str) -> float:
    """As `run` would give it: against the same work with the other mitigations on."""
    part = sum(found["parts"][mechanism] for mechanism in mechanisms)
    return float(part / (1 + found["cost"] - part))


def cpu_seconds(seen: Any) -> float:
    return float(seen["seconds"]["user"] + seen["seconds"]["system"])


def error_against_counts(row: Any) -> Callable[[Any], float]:
    """Prices are least times, so they are set against the quicker of the two runs."""
    time, exact = row["root"]["timings"], row["exact"]
    plain = time["instruction/callers"]
    share = ((exact[1] * (time["instruction/callers-safe-ret"] - plain) / 168
              + exact[2] * (time["instruction/callers-retpoline"] - plain) / 56)
             / min(cpu_seconds(row["root"]), cpu_seconds(row["nobody"])))
    # Another kernel's counts can exceed the whole time. No more was ever measured than this.
    share = min(share, 0.83)
    return lambda found: log_ratio(cost_of(found, "safe-ret", "retpoline"), share / (1 - share))


def error_in_cost(row: Any) -> Callable[[Any], float]:
    return lambda found: log_ratio(found["cost"], row["cost"])


def error_in_extra(row: Any) -> Callable[[Any], float]:
    return lambda found: math.log((1 + 1 / row["cost"]) / (1 + 1 / found["cost"]))


def error_in_entries(row: Any) -> Callable[[Any], float]:
    faults = row["root"]["counts"]["page_faults"]
    return lambda found: math.log((found["calls"] + faults) / (row["exact"][4] + faults))


def kernel_checks(rows: list[Any]) -> list[Check]:
    checks = []
    for row in rows:
        name = row["name"]
        if row["kind"] == "thunks":
            checks.append(Check("counted", name, [row["counted"]], error_in_extra(row)))
        if row["kind"] == "thunks" and row["timed"]:
            checks.append(Check("timed", name, [row["timed"]], error_in_cost(row)))
        if row["kind"] == "bases":
            checks.append(Check("nobody", name, [row["nobody"], row["root"]],
                                lambda nobody, root: log_ratio(nobody["cost"], root["cost"])))
        if row["kind"] == "bases" and row["exact"]:
            checks.append(Check("samples", name, [row["root"]], error_against_counts(row)))
            checks += [Check(f"{who} calls", name, [row[who]], error_in_entries(row))
                       for who in ("root", "nobody")]
    return checks


def barrier_error(row: Any) -> Callable[[Any], float]:
    truth = row["seconds"] / (cpu_seconds(row["root"]) - row["seconds"])
    return lambda found: log_ratio(cost_of(found, "ibpb"), truth)


def barrier_checks(rows: list[Any]) -> list[Check]:
    """A program runs the same code on any CPU, so one recording of its size serves them all."""
    rows = [row for row in rows if row["kind"] == "barrier"]
    sizes = {row["name"]: row["root"]["code_bytes"] for row in rows
             if row["root"].get("code_bytes")}
    seen = [row["root"] | {"code_bytes": sizes[row["name"]],
                           "cpu": {"microarchitecture": row["cpu"]}} for row in rows]
    return [Check("barrier", row["name"], [each], barrier_error(row))
            for row, each in zip(rows, seen)]


def published_error(row: published.Row) -> Callable[[Any], float]:
    return lambda found: log_ratio(published.switched_cost(row.comparison, found["parts"]),
                                   row.cost)


def published_checks(rows: list[Any]) -> list[Check]:
    return [Check("published", row.job,
                  [seen["root"] | {"there": published.status_of(row.comparison)}],
                  published_error(row))
            for row in published.cases(judged=False) for seen in rows
            if (seen["kind"], seen["name"]) == ("published", row.job)]


def sibling_factor() -> float:
    costs: dict[str, dict[str, float]] = {}
    for row in published.read_rows():
        costs.setdefault(row.comparison, {})[row.job] = row.cost
    idle, busy = published.SIBLINGS
    return statistics.geometric_mean(each[busy] / each[idle] for each in costs.values()
                                     if idle in each)


def fit(model: Model, numbers: dict[str, Any], checks: list[Check]) -> dict[str, list[float]]:
    """Puts the best numbers in the model. Gives the errors of programs that were left out."""
    start, least, most = numpy.log(list(numbers.values())).T
    # Calls are inferred far less exactly than costs, and must not outweigh them.
    weights = numpy.array([0.3 if "calls" in check.kind else 1 for check in checks])
    with Replay([seen for check in checks for seen in check.observations]) as replay:
        def errors(logs: Any) -> Any:
            found = iter(replay.under(model | dict(zip(numbers, numpy.exp(logs)))))
            return numpy.array([check.error(*(next(found) for _ in check.observations))
                                for check in checks])

        def best(taken: Any, first: Any) -> Any:
            return least_squares(lambda logs: (errors(logs) * weights)[taken], first,
                                 bounds=(least, most), loss="soft_l1", f_scale=0.2, ftol=1e-5,
                                 diff_step=1e-5).x

        programs = sorted({check.program for check in checks})
        folds = numpy.array([programs.index(check.program) % FOLDS for check in checks])
        unseen = numpy.zeros(len(checks))
        for fold in range(FOLDS):
            unseen[folds == fold] = errors(best(folds != fold, start))[folds == fold]
        model |= dict(zip(numbers, numpy.exp(best(folds >= 0, start))))
    by_kind: dict[str, list[float]] = {}
    for check, error in zip(checks, unseen):
        by_kind.setdefault(check.kind, []).append(error)
        print(f"{check.kind:12} {check.program:24} {math.expm1(error):+6.0%}")
    return by_kind


def size_of(errors: list[float]) -> float:
    """A range reaches 1.5 times this, and is to hold seven errors in eight."""
    return float(numpy.quantile(numpy.abs(errors), 7 / 8) / 1.5)


def errors_between_kernels() -> list[float]:
    """Counts are often of another kernel than the one that runs."""
    branches: dict[str, list[float]] = {}
    for row in json.loads((ROOT / "workloads/counts.json").read_text()):
        branches.setdefault(row["test"], []).append(row["returns"] + row["indirect-branches"])
    return [math.log(max(each) / min(each)) for each in branches.values() if min(each) >= 1]


def fit_each_group(model: Model, rows: list[Any]) -> dict[str, list[float]]:
    # Samples are fitted to counts and to measurements, and kernel time then to samples.
    checks = kernel_checks(rows)
    errors = fit(model, OF_SAMPLES, [check for check in checks if "nobody" not in check.kind])
    errors |= fit(model, OF_KERNEL_TIME, [check for check in checks if "nobody" in check.kind])
    errors["calls"] = errors["root calls"] + errors["nobody calls"]
    errors |= fit(model, OF_BARRIERS, barrier_checks(rows))
    return errors | fit(model, OF_ENTRIES, published_checks(rows))


def fit_all(rows: list[Any]) -> Model:
    model = fitted_model() | {"busy_sibling_factor": sibling_factor()}
    model |= {name: start for name, (start, _, _)
              in {**OF_SAMPLES, **OF_KERNEL_TIME, **OF_BARRIERS, **OF_ENTRIES}.items()}
    # Each group rests a little on the later ones, so the first pass only brings them near.
    with contextlib.redirect_stdout(None):
        fit_each_group(model, rows)
    errors = fit_each_group(model, rows) | {"kernels": errors_between_kernels()}
    size = {kind: size_of(each) for kind, each in errors.items()}
    return model | {"error_of_counts": math.hypot(size["counted"], size["kernels"]),
                    "error_of_samples": size["samples"],
                    # Kernel time is checked against samples, and so has their errors too.
                    "error_of_kernel_time": math.hypot(size["nobody"], size["samples"]),
                    "error_of_inferred_calls": size["calls"], "error_of_barriers": size["barrier"],
                    "error_of_published": size["published"]}


def measure() -> None:
    status = json.loads(subprocess.check_output([PROGRAM, "status", "--json"]))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        record.save(status["cpu"]["microarchitecture"],
                    record.record_programs() + record.record_barriers() + record.record_thunks()
                    + record.record_published(status))


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["--measure"]):
        sys.exit(__doc__)
    if sys.argv[1:]:
        measure()
    lines = [f"    .{name} = {float(f'{number:.3g}'):g},\n"
             for name, number in fit_all(record.load()).items()]
    MODEL_FILE.write_text('// Written by `./dev fit`.\n#include "measure/estimate/model.h"\n\n'
                          f"const Model fitted_model = {{\n{''.join(lines)}}};\n")
    print("".join(lines), end="")
