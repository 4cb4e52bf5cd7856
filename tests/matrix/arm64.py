"""An emulated arm64 machine with Debian's kernel and programs, in which KVM works."""

import os
import pathlib
import shutil
import subprocess

from harness import write
from packages import call
from tools.debian import unpacked

PACKAGES = ["linux-image-arm64", "busybox-static", "qemu-system-arm", "e2fsprogs", "zstd",
            "openssh-server", "dash", "coreutils", "tar", "util-linux", "mount", "iproute2"]
MODULES = ["virtio_pci", "virtio_net", "9pnet_virtio", "9p"]

# The working folder is shared as /mnt, and the unpacked packages are the root.
INIT = """#!/busybox sh
for module in /modules/*; do /busybox insmod $module; done
share() { /busybox mount -t 9p -o trans=virtio,msize=262144$3 $1 $2; }
share system /system ,ro,cache=loose
share work /system/mnt
/busybox mount -t proc proc /system/proc
/busybox mount -t sysfs sysfs /system/sys
/busybox mount -t devtmpfs devtmpfs /system/dev
for folder in etc run tmp var; do /busybox mount -t tmpfs tmpfs /system/$folder; done
exec /busybox switch_root /system /bin/sh -c \\
    'export PATH=/usr/bin:/usr/sbin; cd /mnt; sh -ex script > log 2>&1; busybox poweroff -f'
"""


def system():
    root = unpacked("system", "bookworm", "arm64", PACKAGES)
    for name in "mnt", "proc", "sys", "dev", "run", "tmp":
        (root / name).mkdir(exist_ok=True)
    return root


def make_initramfs(root, release):
    write("initramfs/init", INIT).chmod(0o755)
    shutil.copy(root / "bin/busybox", "initramfs")
    os.mkdir("initramfs/modules")
    os.mkdir("initramfs/system")
    call("depmod", "-b", root, release)
    order = call("modprobe", "-d", root, "-S", release, "--show-depends", "-a", *MODULES)
    files = dict.fromkeys(line.split()[1] for line in order.splitlines() if "insmod" in line)
    for number, file in enumerate(files):
        shutil.copy(file, f"initramfs/modules/{number:02}")
    call("sh", "-c", "find . | cpio --quiet -o -H newc > ../initramfs.cpio", cwd="initramfs")


def start_machine(script, network=()):
    """`network` is a prefix that enters a namespace, whose port 2222 then leads to port 22."""
    root = system()
    kernel = next(root.glob("boot/vmlinuz-*"))
    make_initramfs(root, kernel.name.partition("-")[2])
    write("script", script)
    nic = "user,model=virtio-net-pci,restrict=on,hostfwd=tcp:127.0.0.1:2222-:22"
    return subprocess.Popen([
        *network, "qemu-system-aarch64", "-M", "virt,virtualization=on,gic-version=3", "-cpu",
        "neoverse-n1", "-m", "2G", "-nodefaults", "-display", "none", "-no-reboot", "-serial",
        "file:console.log", "-nic", nic if network else "none",
        "-global", "virtio-net-pci.romfile=", "-kernel", kernel, "-initrd", "initramfs.cpio",
        "-append", "quiet panic=-1 cryptomgr.notests",
        "-virtfs", f"local,path={root},mount_tag=system,security_model=none,readonly=on",
        "-virtfs", "local,path=.,mount_tag=work,security_model=none"])


def run_in_machine(script):
    machine = start_machine(script + "\ntouch /mnt/done")
    try:
        machine.wait(3000)
    finally:
        machine.kill()
    logs = [path.read_text() for path in map(pathlib.Path, ["console.log", "log"]) if path.exists()]
    assert os.path.exists("done"), "\n".join(logs)
