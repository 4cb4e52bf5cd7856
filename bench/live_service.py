"""observe against run --server on real Redis and nginx, and what observing costs. It needs root."""

import contextlib
import json
import math
import pathlib
import shlex
import statistics
import subprocess
import time
from collections.abc import Iterator
from typing import Any

from bench.common import PROGRAM, Finding, describe, usage_of
from bench.estimates.watching import ONE_CPU, ask_for_barriers
from tests.loaded_servers import children_of

RATE, STARTS, PAIRS = 3000, 6, 20
NGINX_CONFIG = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:8080; root .; location /status { stub_status; } }
}
"""
# Each is a server's command, its protocol and request, and its counter with the pattern.
SERVICES = {
    "redis": ("redis-server --bind 127.0.0.1 --port 8080 --save ''", "redis", "get key",
              "redis-cli -p 8080 info", r"total_commands_processed:(\d+)"),
    "nginx": ("/usr/sbin/nginx -p . -e stderr -c nginx.conf", "http", "/nginx.conf",
              "curl -sf --noproxy '*' 127.0.0.1:8080/status", r"^ \d+ \d+ (\d+)")}


@contextlib.contextmanager
def own_network() -> Iterator[list[str]]:
    """Gives a prefix that enters it."""
    with subprocess.Popen(["unshare", "--net", "sh", "-c", "ip link set lo up; echo; read -r _"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout
        holder.stdout.readline()
        yield ["nsenter", f"--net=/proc/{holder.pid}/ns/net"]


def load(name: str, rate: int, seconds: int) -> list[str]:
    _, protocol, request, _, _ = SERVICES[name]
    return [f"{PROGRAM}-stand-in", "paced", protocol, "8080", str(rate), str(rate * seconds),
            request]


@contextlib.contextmanager
def loaded(inside: list[str], name: str, rate: int, barriers: bool) -> Iterator[int]:
    """The server and its load share a CPU, so that each request is a switch between them."""
    command = [*inside, *ONE_CPU, "timeout", "600", *shlex.split(SERVICES[name][0])]
    started = [subprocess.Popen(command, stdout=subprocess.DEVNULL,
                                preexec_fn=ask_for_barriers if barriers else None)]
    try:
        time.sleep(0.3)
        started.append(subprocess.Popen([*inside, *ONE_CPU, *load(name, rate, 600)]))
        time.sleep(0.3)
        yield children_of(started[0].pid)[0]
    finally:
        for process in reversed(started):
            process.terminate()
            process.wait()


def observing(inside: list[str], name: str, server: int, result: str, *options: str) -> list[str]:
    counter, pattern = SERVICES[name][3:]
    return [*inside, str(PROGRAM), "observe", "--pid", str(server), "--counter", counter, "--read",
            pattern, "-o", result, *options]


def observe(inside: list[str], name: str, rate: int, barriers: bool, result: str) -> None:
    with loaded(inside, name, rate, barriers) as server:
        subprocess.run(observing(inside, name, server, result, "--for", "2s"), check=True,
                       capture_output=True)


def report(result: str) -> Any:
    return json.loads(subprocess.check_output([PROGRAM, "report", result, "--format", "json"]))


def compare(inside: list[str], name: str) -> Iterator[Finding]:
    for barriers in [False, True] * STARTS:
        observe(inside, name, RATE, barriers, f"{name}.mitibench")
    observed = report(f"{name}.mitibench")["overall"][0]
    subprocess.run([*inside, *ONE_CPU, str(PROGRAM), "run", "-c", "plain:", "-c", "stibp",
                    "--rounds", str(STARTS), "-o", f"{name}-run.mitibench", "--server",
                    SERVICES[name][0], "--", *load(name, RATE, 2)], check=True, capture_output=True)
    ran = report(f"{name}-run.mitibench")["tests"][1]["costs"][0]
    yield Finding(f"IBPB on {name} at {RATE} a second",
                  f"observe {describe(observed)}; run --server {describe(ran)}", "they overlap",
                  observed["low"] <= ran["high"] and ran["low"] <= observed["high"])
    for rate, barriers in (RATE, False), (RATE // 2, True):
        observe(inside, name, rate, barriers, f"{name}-apart.mitibench")
    costs = report(f"{name}-apart.mitibench")["overall"]
    yield Finding(f"{name} at loads that do not overlap", f"{len(costs)} costs", "none", not costs)


def cpu_seconds(server: int) -> float:
    return sum(int(path.read_text().split()[0]) / 1e9
               for path in pathlib.Path(f"/proc/{server}/task").glob("*/schedstat"))


def against_twin(inside: list[str], server: int, twin: int) -> float:
    """The CPU time of a server that is observed, over that of one beside it that is not.

    A window of a second asks five times as much of the server as the default one.
    """
    with subprocess.Popen(observing(inside, "redis", server, "weight.mitibench", "--for", "1m",
                                    "--window", "1s"), stderr=subprocess.DEVNULL) as watcher:
        time.sleep(0.5)
        before = cpu_seconds(server), cpu_seconds(twin)
        time.sleep(1)
        ratio = (cpu_seconds(server) - before[0]) / (cpu_seconds(twin) - before[1])
        watcher.terminate()
    return ratio


def weight(inside: list[str], beside: list[str]) -> Iterator[Finding]:
    """A shared host moves one server's time by several percent, but moves two servers alike."""
    with loaded(inside, "redis", RATE, False) as first:
        with loaded(beside, "redis", RATE, False) as second:
            low, median, high = statistics.quantiles(
                math.sqrt(against_twin(inside, first, second) * against_twin(beside, second, first))
                - 1 for _ in range(PAIRS))
        yield Finding("observing every second adds to Redis's CPU time",
                      f"{median:+.1%}, with quartiles of {low:+.1%} and {high:+.1%}", "1%",
                      median < 0.01)
        short, long = (usage_of(observing(inside, "redis", first, f"{seconds}.mitibench", "--for",
                                          f"{seconds}s"))[1] for seconds in (6, 60))
    yield Finding("peak memory for 6 s and for 60 s", f"{short:.1f} and {long:.1f} MiB",
                  "5% more", long <= 1.05 * short)


def run() -> Iterator[Finding]:
    pathlib.Path("nginx.conf").write_text(NGINX_CONFIG)
    with own_network() as inside, own_network() as beside:
        for name in SERVICES:
            yield from compare(inside, name)
        yield from weight(inside, beside)
