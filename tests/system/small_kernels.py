"""Two small builds of Linux, which differ by indirect calls that are planted in getppid."""

import hashlib
import json
import os
import pathlib
import shutil
import subprocess

from harness import mitibench
from kernels import CACHE, cache_lock

PLANTED_CALLS = 10
OPTIONS = """
    64BIT PRINTK TTY UNIX98_PTYS SERIAL_8250 SERIAL_8250_CONSOLE BLK_DEV_INITRD BINFMT_ELF PCI
    PCI_MSI VIRTIO_MENU VIRTIO_PCI VIRTIO_CONSOLE BLOCK BLK_DEV VIRTIO_BLK EXT4_FS PROC_FS
    PROC_SYSCTL SYSFS DEVTMPFS SHMEM TMPFS NET UNIX INET KALLSYMS FUTEX SIGNALFD EVENTFD MULTIUSER
    POSIX_TIMERS FILE_LOCKING ACPI X86_PM_TIMER""".split()
PLANT = f"""
static noinline void planted_target(void) {{ barrier(); }}
static void (*volatile planted_pointer)(void) = planted_target;
static noinline void planted_calls(void)
{{
    int i;
    for (i = 0; i < {PLANTED_CALLS}; i++)
        planted_pointer();
}}
SYSCALL_DEFINE0(getppid)
{{
    int pid = (planted_calls(), 0);"""


def linux_source():
    """That of the workload build-linux."""
    mitibench("install", "build-linux", "--size", "smoke", "--yes", timeout=3000)
    return next(CACHE.with_name("mitibench").glob("inputs/build-linux*/Kbuild")).parent


@cache_lock()
def small_kernels():
    """The plain kernel's image, and the build tree of the one with the planted calls."""
    recipe = json.dumps([OPTIONS, PLANT]).encode()
    folder = CACHE / ("small-" + hashlib.sha256(recipe).hexdigest()[:12])
    tree = folder / "tree"
    if not (folder / "done").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        subprocess.run(["cp", "-al", linux_source(), tree], check=True)

        def run(*command):
            subprocess.run(command, cwd=tree, check=True, stdout=subprocess.DEVNULL)

        run("make", "tinyconfig")
        run("scripts/config", *(word for option in OPTIONS for word in ("-e", option)),
            "-d", "KERNEL_XZ", "-e", "KERNEL_GZIP")
        run("make", "olddefconfig")
        run("make", f"-j{os.cpu_count()}", "bzImage")
        shutil.copy(tree / "arch/x86/boot/bzImage", folder / "plain")
        source = pathlib.Path(tree, "kernel/sys.c")
        text = source.read_text()
        # The file is a hard link to the workload's own.
        source.unlink()
        source.write_text(text.replace("SYSCALL_DEFINE0(getppid)\n{\n\tint pid;", PLANT))
        run("make", f"-j{os.cpu_count()}", "bzImage")
        (folder / "done").touch()
    return folder / "plain", tree
