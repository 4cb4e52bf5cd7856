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


SERVED = r"""
    server:
      command: exec sh -c 'touch up; while :; do :; done'
      ready: test -e up
    command: sleep 0.3; echo value $((1000 * ${SPEED-1}))
    metric: {read: '^value (\S+)', unit: req/s}
    latency:
      rate: 50
      command: |
        echo "median: $latency_rate us"; echo "p99: $((latency_requests * ${SPEED-1})) ms"
    """


def means(document):
    return {test["id"].partition(":")[2]: test["results"][0]["mean"] for test in document["tests"]}


def test_cpu_time_is_for_a_unit_of_work_and_holds_the_servers():
    write("mine.yaml", SERVED)
    document = measure("./mine.yaml", "-c", "a:", "--rounds", 1, "--warmup", 0, "--sensors", "cpu")
    used, found = results(document)["a"]["usage"], means(document)
    per_request = 1e6 / 1000 / used["wall_seconds"]
    assert found["server-time"] == pytest.approx(used["server_cpu_seconds"] * per_request)
    assert found["cpu-time"] == pytest.approx(
        found["server-time"] + (used["user_seconds"] + used["system_seconds"]) * per_request)
    assert found["cpu-time"] == pytest.approx(found["user-time"] + found["system-time"])
    assert found["server-time"] > 0 and document["tests"][-1]["unit"] == "us/req"


def test_a_built_in_workloads_cpu_time_gets_a_cost_outside_the_overall_one():
    document = measure("syscall/null", "-c", "a:", "-c", "b:", "--rounds", 3, "--sensors", "cpu")
    own, cpu = document["tests"][:2]
    assert (cpu["id"], cpu["unit"]) == ("syscall/null:cpu-time", own["unit"])
    assert cpu["costs"][0]["low"] < cpu["costs"][0]["high"] and document["overall"][0]["tests"] == 1


def test_latency_has_a_cost_of_its_own_and_pools_only_at_one_rate():
    write("mine.yaml", SERVED.replace("sleep 0.3; ", ""))
    arguments = ["./mine.yaml", "-c", "a:", "-c", "b:env=SPEED=2", "--rounds", 2]
    document = measure(*arguments)
    assert means(document) == pytest.approx({"": 1000, "latency-p50": 50, "latency-p99": 100000})
    assert document["tests"][2]["costs"][0]["cost"] == pytest.approx(1)
    assert document["overall"][0]["cost"] == pytest.approx(-0.5)
    document = measure(*arguments, "--set", "latency_rate=70")
    assert results(document)["a"]["n"] == 4 and means(document)["latency-p50~2"] == 70
    refused = mitibench("run", *arguments, "--set", "latency_rate=x", status=2)
    assert "plain digits" in refused.stderr


def test_a_latency_step_that_fails_costs_no_trial():
    write("mine.yaml", SERVED.replace('echo "median', 'exit 3; echo "median'))
    arguments = ["./mine.yaml", "-c", "a:", "--rounds", 1, "--warmup", 0]
    assert means(measure(*arguments, "--set", "latency_rate=0")) == {"": 1000}
    document = measure(*arguments)
    assert "latency" in codes(document) and results(document)["a"]["n"] == 2
