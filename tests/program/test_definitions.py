"""Workloads and suites that are defined in YAML."""

import json
import os

import pytest

from harness import ROOT, WITHOUT_NAMESPACES, codes, measure, mitibench, prose, results, write

ONCE = ["--rounds", 1, "--warmup", 0, "-c", "a:"]
VALUE = "metric: {read: '^value (\\S+)', unit: ms}\n"


def outcome(text, *arguments, **options):
    write("mine.yaml", text)
    return results(measure("./mine.yaml", *ONCE, *arguments, **options))["a"]


@pytest.mark.parametrize("suite, count, configs", [
    ("kpti-2018", 20, ["no-pti-no-retpoline", "pti-retpoline"]),
    ("mds-2019", 34, ["no-verw", "default"]),
    ("coffee-lake-2019", 63, ["off", "default"]),
])
def test_a_study_suite_has_a_test_for_each_published_result(suite, count, configs):
    suites = json.loads(mitibench("list", "--json").stdout)["suites"]
    (listed,) = [each for each in suites if each["name"] == f"study/{suite}"]
    assert len(listed["tests"]) == count
    assert [each.partition(":")[0] for each in listed["configs"]] == configs


@pytest.mark.parametrize("text, line, words", [
    ("title: x\ncomand: true\n", 2, "Did you mean 'command'"),
    ("command: a\ntitle: x\ncommand: b\n", 3, "line 1"),
    ("command: a\nCOMMAND: b\n", 2, "already set"),
    ("command: a\ncases:\n  one:\n    metric: {unit: ms, reed: x}\n", 4, "Did you mean 'read'"),
    ("command: a\ncases:\n  one: {}\n  one: {}\n", 4, "line 3"),
    ("command: a\nsizes:\n  huge: {}\n", 3, "smoke, normal or full"),
    ("command: a\ntakes: soon\n", 2, "30s"),
    ("command: a\nexpect: '('\n", 2, "regular expression"),
    ("command: a\nmetric: {read: x, unit: points}\n", 2, "better"),
    ("command: a\nneeds: {x: '--force'}\n", 2, "package"),
    ("command: a\ncases:\n  one:\n    server: {command: b}\n", 3, "ready"),
    ("title: x\n", 1, "no 'command'"),
    ("command: a\n\ttitle: x\n", 2, "tab"),
])
def test_a_bad_file_names_its_line(text, line, words):
    write("mine.yaml", text)
    said = prose(mitibench("run", "./mine.yaml", status=2).stderr)
    assert f"mine.yaml:{line}: " in said and words in said


def test_cases_sizes_and_settings_lie_over_each_other():
    write("config/mitibench/workloads/mine.yaml", VALUE + """
with: {a: 1, b: 1, c: 1}
sizes: {full: {with: {a: 2}}}
command: echo value $a$b$c
cases:
  plain:
  other: {with: {b: 3}}
""")
    write("config/mitibench/suites/ours.yaml", "workloads: [mine]\nconfigs: ['x:']\n")
    document = measure("ours", "--rounds", 1, "--size", "full", "--set", "c=4")
    assert {test["id"]: test["results"][0]["mean"] for test in document["tests"]} == {
        "mine/plain": 214, "mine/other": 234}
    assert document["runs"][0]["config"] == "x"
    assert len(measure("mine/plain", "--rounds", 1, "-c", "x:")["tests"]) == 3
    assert "--set d=1" in mitibench("run", "mine", "--set", "d=1", status=2).stderr


def test_what_is_recorded_beside_the_numbers():
    write("mine.yaml", r"""
        version: echo tool 4.5.6 by someone
        command: printf 'rate 2k op/s\ntook 0.5 s, from 0.25 s to 1 s\n'
        metrics:
          rate: {read: 'rate (\S+)', unit: op/s}
          time: {read: 'took (\S+)', min: 'from (\S+)', max: 'to (\S+)', unit: ms}
        """)
    document = measure("./mine.yaml", *ONCE)
    assert [test["id"] for test in document["tests"]] == ["mine/default:rate", "mine/default:time"]
    time = results(document, 1)["a"]
    assert (time["mean"], time["min"], time["max"], time["version"]) == (500, 250, 1000, "4.5.6")
    assert results(document)["a"]["mean"] == 2000 and time["details"]["file-system"]


def test_a_workload_is_contained():
    seen = outcome("""
        command: |
          echo "$LC_ALL ${HOME#"$SCRATCH"} $(tail -n +3 /proc/net/dev | cut -d: -f1)"
          readlink /proc/self/ns/pid /proc/self/ns/ipc
          exit 1
        """, status=1, env={"LC_ALL": "de_DE.UTF-8"})["log"].split()
    assert seen[:2] == ["C", "/home"] and "lo" in seen and "eth0" not in seen
    assert not {os.readlink(f"/proc/self/ns/{kind}") for kind in ("pid", "ipc")} & set(seen)


def test_without_namespaces_what_would_listen_outside_is_skipped():
    write("mine.yaml", "command: 'true'\ncases: {inside: {}, wide: {network: isolated}}\n")
    document = measure("./mine.yaml", *ONCE, through=WITHOUT_NAMESPACES)
    assert "uncontained" in codes(document) and results(document)["a"]["status"] == "ok"
    assert "beyond loopback" in results(document, 1)["a"]["reason"]


@pytest.mark.parametrize("lines, status, words", [
    ("expect: done", "failed", "no match for 'done'"),
    ("reject: {value: it went wrong}", "failed", "it went wrong"),
    ("check: echo no file; exit 1", "failed", "no file"),
    ("setup: exit 3", "failed", "setup step"),
    ("prepare: 'echo skip: not today; exit 1'", "skipped", "not today"),
    ("disk: 1000T", "skipped", "--scratch"),
    ("needs: {no-such-program: x}", "skipped", "mitibench install"),
    ("install: echo > file", "skipped", "mitibench install"),
    ("asks: {url: an address}", "skipped", "--set url="),
    ("server: {command: exit 1, listens: tcp}", "failed", "the server did not last"),
    ("server: {command: sleep 99, ready: 'true', expect: served}", "failed", "of the server"),
    ("timeout: 0.3s\nserver: {command: sleep 99, listens: udp}", "timeout", "not ready"),
])
def test_no_number_comes_of(lines, status, words):
    result = outcome(f"{VALUE}command: echo value 5\n{lines}\n", status=1)
    assert (result["status"], result["mean"]) == (status, None) and words in result["reason"]


@pytest.mark.parametrize("value, bounds", [(0, ""), (1, ", least: 2"), (9, ", most: 8")])
def test_an_implausible_number_fails(value, bounds):
    text = f"command: echo {value}\nmetric: {{read: '.+', unit: s{bounds}}}\n"
    assert "to be real" in outcome(text, status=1)["reason"]


def test_a_server_that_dies_under_its_client_fails():
    result = outcome("""
        server: {command: echo $$ > pid; exec sleep 99, ready: test -s pid}
        command: kill $(cat pid); while kill -0 $(cat pid); do sleep 0.01; done; sleep 0.5
        """, status=1)
    assert "did not last" in result["reason"]


def test_a_servers_time_is_not_its_clients():
    usage = outcome("""
        server:
          command: |
            touch ready; until [ -e go ]; do sleep 0.01; done
            /usr/bin/python3 -c "from time import *; any(t > 1 for t in iter(process_time, None))"
            touch done
            sleep 99
          ready: test -e ready
        command: touch go; until [ -e done ]; do sleep 0.2; done
        """)["usage"]
    assert usage["server_cpu_seconds"] > 0.9 and usage["user_seconds"] < 0.5


def test_cflags_rebuild_and_are_recorded():
    document = measure(ROOT / "examples/calls.yaml", "--size", "smoke", *ONCE,
                       "-c", "b:cflags=-fno-inline")
    flags = [each["details"]["compiler-options"]["compiler-options"]
             for each in results(document).values()]
    assert flags == ["-O2", "-O2 -fno-inline"]


def test_a_build_that_ignores_cflags_is_not_applied():
    write("mine.yaml", "build: cc --version\ncommand: 'true'\n")
    document = measure("./mine.yaml", *ONCE, "-c", "b:cflags=-O1", status=1)
    assert "not-applied" in codes(document) and results(document)["b"]["n"] == 0


def test_a_suite_that_holds_itself_is_refused():
    write("loop.yaml", "workloads: [./loop.yaml]\n")
    assert "holds itself" in mitibench("run", "./loop.yaml", status=2).stderr
