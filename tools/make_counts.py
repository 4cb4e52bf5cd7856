"""Counts the built-in workloads in Debian's kernels, and writes workloads/counts.json."""

import concurrent.futures
import json
import pathlib
import subprocess
import tempfile
from typing import Any

from tests.system.kernels import debian_kernel

ROOT = pathlib.Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "mitibench"
SERIES = ["6.1", "6.12"]
FAMILIES = "syscall memory working-set process switch loopback user control".split()


def count(series: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        result = pathlib.Path(folder, "counts.mitibench")
        subprocess.run([PROGRAM, "run", *FAMILIES, "--accel", "tcg", "--sensors", "counts",
                        "--kernel", debian_kernel(series), "-o", result],
                       check=True, stdout=subprocess.DEVNULL)
        report = json.loads(
            subprocess.check_output([PROGRAM, "report", result, "--format", "json"]))
    rows: dict[str, dict[str, Any]] = {}
    for test in report["tests"]:
        workload, _, kind = test["id"].partition(":")
        if kind:
            counted = test["results"][0]
            row = rows.setdefault(workload, {"test": workload, "version": counted["version"],
                                             "kernel": report["runs"][0]["state"]["kernel"]})
            row[kind] = round(counted["mean"], 2)
    return list(rows.values())


def main() -> None:
    with concurrent.futures.ThreadPoolExecutor() as pool:
        lines = [json.dumps(row) for rows in pool.map(count, SERIES) for row in rows]
    (ROOT / "workloads" / "counts.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
    print(f"Wrote {len(lines)} rows to workloads/counts.json")


main()
