"""the harness's time for a generated suite of 322 profile workloads x 2 configs"""

import os
import subprocess
from collections.abc import Iterator

from bench.common import PROGRAM, Finding, measure
from tests.profiles import profile, suite

WORKLOADS = 322


def run() -> Iterator[Finding]:
    os.environ["XDG_CACHE_HOME"] = os.path.abspath("cache")
    try:
        subprocess.run([PROGRAM, "install", profile('echo "Score: $1" > $LOG_FILE')], check=True,
                       capture_output=True)
        folder = suite("long", [{"Test": "local/demo", "Arguments": str(number + 1),
                                 "Description": f"Case {number}"} for number in range(WORKLOADS)])
        document = measure(str(folder), "--profiles", "repository", "-c", "a:", "-c", "b:env=N=1",
                           "--rounds", "1", "--warmup", "0")
    finally:
        del os.environ["XDG_CACHE_HOME"]
    trials = sum(result["usage"]["wall_seconds"]
                 for test in document["tests"] for result in test["results"])
    each = (document["seconds"] - trials) / WORKLOADS * 1000
    yield Finding("for each workload", f"{each:.1f} ms", "under 50 ms", each < 50)
