"""User-Mode Linux from Debian's linux-source, with kernel_paths.c built in."""

import hashlib
import os
import pathlib
import re
import shutil
import subprocess

from bench.thunks.case import Case
from bench.thunks.variants import FLAGS, HERE, Variants, write_variants
from tests.system.kernels import CACHE

SOURCE = "linux-source-6.1"
OPTIONS = "64BIT NET UNIX INET PRINTK SECTION_MISMATCH_WARN_ONLY"
RUNS = 25


def shell(script: str, folder: pathlib.Path) -> None:
    done = subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]


def unpack(folder: pathlib.Path) -> None:
    shell(f"""
        apt-get download -qq {SOURCE}
        dpkg --fsys-tarfile {SOURCE}_*.deb | tar -xO ./usr/src/{SOURCE}.tar.xz |
            tar -xJ --exclude '*/drivers/gpu/drm/amd/include'
        rm {SOURCE}_*.deb
        cd {SOURCE}
        echo 'obj-y += kernel_paths.o thunks.o' >> arch/um/kernel/Makefile
        echo 'CFLAGS_kernel_paths.o = -Wno-declaration-after-statement' >> arch/um/kernel/Makefile
        # The vDSO is linked apart from the thunks.
        echo 'CFL += -mfunction-return=keep -mindirect-branch=keep' >> arch/x86/um/vdso/Makefile
        printf 'CONFIG_%s=y\\n' {OPTIONS} > wanted.config
        make ARCH=um allnoconfig KCONFIG_ALLCONFIG=wanted.config
    """, folder)


def build() -> Variants:
    folder = CACHE / "user-mode-linux"
    tree = folder / SOURCE
    sources = [HERE / "kernel_paths.c", HERE / "thunks.S"]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    variants = Variants.within(folder)
    if (folder / digest).exists():
        return variants
    if not (tree / ".config").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        unpack(folder)
    for path in sources:
        shutil.copy(path, tree / "arch/um/kernel")
    shell(f"make -s ARCH=um -j{os.cpu_count()} KCFLAGS='-mcmodel=small {FLAGS}' vmlinux", tree)
    write_variants(tree / "vmlinux", variants)
    (folder / digest).touch()
    return variants


def boot(kernel: pathlib.Path) -> dict[str, list[int]]:
    # It signals its whole process group when it ends.
    done = subprocess.run([kernel, "mem=512M", "uml_dir=."],
                          capture_output=True, text=True, errors="replace", timeout=120,
                          stdin=subprocess.DEVNULL, start_new_session=True)
    lines = re.findall(r"^path (\S+) (.*)", done.stderr, re.M)
    assert "all paths done" in done.stderr, done.stdout + done.stderr
    rows = sorted(([int(word) for word in numbers.split()], name) for name, numbers in lines)
    # Each path's quickest pass comes last, and so is the one that stays.
    return {name: numbers for numbers, name in reversed(rows)}


def measure() -> list[Case]:
    variants = build()
    runs = [(boot(variants.plain), boot(variants.paying)) for _ in range(RUNS)]
    # The hashes of sockets differ from boot to boot, and the quickest boots did the least work.
    counted = [boot(variants.counting) for _ in range(RUNS // 5)]
    least = {name: min((each[name] for each in counted), key=lambda row: row[1] / row[3])
             for name in counted[0]}
    return [Case(name, plain=min(run[0][name][0] for run in runs) * 1e-12,
                 paying=min(run[1][name][0] for run in runs) * 1e-12,
                 returns=returns / operations, indirect=indirect / operations,
                 calls=reads + writes, bytes_read=size * reads, bytes_written=size * writes)
            for name, (_, returns, indirect, operations, size, reads, writes) in least.items()]
