"""input past each limit, under a memory cap of 256 MiB"""

import subprocess
import time
from collections.abc import Iterator

from bench.common import PROGRAM, Finding
from tests import oversized


def run() -> Iterator[Finding]:
    for name in oversized.INPUTS:
        command = [*oversized.CAPPED, str(PROGRAM), *oversized.make(name)]
        started = time.monotonic()
        status = subprocess.run(command, capture_output=True).returncode
        seconds = time.monotonic() - started
        yield Finding(name, f"status {status} after {seconds:.2f} s", "2 within 1 s",
                      status == 2 and seconds <= 1)
