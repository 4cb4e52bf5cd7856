"""the first run's suite on the host, and a planted difference"""

from collections.abc import Iterator

from bench.common import Finding, describe, measure


def run() -> Iterator[Finding]:
    document = measure()
    seconds = document["seconds"]
    yield Finding("time", f"{seconds:.0f} s", "at most 60 s", seconds <= 60)
    hardened = {test["id"]: test["costs"][0] for test in document["tests"]}
    interpreter, control = hardened["user/interpreter"], hardened["control/arithmetic"]
    yield Finding("hardened interpreter", describe(interpreter), "slower",
                  interpreter["verdict"] == "slower")
    yield Finding("hardened control", describe(control), "within 3%", abs(control["cost"]) <= 0.03)
    planted = measure("-c", "a:env=N=20000", "-c", "b:env=N=30000", "--budget", "10s", "--", "sh",
                      "-c", "dd if=/dev/zero of=/dev/null bs=1 count=$N")["overall"][0]
    yield Finding("dd of 30,000 bytes against 20,000", describe(planted), "slower",
                  planted["verdict"] == "slower")
