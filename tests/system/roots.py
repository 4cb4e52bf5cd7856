"""Newly bootstrapped Debian systems, where nothing was installed by hand."""

import os
import re
import shutil
import subprocess

import pytest

from harness import ROOT
from tools.debian import KEYRING, MIRROR

# A chroot may make no user namespaces, so the root is swapped instead.
ENTER = """
mount --bind "$0" "$0" && cd "$0"
mount -t proc proc proc && mount --rbind /sys sys && mount --rbind /dev dev
pivot_root . mnt && umount -l /mnt
exec env -i /sbin/runuser --login user --command "set -e; $1"
"""


def inside(root, script):
    done = subprocess.run(
        ["unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-ec", ENTER, root, script],
        stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=3600)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-6000:]
    return done.stdout


def settings_for_the_mirror():
    """The new system reaches the mirror as this one does, which may be through a cache."""
    lines = subprocess.check_output(["apt-config", "dump"], text=True).splitlines()
    return [f"--aptopt={line}" for line in lines if re.match(r"Acquire::(Check-|\w+::Proxy)", line)]


def bootstrap(release, root):
    """Its one user may use sudo, and finds a copy of this repository in /srv."""
    if os.geteuid() != 0:
        pytest.skip("making a Debian system needs root")
    subprocess.run(["mmdebstrap", "--variant=apt", "--include=git,sudo,login,passwd,mount",
                    "--dpkgopt=force-unsafe-io", f"--keyring={KEYRING}",
                    *settings_for_the_mirror(), release, root, MIRROR], check=True)
    shutil.copy("/etc/hosts", root / "etc")
    (root / "etc/sudoers.d/user").write_text("user ALL=(ALL) NOPASSWD: ALL\n")
    (root / "etc/gitconfig").write_text("[safe]\ndirectory = *\n")
    subprocess.run(["chroot", root, "useradd", "--create-home", "user"], check=True)
    subprocess.run(["git", "clone", "--quiet", "--bare", ROOT, root / "srv/mitibench"], check=True)
    return root
