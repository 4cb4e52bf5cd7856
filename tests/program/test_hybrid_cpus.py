"""Cores of two kinds, planted in /sys."""

import os
import re
import subprocess

import pytest

from harness import (SANITIZED, WORKER, codes, lines_of, measure, with_files_replaced, write)

pytestmark = pytest.mark.skipif(not {0, 1} <= os.sched_getaffinity(0), reason="needs CPUs 0 and 1")
BOTH = ["taskset", "-c", "0,1"]
ONE_CONFIG = ["-c", "a:", "--rounds", 1]


def after(script):
    return [*with_files_replaced({})[:4], script + ' && exec "$@"', "sh"]


@pytest.mark.skipif(SANITIZED, reason="LeakSanitizer does not work under strace")
@pytest.mark.parametrize("files, cpus", [
    ({"none": ""}, [1, 0]),
    ({"cpu_atom/cpus": "1"}, [0, 1]),
    ({"cpu_atom/cpus": "1-7,16"}, [0, 1]),
    ({"cpu_atom/cpus": "0,10-15"}, [1, 0]),
    ({"system/cpu/cpu0/cpu_capacity": "1024", "system/cpu/cpu1/cpu_capacity": "446"}, [0, 1]),
    ({"system/cpu/cpu0/cpu_capacity": "446", "system/cpu/cpu1/cpu_capacity": "446"}, [1, 0]),
])
def test_a_built_in_workload_takes_the_strongest_core(files, cpus):
    for name, text in files.items():
        write(f"devices/{name}", text + "\n")
    subprocess.run([*after("mount --bind devices /sys/devices"), *BOTH, "strace", "-fo", "calls",
                    "-e", "sched_setaffinity", WORKER, "switch/thread-cross-cpu", "--iterations",
                    "1"], check=True)
    assert [int(cpu) for cpu in re.findall(r"\[(\d+)", "".join(lines_of("calls")))] == cpus


def test_the_kinds_of_core_are_named_and_never_pooled():
    write("devices/cpu_atom/cpus", "1\n")
    os.mkdir("devices/system")
    hybrid = after("mount --rbind /sys/devices/system devices/system && "
                   "mount --rbind devices /sys/devices")
    assert "cores" not in codes(measure("syscall/null", *ONE_CONFIG,
                                        through=[*hybrid, "taskset", "-c", "0"]))
    measure("syscall/null", *ONE_CONFIG, through=[*hybrid, "taskset", "-c", "1"])
    document = measure("syscall/null", *ONE_CONFIG, through=[*hybrid, *BOTH])
    assert [run["state"]["cores"] for run in document["runs"]] == [
        "performance", "efficiency", "mixed"]
    said = " ".join(each["text"] for each in document["warnings"] if each["code"] == "cores")
    assert "efficiency cores only" in said and "held on a performance core" in said


@pytest.mark.skipif(SANITIZED, reason="LeakSanitizer does not work under strace")
@pytest.mark.parametrize("error, cause", [("ENOENT", "does not offer"), ("EACCES", "forbids")])
def test_hardware_counters_are_asked_of_each_kind_and_a_refusal_gives_its_cause(error, cause):
    for name, number in ("cpu_core", 4), ("cpu_atom", 10):
        write(f"monitors/{name}/cpus", "0\n")
        write(f"monitors/{name}/type", f"{number}\n")
    write("monitors/uncore/type", "11\n")
    document = measure(*ONE_CONFIG, "--sensors", "perf", "--", "true", through=[
        *after("mount --bind monitors /sys/bus/event_source/devices"), "strace", "-fo", "calls",
        "-e", "perf_event_open", "-e", f"inject=perf_event_open:error={error}"])
    # An older strace shows only the number.
    asked = re.findall(r"config=(\w+)(?:<<32\|PERF_COUNT_HW_CPU_CYCLES|00000000 )",
                       "".join(lines_of("calls")))
    assert {int(number, 16) for number in asked} == {4, 10}
    assert any(cause in warning["text"] for warning in document["warnings"])
