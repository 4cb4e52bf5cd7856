"""--sensors, on a planted /sys/class."""

import os

import pytest

from harness import codes, measure, mitibench, printing, results, write

PLANTED = ["unshare", "-rm", "sh", "-c", 'mount --bind class /sys/class && exec "$@"', "sh"]


def plant(folder, **files):
    for name, text in files.items():
        write(f"class/{folder}/{name}", f"{text}\n")


def test_energy_gets_a_cost_though_its_counter_wraps():
    plant("powercap/intel-rapl:0", name="package-0", energy_uj=0, max_energy_range_uj=10_000_000)
    plant("hwmon/hwmon0", name="coretemp", temp1_input=100000, temp1_crit=100000)
    counter = "class/powercap/intel-rapl:0/energy_uj"
    script = f"echo $((($(cat {counter}) + J * 1000000) % 10000000)) > new; mv new {counter}"
    document = measure("-c", "a:env=J=3", "-c", "b:env=J=6", "--rounds", 6, "--sensors",
                       "energy,temperature", "--", "sh", "-c", script,
                       through=PLANTED)
    _, energy, temperature = document["tests"]
    assert (energy["id"], energy["unit"], energy["role"]) == ("command/sh:energy", "J", "derived")
    assert results(document, 1)["a"]["samples"] == pytest.approx([3] * 6)
    assert [energy["costs"][0][key] for key in ("low", "cost", "high")] == pytest.approx([1] * 3)
    assert temperature["results"][0]["mean"] == 100 and not temperature["costs"]
    assert "throttled" in codes(document) and document["overall"][0]["tests"] == 1


def test_sensors_are_off_unless_asked_for_and_a_missing_one_warns():
    plant("powercap", enabled=1)
    arguments = ["-c", "a:", "--rounds", 1, *printing("echo value 1")]
    assert "sensor" not in codes(measure(*arguments, through=PLANTED))
    document = measure("--sensors", "energy", *arguments, through=PLANTED)
    assert "sensor" in codes(document) and len(document["tests"]) == 1
    assert "no 'fans'" in mitibench("run", "--sensors", "fans", status=2).stderr


@pytest.mark.skipif(os.geteuid() != 0 or not {0, 1} <= os.sched_getaffinity(0),
                    reason="it needs root and CPUs 0 and 1")
def test_perf_counters_count_the_trial():
    script = "for i in 1 2 3 4 5; do taskset -p 1 $$; taskset -p 2 $$; done"
    document = measure("-c", "a:", "--rounds", 1, "--sensors", "perf", "--", "sh", "-c", script)
    counted = {test["id"]: test["results"][0]["mean"] for test in document["tests"]}
    if len(counted) == 1:
        pytest.skip("perf counters are not allowed here")
    assert counted["command/sh:cpu-migrations"] >= 9
