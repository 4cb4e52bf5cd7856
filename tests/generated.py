"""Generated composite.xml files, for tests and benchmarks. None of their figures was measured."""

import json
import pathlib
import random
from collections.abc import Sequence
from xml.sax.saxutils import escape

PROTECTED = "meltdown: Mitigation of PTI + mds: Mitigation of Clear buffers; SMT disabled"
VULNERABLE = "meltdown: Vulnerable + mds: Vulnerable; SMT vulnerable"


def element(name: str, text: object) -> str:
    return f"<{name}>{escape(str(text))}</{name}>"


def system(identifier: str, security: str = "", processor: str = "Example 1000") -> str:
    details = {"security": security, "cpu-microcode": "0xb4", "python": "Python 3.11"}
    return "  <System>\n    " + "\n    ".join([
        element("Identifier", identifier),
        element("Hardware", f"Processor: {processor} @ 4.00GHz (6 Cores), Memory: 16GB"),
        element("Software", "OS: Debian 12, Kernel: 6.1.0 (x86_64)"),
        element("JSON", json.dumps(details))]) + "\n  </System>\n"


def entry(identifier: str, value: object, raw: str = "", details: object = None) -> str:
    return "      <Entry>\n        " + "\n        ".join([
        element("Identifier", identifier), element("Value", value), element("RawString", raw),
        element("JSON", json.dumps(details) if details else "")]) + "\n      </Entry>\n"


def result(title: str, entries: Sequence[str], **fields: str) -> str:
    fields = {"Identifier": "pts/hackbench-1.0.0", "Title": title, "Arguments": title,
              "Scale": "Seconds", "Proportion": "LIB", "DisplayFormat": "BAR_GRAPH", **fields}
    return ("  <Result>\n    " + "\n    ".join(element(*field) for field in fields.items())
            + "\n    <Data>\n" + "".join(entries) + "    </Data>\n  </Result>\n")


def write(path: str, *parts: str, title: str = "Generated figures") -> str:
    pathlib.Path(path).write_text(
        f'<?xml version="1.0"?>\n<PhoronixTestSuite>\n  <Generated>{element("Title", title)}'
        f'</Generated>\n{"".join(parts)}</PhoronixTestSuite>\n', encoding="utf-8")
    return path


def grid(path: str, tests: int, configs: int, machines: int = 1) -> str:
    """Config 0 is unmitigated. Every third test is unaffected, the others cost up to 30%."""
    draw = random.Random(1)
    names = ["off", "default", *(f"config {number}" for number in range(2, configs))][:configs]
    runs = [(f"CPU {machine}: {name}" if machines > 1 else name, machine, config)
            for machine in range(machines) for config, name in enumerate(names)]
    parts = [system(name, PROTECTED if config else VULNERABLE, f"Example CPU {machine}")
             for name, machine, config in runs]
    for test in range(tests):
        level, higher = 10 ** draw.uniform(1.5, 5), test % 2 == 1
        entries = []
        for name, machine, config in runs:
            time = (1 + machine / 10) * (draw.uniform(1.02, 1.3) if config and test % 3 else 1)
            samples = [round(level * (1 / time if higher else time) * draw.gauss(1, 0.001), 2)
                       for _ in range(3)]
            times = ":".join(f"{draw.uniform(5, 60):.2f}" for _ in samples)
            details: dict[str, object] = {"test-run-times": times}
            if test % 3 == 0:
                details |= {"min-result": min(samples), "max-result": max(samples)}
            entries.append(entry(name, f"{sum(samples) / 3:.2f}", ":".join(map(str, samples)),
                                 details))
        parts.append(result(f"Program {test // 4}", entries, AppVersion="1.0",
                            Arguments=f"-n {test}", Description=f"Case: {test} - Threads: 4",
                            Scale="Requests Per Second" if higher else "Seconds",
                            Proportion="HIB" if higher else "LIB"))
    return write(path, *parts)
