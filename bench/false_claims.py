"""a command against itself, 20 trials a side, 100 experiments"""

import json
import pathlib
import subprocess
from collections.abc import Iterator

from scipy import stats

from bench.common import Finding, measure

COMMAND = "dd if=/dev/zero of=/dev/null bs=1 count=20000"
EXPERIMENTS = 100


def mitibench_claims() -> bool:
    cost = measure("-c", "a:", "-c", "b:", "--rounds", "20", "--", *COMMAND.split())["overall"][0]
    return not cost["low"] <= 0 <= cost["high"]


def hyperfine_claims() -> bool:
    subprocess.run(["hyperfine", "-N", "--runs", "20", "--export-json", "times.json", COMMAND,
                    COMMAND], check=True, capture_output=True)
    first, second = json.loads(pathlib.Path("times.json").read_text())["results"]
    return bool(stats.ttest_ind(first["times"], second["times"], equal_var=False).pvalue < 0.05)


def run() -> Iterator[Finding]:
    claims = [(mitibench_claims(), hyperfine_claims()) for _ in range(EXPERIMENTS)]
    ours, theirs = map(sum, zip(*claims))
    yield Finding("mitibench's intervals that miss zero", str(ours), "at most 12", ours <= 12)
    yield Finding("Welch's test on hyperfine's samples", str(theirs))
