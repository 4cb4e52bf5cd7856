"""syscall/null against itself in 3 s, 9 times"""

import statistics
from collections.abc import Iterator

from bench.common import Finding, measure


def run() -> Iterator[Finding]:
    widths = []
    longest = 0.0
    for _ in range(9):
        document = measure("syscall/null", "-c", "a:", "-c", "b:", "--budget", "3s",
                           "--precision", "0.1%")
        longest = max(longest, document["seconds"])
        cost = document["overall"][0]
        widths.append((cost["high"] - cost["low"]) / 2)
    median = statistics.median(widths)
    yield Finding("half-width", f"median {median:.2%}, from {min(widths):.2%} to {max(widths):.2%}",
                  "1%", median <= 0.01)
    yield Finding("longest run", f"{longest:.2f} s", "3 s", longest <= 3)
