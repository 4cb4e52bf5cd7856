"""The user's own command, and what becomes of trials that go wrong."""

import contextlib
import functools
import operator
import os
import pathlib

import pytest

from harness import (RESULT, WORKER, children_of, codes, is_alive, lines_of, measure, mitibench,
                     printing, prose, results, start, wait_until)

ONE = ["-c", "a:", "--rounds", 2]
ESCAPE = "setsid sh -c 'echo $$ >> pids; exec sleep 1000' & until [ -s pids ]; do :; done; "


def test_time_and_usage_are_recorded():
    document = measure(*ONE, "--name", "job", "--", "dd", "if=/dev/zero", "of=/dev/null", "bs=64M",
                       "count=1")
    assert (document["tests"][0]["id"], document["tests"][0]["unit"]) == ("command/job", "s")
    result = results(document)["a"]
    usage = result["usage"]
    assert usage["wall_seconds"] == pytest.approx(result["mean"])
    assert usage["peak_memory_bytes"] > 64 << 20
    assert usage["user_seconds"] + usage["system_seconds"] > 0 and usage["minor_faults"] > 0
    assert usage["voluntary_switches"] >= 0


def test_the_command_keeps_its_folder_environment_and_namespaces():
    measure("-c", "zebra:env=X=a b=c", "--rounds", 1, "--", "sh", "-c",
            'env > seen; readlink /proc/self/ns/net >> seen; printf %s "$0" > zero',
            os.fsdecode(b"\xff; $(x)"), env={"KEPT": "yes"})
    seen = lines_of("seen")
    assert {"X=a b=c", "KEPT=yes", os.readlink("/proc/self/ns/net")} <= set(seen)
    assert "zebra" not in "".join(seen)
    assert pathlib.Path("zero").read_bytes() == b"\xff; $(x)"


def test_prepare_runs_before_each_trial_under_its_config():
    document = measure("-c", "a:env=V=3", "-c", "b:env=V=6", "--rounds", 2, "--prepare",
                       "echo value $V > ready", *printing("cat ready && rm ready"))
    assert results(document)["b"]["samples"] == [6, 6]


def test_a_quick_failure_is_no_speed_up():
    shown = mitibench("run", "-o", RESULT, "-c", "a:env=CODE=0", "-c", "b:env=CODE=3", "--rounds",
                      9, "--", "sh", "-c", "echo no such target; exit $CODE", status=1).stdout
    assert "b failed on command/sh: it exited with status 3 (3 trials). > no such" in prose(shown)
    document = measure("-c", "a:env=CODE=0", "--rounds", 1, "--", "sh", "-c",
                       "echo no such target; exit $CODE")
    failed = results(document)["b"]
    assert (failed["status"], failed["mean"], failed["n"]) == ("failed", None, 0)
    assert failed["log"] == "no such target\n"
    assert document["tests"][0]["costs"] == document["overall"] == []


@pytest.mark.parametrize("arguments, reason", [
    (["--", "no-such-program"], "not in PATH"),
    (["--", "/dev/null"], "Permission denied"),
    (["--", "sh", "-c", "kill -SEGV $$"], "signal 11"),
    (["--", "sh", "-c", "kill 0"], "signal 15"),
    (["--prepare", "false", "--", "true"], "preparing"),
    (printing("echo nothing"), "no match"),
    (printing("echo value 5; exit 1"), "status 1"),
])
def test_failures_are_recorded_with_their_reason(arguments, reason):
    result = results(measure(*ONE, *arguments, status=1))["a"]
    assert (result["status"], result["samples"]) == ("failed", [])
    assert reason in result["reason"]


def test_one_failure_among_many_is_unscored_and_told():
    document = measure("-c", "a:", "--rounds", 5, *printing(
        "echo >> calls; n=$(wc -l < calls); echo value $n; [ $n != 3 ]"), status=1)
    assert results(document)["a"]["samples"] == [1, 2, 4, 5]
    assert "failed-trials" in codes(document)


def test_a_hung_trial_is_ended_with_all_its_children():
    document = measure("-c", "a:", "--rounds", 1, "--timeout", "2s", "--", "sh", "-c",
                       ESCAPE + "trap '' TERM; sleep 1000", status=1)
    assert results(document)["a"]["status"] == "timeout"
    assert lines_of("pids") and not any(map(is_alive, lines_of("pids")))


def test_a_finished_trial_leaves_no_daemon():
    measure("-c", "a:", "--rounds", 1, "--", "sh", "-c", ESCAPE + "true")
    assert lines_of("pids") and not any(map(is_alive, lines_of("pids")))


def test_endless_output_is_bounded():
    result = results(measure("-c", "a:", "--rounds", 1, "--timeout", "1s", "--", "yes",
                             status=1))["a"]
    assert result["status"] == "timeout" and len(result["log"]) <= 65536


def test_units_are_converted():
    document = measure("-c", "a:env=V=944 us", "-c", "b:env=V=1.09 ms", "--rounds", 2,
                       *printing("echo value $V"))
    assert document["tests"][0]["unit"] == "s"
    assert document["overall"][0]["cost"] == pytest.approx(1090 / 944 - 1)


def test_units_that_cannot_be_converted_are_refused():
    document = measure("-c", "a:env=V=944 Kops", "-c", "b:env=V=1.09 Mops", "--rounds", 2,
                       *printing("echo value $V"), status=1)
    assert sorted(result["status"] for result in results(document).values()) == ["failed", "ok"]
    assert document["overall"] == []


def cpus_of_family(pid):
    """{program: the CPUs that it may use} for a process and the line of its descendants."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        own = {pathlib.Path(os.readlink(f"/proc/{pid}/exe")).name: os.sched_getaffinity(pid)}
        return functools.reduce(operator.or_, map(cpus_of_family, children_of(pid)), own)
    return {}


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs a spare CPU")
def test_the_harness_keeps_off_the_cpu_of_a_built_in_workload():
    process = start("run", "syscall/null", "-c", "a:", "--size", "full", "--rounds", 10000)
    seen = {}

    def worker_is_pinned():
        seen.clear()
        seen.update(cpus_of_family(process.pid))
        return "mitibench-agent" in seen and len(seen.get(WORKER.name, [])) == 1 and (
            seen[WORKER.name] != seen["mitibench-agent"])

    try:
        wait_until(worker_is_pinned)
    finally:
        process.terminate()
        process.communicate()
    assert not seen[WORKER.name] & (seen["mitibench"] | seen["mitibench-agent"])


def test_a_command_after_a_built_in_workload_has_every_cpu():
    document = measure("syscall/null", "-c", "a:", "--rounds", 1, *printing("echo value $(nproc)"))
    assert results(document, 1)["a"]["mean"] == len(os.sched_getaffinity(0))
