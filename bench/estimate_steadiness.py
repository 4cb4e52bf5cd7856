"""estimate on real programs: its range, its repeats, and how much it slows them. It needs root."""

import json
import os
import pathlib
import re
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from typing import Any

from bench.common import PROGRAM, Finding
from tests.loaded_servers import AS_NOBODY, SERVERS, under_load

REPEATS = 10
PAIRS = 61
DD = ["dd", "if=/dev/zero", "of=/dev/null", "bs=1", "count=1000000"]
COMMANDS = {"find": ["find", "/usr", "!", "-readable", "-prune", "-false"], "dd bs=1": DD}
USER_LOOP = ["awk", "BEGIN { for (i = 0; i < 2e7; i++) s += i }"]
BULK_COPY = ["dd", "if=/dev/zero", "of=/dev/null", "bs=1M", "count=20000"]


def estimate(program: list[str], *arguments: str) -> Any:
    return json.loads(subprocess.check_output([*program, "estimate", "--json", *arguments],
                                              stderr=subprocess.DEVNULL))


def repeat(what: str, program: list[str], *arguments: str) -> Iterator[Finding]:
    found = [estimate(program, *arguments) for _ in range(REPEATS)]
    median = statistics.median(each["cost"] for each in found)
    width = max(each["high"] / each["low"] for each in found)
    spread = max(abs(each["cost"] / median - 1) for each in found)
    yield Finding(f"{what}, {median:.0%} by {found[0]['basis']}: widest high / low",
                  f"{width:.2f}", "3", width <= 3)
    yield Finding(f"{what}: farthest repeat", f"{spread:.1%} from the median", "20%", spread <= 0.2)


def seconds_of_dd(prefix: list[str]) -> float:
    said = subprocess.run([*prefix, *DD], capture_output=True, text=True, check=True,
                          env={**os.environ, "LC_ALL": "C"}).stderr
    return float(re.findall(r"copied, (\S+) s", said)[0])


def slowing(what: str, program: list[str]) -> Finding:
    # The host's speed changes within seconds, so each ratio is of two runs in a row.
    ratio = statistics.median(seconds_of_dd([*program, "estimate", "--"]) / seconds_of_dd([])
                              for _ in range(PAIRS))
    return Finding(f"watching slows dd bs=1, {what}", f"{ratio - 1:+.1%}", "5%", ratio <= 1.05)


def run() -> Iterator[Finding]:
    os.chmod(".", 0o755)
    shutil.copytree(PROGRAM.parent / "workloads", "workloads")
    for path in PROGRAM.parent.glob("mitibench*"):
        if path.is_file():
            shutil.copy(path, ".")
    own = str(pathlib.Path("mitibench").resolve())
    users = {"as root": [own], "as nobody": [*AS_NOBODY, own]}
    for server in SERVERS:
        with under_load(server) as process:
            for user, program in users.items():
                yield from repeat(f"{server} {user}", program, "--pid", str(process), "--for", "3s")
    for user, program in users.items():
        for name, command in COMMANDS.items():
            estimate(program, "--", *command)
            yield from repeat(f"{name} {user}", program, "--", *command)
        loop = estimate(program, "--", *USER_LOOP)
        yield Finding(f"a loop in user code {user}", f"{loop['cost']:.1%}, at most "
                      f"{loop['high']:.1%}", "3%", loop["high"] < 0.03)
        yield Finding(f"dd bs=1M {user}", f"{estimate(program, '--', *BULK_COPY)['cost']:.1%}")
        yield slowing(user, program)
