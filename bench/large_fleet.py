"""importing and reporting generated journals of 60 tests x 2 configs x 10 rounds a node"""

from collections.abc import Iterator

from bench.common import PROGRAM, Finding, usage_of
from tests.journals import generate


def import_nodes(nodes: int) -> tuple[float, float]:
    generate(PROGRAM, f"{nodes}.mitibench", nodes, 60, 10, lambda node: 0.1)
    return usage_of([str(PROGRAM), "resume", f"{nodes}.mitibench"])


def run() -> Iterator[Finding]:
    (small, _), (large, peak) = import_nodes(100), import_nodes(1000)
    yield Finding("1,000 nodes against 100", f"{large / small:.1f} times ({large:.1f} s of CPU)",
                  "12", large <= 12 * small)
    yield Finding("peak memory", f"{peak:.0f} MiB", "500 MiB", peak < 500)
