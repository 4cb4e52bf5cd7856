import dataclasses
import json
import pathlib
import subprocess
from typing import Any

ROOT = pathlib.Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "mitibench"


@dataclasses.dataclass
class Finding:
    what: str
    figure: str
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        outcome = {True: "met ", False: "MISS", None: "    "}[self.met]
        target = f" (target: {self.target})" if self.target else ""
        return f"{outcome} {self.what}: {self.figure}{target}"


def measure(*arguments: str) -> Any:
    """Runs mitibench into a fresh result and returns its JSON report."""
    result = pathlib.Path("bench.mitibench")
    result.unlink(missing_ok=True)
    subprocess.run([PROGRAM, "run", "-o", result, *arguments], check=True, capture_output=True)
    return json.loads(subprocess.check_output([PROGRAM, "report", result, "--format", "json"]))


def describe(cost: Any) -> str:
    return f"{cost['cost']:+.1%} ({cost['low']:+.1%} to {cost['high']:+.1%}), {cost['verdict']}"
