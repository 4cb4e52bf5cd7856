"""The catalogue's workloads, on the real programs. Missing packages are installed."""

import os
import pathlib
import shutil
import signal
import subprocess
import tempfile
import time

import pytest

from harness import (RESULT, ROOT, children_of, codes, copy_build, is_alive, lines_of, measure,
                     mitibench, report, results, wait_until, write)
from kernels import cache_lock, emulated

ONCE = ["--size", "smoke", "--rounds", 1, "--warmup", 0]
AS_IS = [*ONCE, "-c", "plain:"]
SERVERS = ["redis/get", "pgbench/read-write", "nginx", "fio/write"]

# Wide enough for any machine, and narrow enough to show a wrong unit or a wrong column.
PLAUSIBLE = {
    "apache": (100, 1e6), "bork": (1e-3, 60), "build-gcc": (0.05, 600),
    "build-linux": (0.1, 600), "build-llvm": (0.1, 600), "compilebench": (0.5, 1e5),
    "ctx-clock": (20, 1e5), "darktable": (0.005, 100), "ethr": (1, 5e3), "fio": (0.1, 1e7),
    "firefox/ares-6": (2, 1e4), "firefox/octane": (500, 1e6), "fs-mark": (0.5, 1e4),
    "gimp": (0.1, 120), "glibc": (0.1, 1e4), "go/build": (0.1, 300), "go/http": (1e3, 1e7),
    "hackbench": (1e-3, 60), "mcperf": (500, 2e6), "nginx": (100, 1e6), "openssl": (5, 1e6),
    "osbench": (0.5, 1e4), "pgbench": (5, 1e7), "postmark": (50, 1e6), "redis": (5e3, 5e7),
    "sockperf/ping-pong": (0.5, 5e3), "sockperf/throughput": (5e3, 1e8),
    "sockperf/under-load": (0.5, 2e4), "sqlite": (0.005, 60), "stress-ng": (1, 1e10),
    "t-test1": (1e-3, 60), "tachyon": (1e-3, 60), "vpxenc": (0.5, 1e4), "xz": (0.02, 60),
    "zstd": (0.02, 60),
}
LARGE = {"build-gcc", "build-llvm", "firefox/ares-6"}
SAMPLED = {"redis", "nginx", "sqlite", "fio", "mcperf", "osbench"}


@cache_lock()
def install(*names):
    mitibench("install", *names, "--size", "smoke", "--yes", timeout=3000)


def own_tests(document):
    return [test for test in document["tests"] if test["role"] != "derived"]


def test_every_family_is_tested():
    families = {path.stem for path in (ROOT / "workloads").glob("*.yaml")}
    assert families == {name.partition("/")[0] for name in PLAUSIBLE}


@pytest.mark.parametrize("name", [
    pytest.param(name, marks=[pytest.mark.sample] * (name in SAMPLED)) for name in PLAUSIBLE])
def test_a_plausible_value(name, request):
    if name in LARGE and not request.config.getoption("large"):
        pytest.skip("its source is very large; add --large")
    install(name)
    document = measure(name, *AS_IS, timeout=1500)
    least, most = PLAUSIBLE[name]
    for test in own_tests(document):
        (result,) = test["results"]
        print(test["id"], result["mean"], test["unit"], result["version"])
        assert result["status"] == "ok", result
        assert least < result["mean"] < most, test["id"]
        assert result["version"][0].isdigit() and result["details"]["file-system"]


@pytest.mark.parametrize("name", [pytest.param("redis/get", marks=pytest.mark.sample), "nginx",
                                  "apache", "mcperf/get", "pgbench/read-only"])
def test_a_server_gives_its_latency_and_cpu_time(name):
    install(name)
    document = measure(name, *AS_IS, "--sensors", "cpu", "--set", "latency_rate=50")
    found = {test["id"].partition(":")[2]: test["results"][0]["mean"] for test in document["tests"]}
    assert 1 < found["latency-p50"] <= found["latency-p99"] < 1e7
    assert found["cpu-time"] == pytest.approx(found["user-time"] + found["system-time"])
    assert 0 <= found["server-time"] < found["cpu-time"] < 1e5


@pytest.mark.parametrize("name, setting, reason", [
    ("nginx", "page=missing.html", "error pages"),
    ("apache", "page=missing.html", "error pages"),
    ("gimp/resize", "change=gimp-no-such-call image", "script failed"),
])
def test_a_program_that_exits_well_after_errors_fails(name, setting, reason):
    install(name)
    result = results(measure(name, *AS_IS, "--set", setting, status=1))["plain"]
    assert (result["status"], result["mean"]) == ("failed", None) and reason in result["reason"]


def test_sockperf_with_nobody_receiving_fails():
    install("sockperf")
    text = (ROOT / "workloads/sockperf.yaml").read_text()
    astray = text.replace('"$mode" -i 127.0.0.1 -p "$PORT"', '"$mode" -i 127.0.0.1 -p 19999')
    assert astray != text
    write("astray.yaml", astray)
    document = measure("./astray.yaml", *AS_IS, status=1)
    assert [test["results"][0]["status"] for test in own_tests(document)] == ["failed"] * 3
    assert "Message Rate" in results(document)["plain"]["log"]


@pytest.mark.sample
def test_fio_on_tmpfs_is_skipped():
    install("fio")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as memory:
        result = results(measure("fio/write", *AS_IS, "--scratch", memory, status=1))["plain"]
    assert (result["status"], result["mean"]) == ("skipped", None) and "tmpfs" in result["reason"]


def test_webxprt_presses_start_and_reads_the_score_on_another_page():
    install("firefox/webxprt")
    write("site/index.html", "<div id=startBtnDiv><a href=end.html>Start</a></div>")
    write("site/end.html", """
        <div id=medScnRes><p class=results-score-text></p></div>
        <script>setTimeout(() => document.querySelector("p").append("217"), 1500)</script>""")
    # It is allowed outside, so the test and its server get a network of their own.
    script = ('ip link set lo up; /usr/bin/python3 -m http.server -b 127.0.0.1 -d site 8000 &'
              'until ss -ltn | grep -q :8000; do sleep 0.1; done; "$@"')
    document = measure("firefox/webxprt", *AS_IS, "--set", "url=http://127.0.0.1:8000/",
                       through=["unshare", "-rnpf", "--mount-proc", "sh", "-c", script, "sh"])
    assert results(document)["plain"]["samples"] == [217]


def test_firefox_preferences_are_read_back():
    install("firefox/octane")
    document = measure("firefox/octane", *AS_IS,
                       "-c", "weak:pref=javascript.options.spectre.index_masking=false",
                       "-c", "typo:pref=javascript.options.specter.index_masking=false", status=1)
    assert [each["status"] for each in results(document).values()] == ["ok", "ok", "skipped"]
    assert "no preference" in results(document)["typo"]["reason"]
    assert "not-applied" in codes(document)


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run as an ordinary user")
def test_servers_as_an_ordinary_user():
    install(*SERVERS)
    with tempfile.TemporaryDirectory(dir="/var/tmp") as home:
        program = copy_build(pathlib.Path(home))
        shutil.chown(home, "nobody")
        mitibench("run", *SERVERS, *AS_IS, "-o", RESULT, program=program, cwd=home,
                  env={"HOME": home}, user="nobody", group="nogroup", extra_groups=[])
        document = report(pathlib.Path(home, RESULT))
    assert [test["results"][0]["status"] for test in own_tests(document)] == ["ok"] * 5
    assert "uncontained" not in codes(document)
    assert own_tests(document)[1]["results"][0]["usage"]["server_cpu_seconds"] > 0


def test_servers_in_a_guest(kernel):
    install(*SERVERS)
    document = measure(*SERVERS, "--size", "smoke", "--rounds", 1, "--trials", 1, "-c", "off",
                       "-c", "default", *emulated(kernel, "qemu64"), timeout=2400)
    assert len(own_tests(document)) == 5
    for test in own_tests(document):
        assert [each["status"] for each in test["results"]] == ["ok", "ok"], test
        assert test["results"][0]["details"]["file-system"] == "ext4"


def descendants(pid):
    return [each for child in children_of(pid) for each in [child, *descendants(child)]]


@pytest.mark.parametrize("contained", [True, False], ids=["contained", "uncontained"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
@pytest.mark.parametrize("name, working", [
    ("pgbench/read-only", "-T"), ("fio/write", "--time_based"), ("stress-ng/msg", "stress-ng-msg")])
def test_a_stopped_run_leaves_nothing(name, working, number, contained):
    install(name)
    with tempfile.TemporaryDirectory(dir="/var/tmp") as home:
        program = copy_build(pathlib.Path(home))
        scratch = pathlib.Path(home, "scratch")
        scratch.mkdir()
        # A keeper holds namespaces of the test's own, in which leftovers would show.
        user = {"user": "nobody", "group": "nogroup"} if os.geteuid() == 0 else {}
        for folder in (home, scratch) if user else ():
            shutil.chown(folder, **user)
        script = f"""
            mount -t tmpfs tmpfs /dev/shm
            {"" if contained else "echo 0 > /proc/sys/user/max_pid_namespaces"}
            unshare --map-user 65534 --map-group 65534 "$@" &
            echo $!; read -r _; ipcs | grep ^0x; ls /dev/shm; ss -Hlntux; echo checked"""
        keeper = subprocess.Popen(
            ["unshare", "-rmin", "sh", "-c", "ip link set lo up" + script, "sh", program, "run",
             name, *map(str, AS_IS), "--set", "seconds=600", "--scratch", scratch],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=home,
            env={**os.environ, "HOME": home}, **user)
        pid = int(keeper.stdout.readline())
        wait_until(lambda: any(
            line.startswith(name.partition("/")[0]) and working in line
            for each in descendants(pid) for line in lines_of(f"/proc/{each}/cmdline")), 300)
        # Stopped in its first milliseconds, stress-ng itself leaves a message queue behind.
        time.sleep(1)
        running = [pid, *descendants(pid)]
        os.kill(pid, number)
        wait_until(lambda: not any(map(is_alive, running)))
        assert keeper.communicate("\n")[0] == "checked\n"
        assert not any(scratch.iterdir())
