"""Kernels and programs of other Debian releases, used from where they are unpacked."""

import os
import shlex

from harness import write
from tools.debian import unpacked


def kernel_of(release):
    """The folder of that release's newest kernel."""
    return unpacked("linux", release, "amd64", ["linux-image-amd64"])


def command_in(root, program):
    """Runs it with its own release's C library."""
    libraries = root / "usr/lib/x86_64-linux-gnu"
    return [str(libraries / "ld-linux-x86-64.so.2"), "--library-path", str(libraries),
            str(root / program)]


def with_qemu_of(release):
    """An environment in which that release's QEMU is the one on the PATH."""
    root = unpacked("qemu", release, "amd64", ["qemu-system-x86"])
    command = [*command_in(root, "usr/bin/qemu-system-x86_64"), "-L", f"{root}/usr/share/qemu",
               "-L", f"{root}/usr/share/seabios"]
    write("bin/qemu-system-x86_64", f"""
        #!/bin/sh
        export QEMU_MODULE_DIR={root}/usr/lib/x86_64-linux-gnu/qemu
        exec {shlex.join(command)} "$@"
        """).chmod(0o755)
    return {"PATH": f"{os.getcwd()}/bin:{os.environ['PATH']}"}
