"""A newly bootstrapped Debian, where nothing was installed by hand."""

import os
import pathlib
import shutil
import subprocess

import pytest

from harness import ROOT

# A chroot may make no user namespaces, so the root is swapped instead.
ENTER = """
mount --bind "$0" "$0" && cd "$0"
mount -t proc proc proc && mount --rbind /sys sys && mount --rbind /dev dev
pivot_root . mnt && umount -l /mnt
exec env -i /usr/sbin/runuser --login user --command "set -e; $1"
"""
RUN = "mitibench run syscall/null -c plain: -c hardened-build --rounds 2 -o"


def inside(root, script):
    done = subprocess.run(
        ["unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-ec", ENTER, root, script],
        stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=3600)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-6000:]
    return done.stdout


@pytest.fixture
def fresh(request, tmp_path):
    """Its one user may use sudo, and finds a copy of this repository in /srv."""
    if not request.config.getoption("large") or os.geteuid() != 0:
        pytest.skip("it needs root, and downloads every dependency; add --large")
    root = tmp_path / "root"
    subprocess.run(["debootstrap", "--variant=minbase", "--include=git,sudo", "bookworm", root],
                   check=True, stdout=subprocess.DEVNULL)
    shutil.copy("/etc/hosts", root / "etc")
    (root / "etc/sudoers.d/user").write_text("user ALL=(ALL) NOPASSWD: ALL\n")
    (root / "etc/gitconfig").write_text("[safe]\ndirectory = *\n")
    (root / "etc/dpkg/dpkg.cfg.d/quick").write_text("force-unsafe-io\n")
    subprocess.run(["chroot", root, "useradd", "--create-home", "user"], check=True)
    subprocess.run(["git", "clone", "--quiet", "--bare", ROOT, root / "srv/mitibench"], check=True)
    yield root
    shutil.rmtree(root)


def test_two_commands_do_all_set_up_and_installations_outlive_the_checkout(fresh):
    subprocess.run(["cp", "-a", fresh, "bare"], check=True)
    assert "syscall/null" in inside(fresh, "git clone -q file:///srv/mitibench; mitibench/dev run")
    print(inside(fresh, "mitibench/dev test -rs"))
    inside(fresh, "cd mitibench; ./dev package; ./dev install ~/.local")

    # Only the package's own dependencies are on this second machine.
    package = next(fresh.glob("home/user/mitibench/build-package/mitibench_*.deb"))
    shutil.copy(package, "bare/srv")
    assert "syscall/null" in inside(
        pathlib.Path("bare").resolve(),
        f"sudo apt-get update; sudo apt-get install -y --no-install-recommends /srv/*.deb; "
        f"{RUN} r; mitibench report r -o r.png")
    shutil.rmtree("bare")
    assert "syscall/null" in inside(fresh, f"rm -rf mitibench; .local/bin/{RUN} r")
