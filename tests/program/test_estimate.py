"""estimate and status --cost, and what attribute refuses."""

import json
import os
import pathlib
import sqlite3
import subprocess

import pytest

from harness import RESULT, is_alive, lines_of, measure, mitibench, prose

THREADS_AND_CHILDREN = """
import os, subprocess, threading
def work():
    for _ in range(20000):
        os.getppid()
threads = [threading.Thread(target=work) for _ in range(3)]
for thread in threads:
    thread.start()
    thread.join()
for _ in range(3):
    subprocess.run(["dd", "if=/dev/zero", "of=/dev/null", "bs=1", "count=5000", "status=none"])
"""
COPY = ["dd", "if=/dev/zero", "of=/dev/null", "bs=1", "count=20000", "status=none"]


def estimate(*arguments, **options):
    return json.loads(mitibench("estimate", "--json", *arguments, **options).stdout)


@pytest.fixture
def privileged():
    if estimate("--", "true")["only_reads_and_writes"]:
        pytest.skip("counting every system call is not allowed here")


@pytest.fixture
def paid():
    mechanisms = json.loads(mitibench("status", "--json").stdout)["mechanisms"]
    if not mechanisms:
        pytest.skip("this machine pays for no mechanism")
    return mechanisms


@pytest.mark.parametrize("command", [COPY, ["/usr/bin/python3", "-c", THREADS_AND_CHILDREN]],
                         ids=["one", "threads-and-children"])
def test_the_count_agrees_with_strace(privileged, command):
    subprocess.run(["strace", "-f", "-c", "-U", "calls,name", "-o", "count", *command], check=True)
    traced = int(lines_of("count")[-1].split()[0])
    counted = estimate("--", *command)["counts"]["system_calls"]
    print(counted, traced)
    assert counted == pytest.approx(traced, rel=0.02)


def test_without_the_privilege_it_counts_less_and_says_so():
    # Root in a user namespace may open no tracepoint.
    found = estimate("--", *COPY, through=["unshare", "-r"])
    if not found["only_reads_and_writes"]:
        pytest.skip("this kernel lets anyone count, or keeps no I/O counts")
    assert found["counts"]["system_calls"] == pytest.approx(40000, rel=0.02)
    assert found["counts"]["page_faults"] > 0 and found["counts"]["interrupts"] is None
    assert "other than reads and writes" in found["cannot_see"][0]


def test_it_is_called_an_estimate_and_keeps_the_commands_output_apart(paid):
    done = mitibench("estimate", "--", "sh", "-c", "echo $((6 * 7000))")
    assert done.stdout.startswith("Estimate") and "It cannot see" in done.stdout
    assert "42000" in done.stderr and "42000\n" not in done.stdout


def test_a_failed_command_gets_no_estimate_and_leaves_nothing():
    done = mitibench("estimate", "--", "sh", "-c", "sleep 99 & echo $! > pid; exit 3", status=1)
    assert not done.stdout and "status 3" in done.stderr
    assert not is_alive(int(lines_of("pid")[0]))


def test_a_running_process_and_the_machine():
    busy = subprocess.Popen(COPY[:4])
    try:
        own = estimate("--pid", busy.pid, "--for", "0.5s")
        whole = estimate("--system", "--for", "0.5s")
    finally:
        busy.kill()
        busy.wait()
    assert own["of"] == whole["of"] == "CPU time"
    assert own["counts"]["system_calls"] > 100 and whole["counts"]["interrupts"] > 0
    assert "no process" in mitibench("estimate", "--pid", busy.pid, status=2).stderr


def plant_calibration(**changes):
    """In it, a null call takes 3 ns with this machine's mechanisms, and 1 without."""
    measure("syscall/null", "-c", "with:", "-c", "without:", "--rounds", 3, "--size", "smoke")
    with sqlite3.connect(RESULT) as database:
        database.execute("UPDATE trials SET value = 3 - 2 * run + round / 1000.0")
        database.execute("UPDATE runs SET state = json_set(state, '$.mechanisms', json('[]')) "
                         "WHERE config = 'without'")
        for column, (key, value) in changes.items():
            database.execute(f"UPDATE runs SET {column} = json_set({column}, ?, ?)", [key, value])
    database.close()


def test_a_calibration_gives_the_prices(paid):
    plant_calibration()
    found = estimate("--calibration", RESULT, "--", *COPY)
    assert found["prices"]["system_calls"]["seconds"] == pytest.approx(2e-9)
    counts = found["counts"]
    crossings = counts["system_calls"] + counts["page_faults"] + (counts["interrupts"] or 0)
    extra = found["extra"]["seconds"]
    assert extra == pytest.approx(2e-9 * crossings)
    cpu = found["seconds"]["user"] + found["seconds"]["system"]
    assert found["cpu"]["cost"] == pytest.approx(cpu / (cpu - extra) - 1)
    assert found["low"] < found["cost"] < found["high"]


@pytest.mark.parametrize("changes, words", [
    ({"state": ("$.kernel", "2.6.32")}, "Linux 2.6.32"),
    ({"facts": ("$.cpu", "Pentium")}, "from Pentium"),
    ({"state": ("$.mechanisms[#]", "expoline")}, "what this machine does"),
])
def test_a_calibration_from_elsewhere_is_refused(changes, words):
    plant_calibration(**changes)
    said = mitibench("estimate", "--calibration", RESULT, "--", "touch", "ran", status=2).stderr
    assert words in said and RESULT in said and not os.path.exists("ran")


def test_status_prices_each_mechanism_in_use(paid):
    prices = json.loads(mitibench("status", "--cost", "--json").stdout)["prices"]
    assert [each["mechanism"] for each in prices] == paid
    timeable = {"verw", "retpoline", "rsb-fill", "swapgs-fence", "safe-ret", "bhb-clear"}
    assert all(each["seconds"] is not None for each in prices if each["mechanism"] in timeable)


def test_bare_run_with_nothing_to_switch_gives_the_estimate():
    planned = mitibench("run", "--on", "host", "--dry-run", "--", "true").stdout
    if "Config " in planned:
        pytest.skip("this machine has a live switch")
    done = mitibench("run", "--on", "host", "--prepare", "touch ready", "--", "rm", "ready")
    assert done.stdout.startswith("Estimate") and not list(pathlib.Path().glob("*.mitibench"))


@pytest.mark.parametrize("arguments, words", [
    (["estimate"], "give one of"),
    (["estimate", "--system", "--", "true"], "give one of"),
    (["estimate", "--", "no-such-program"], "PATH"),
    (["attribute", "--on", "host"], "needs boots"),
    (["attribute", "-c", "default", "-c", "nosmt"], "one config"),
    (["attribute", "-c", "ssbd"], "chosen at boot"),
    (["attribute", "--keep", "user-kernel,network"], "'network' is no attack path"),
])
def test_bad_usage(arguments, words):
    assert words in prose(mitibench(*arguments, status=2).stderr)
