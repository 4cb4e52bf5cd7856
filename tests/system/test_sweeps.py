"""Sweeps of real kernels in emulated guests, and the gate on their exact counts."""

import json
import os
import pathlib
import shutil
import subprocess

import pytest

from harness import RESULT, codes, measure, mitibench, prose, report, start, wait_until
from kernels import emulated, newest_package
from small_kernels import PLANTED_CALLS, small_kernels


def samples_so_far():
    if not pathlib.Path(RESULT).exists():
        return 0
    return sum(each["n"] for test in report()["tests"] for each in test["results"])


def test_a_sweep_that_is_killed_goes_on_to_both_costs_and_their_change(kernel, newer_kernel):
    process = start("run", "syscall/null", *emulated(kernel), "--kernel", newer_kernel,
                    "--rounds", 3, "--trials", 2, "-o", RESULT)
    try:
        process.stderr.readline()
        wait_until(lambda: samples_so_far() >= 5, 1500)
    finally:
        process.kill()
        process.communicate()
    assert "unfinished" in codes(report())
    mitibench("resume", RESULT, timeout=1500)

    document = report()
    old, new = (path.name.removeprefix("vmlinuz-") for path in (kernel, newer_kernel))
    assert [(run["context"]["kernel"], run["config"]) for run in document["runs"]] == [
        (old, "off"), (old, "default"), (new, "off"), (new, "default")]
    assert [each["n"] for each in document["tests"][0]["results"]] == [3] * 4
    before, after = (each["cost"] for each in document["overall"])
    change = document["changes"][0]
    print(before, after, change)
    assert (change["from"], change["to"]) == (old, new) and before > 0 and after > 0
    assert change["change"] == pytest.approx((1 + after) / (1 + before) - 1)
    assert prose(mitibench("report", RESULT).stdout).count("The config default switches on") == 1
    assert "confounded" not in codes(document) and not document["fleet"]
    assert "emulator's timings" in prose(mitibench("check", RESULT, "--max", "5%", status=3).stdout)


def test_a_package_boots_and_a_kernel_that_does_not_is_named(kernel):
    subprocess.run(["apt-get", "download", "-qq", newest_package("6.12")], check=True)
    # With its modules out of reach, it cannot find its line to mitibench.
    broken = shutil.copy(kernel, "vmlinuz-broken")
    (package,) = pathlib.Path().glob("*.deb")
    done = mitibench("run", "syscall/null", *emulated(broken), "--kernel", package,
                     "--rounds", 1, "--trials", 1, "-c", "default", "-o", RESULT, status=1,
                     env={"XDG_CACHE_HOME": os.path.abspath("cache")}, timeout=1500)
    assert f"default on {kernel.name.removeprefix('vmlinuz-')} failed" in prose(done.stdout)
    assert "the guest cannot" in prose(done.stdout)
    assert [each["status"] for each in report()["tests"][0]["results"]] == ["failed", "ok"]


def count(*kernels):
    pathlib.Path(RESULT).unlink(missing_ok=True)
    return measure("syscall/null", "--accel", "tcg", "--sensors", "counts",
                   *(word for kernel in kernels for word in ("--kernel", kernel)), timeout=900)


def test_the_count_gate_names_the_planted_function():
    document = count(*small_kernels())
    (branches,) = [each for each in document["count_changes"] if each["test"].endswith("branches")]
    assert branches["after"] - branches["before"] == PLANTED_CALLS
    assert branches["functions"] == [
        {"function": "planted_calls", "before": 0, "after": PLANTED_CALLS}]
    said = prose(mitibench("check", RESULT, "--max", "5%", status=1).stdout)
    print(said)
    assert "exact counts" in said and f"planted_calls (+{PLANTED_CALLS})" in said
    assert "in planted_calls 10" in prose(mitibench("report", RESULT).stdout)


def test_the_count_gate_passes_the_same_kernel_twice(request):
    plain, _ = small_kernels()
    for _ in range(20 if request.config.getoption("large") else 2):
        count(plain, plain)
        gate = json.loads(mitibench("check", RESULT, "--max", "1%", "--json").stdout)
        assert (gate["gate"], len(gate["items"])) == ("counts", 6)
