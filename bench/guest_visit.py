"""a guest visit against a bare boot of the same kernel to an empty init, emulated"""

import pathlib
import statistics
import subprocess
import time
from collections.abc import Iterator

from bench.common import Finding, measure
from tests.system.kernels import debian_kernel

CPU = "Haswell-noTSX"
EMPTY_INIT = "#include <sys/reboot.h>\nint main(void) { return reboot(RB_AUTOBOOT); }\n"


def bare_boot(kernel: pathlib.Path) -> float:
    started = time.monotonic()
    subprocess.run(["qemu-system-x86_64", "-accel", "tcg", "-cpu", CPU, "-M", "q35", "-smp", "2",
                    "-m", "2G", "-nodefaults", "-nic", "none", "-display", "none", "-serial",
                    "null", "-no-reboot", "-kernel", kernel, "-initrd", "initrd", "-append",
                    "console=ttyS0 quiet panic=-1"], check=True, capture_output=True)
    return time.monotonic() - started


def visit(kernel: pathlib.Path, workload: list[str]) -> float:
    """The whole run's time over its two boots: the proof, and one round."""
    document = measure("-c", "default", "--accel", "tcg", "--guest-cpu", CPU, "--vcpus", "2",
                       "--kernel", str(kernel), "--rounds", "1", *workload)
    return float(document["seconds"]) / 2


def run() -> Iterator[Finding]:
    kernel = debian_kernel("6.1")
    subprocess.run(["cc", "-static", "-x", "c", "-o", "init", "-"], input=EMPTY_INIT.encode(),
                   check=True)
    pathlib.Path("initrd").write_bytes(
        subprocess.check_output(["cpio", "--quiet", "-o", "-H", "newc"], input=b"init\n"))
    workloads = {"syscall/null": ["syscall/null"], "a command, over the share": ["--", "true"]}
    rounds = [[bare_boot(kernel), *(visit(kernel, each) for each in workloads.values())]
              for _ in range(3)]
    bare, *visits = (statistics.median(column) for column in zip(*rounds))
    for name, seconds in zip(workloads, visits):
        yield Finding(name, f"{seconds / bare:.2f} times ({seconds:.1f} s against {bare:.1f} s)",
                      "at most 1.5 times", seconds <= 1.5 * bare)
