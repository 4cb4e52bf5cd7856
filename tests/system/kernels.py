"""Debian's kernel packages, unpacked into a cache and never installed."""

import os
import pathlib
import re
import shutil
import subprocess

CACHE = pathlib.Path(os.environ.get("XDG_CACHE_HOME", pathlib.Path.home() / ".cache"),
                     "mitibench-tests")


def newest_package(series):
    pattern = rf"^linux-image-{re.escape(series)}\.[0-9]+(-[0-9]+|\+deb[0-9]+)-amd64$"
    listing = subprocess.check_output(["apt-cache", "search", "--names-only", pattern], text=True)
    names = [line.split()[0] for line in listing.splitlines()]
    assert names, f"apt knows no Linux {series}; run apt-get update"
    return max(names, key=lambda name: [int(part) for part in re.findall(r"\d+", name)])


def debian_kernel(series):
    """The image of Linux "6.1" or "6.12", inside its unpacked package."""
    folder = CACHE / f"linux-{series}"
    if not folder.exists():
        work = CACHE / f"linux-{series}.part"
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir(parents=True)
        subprocess.run(["apt-get", "download", "-qq", newest_package(series)], cwd=work, check=True)
        package = next(work.glob("*.deb"))
        subprocess.run(["dpkg", "-x", package, work], check=True)
        package.unlink()
        work.rename(folder)
    return next(folder.glob("boot/vmlinuz-*"))
