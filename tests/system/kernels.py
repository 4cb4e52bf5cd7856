"""Debian's kernels and other packages, unpacked into a cache and never installed."""

import contextlib
import fcntl
import os
import pathlib
import re
import shutil
import subprocess
from collections.abc import Iterator

CACHE = pathlib.Path(os.environ.get("XDG_CACHE_HOME", pathlib.Path.home() / ".cache"),
                     "mitibench-tests")


@contextlib.contextmanager
def cache_lock() -> Iterator[None]:
    """Tests run side by side, and only one may fill the cache."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def newest_package(series: str) -> str:
    pattern = rf"^linux-image-{re.escape(series)}\.[0-9]+(-[0-9]+|\+deb[0-9]+)-amd64$"
    listing = subprocess.check_output(["apt-cache", "search", "--names-only", pattern], text=True)
    names = [line.split()[0] for line in listing.splitlines()]
    assert names, f"apt knows no Linux {series}; run apt-get update"
    return max(names, key=lambda name: [int(part) for part in re.findall(r"\d+", name)])


@cache_lock()
def unpacked_package(name: str, series: str = "") -> pathlib.Path:
    """With a series, the newest Linux of it."""
    folder = CACHE / name
    if not folder.exists():
        work = CACHE / f"{name}.part"
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir(parents=True)
        subprocess.run(["apt-get", "download", "-qq", newest_package(series) if series else name],
                       cwd=work, check=True)
        package = next(work.glob("*.deb"))
        subprocess.run(["dpkg", "-x", package, work], check=True)
        package.unlink()
        work.rename(folder)
    return folder


def debian_kernel(series: str) -> pathlib.Path:
    """The image of Linux "6.1" or "6.12", inside its unpacked package."""
    return next(unpacked_package(f"linux-{series}", series).glob("boot/vmlinuz-*"))


def emulated(kernel: pathlib.Path, cpu: str = "Haswell-noTSX") -> list[str]:
    return ["--on", "guest", "--accel", "tcg", "--guest-cpu", cpu, "--kernel", str(kernel)]


def modules_of(image: pathlib.Path) -> pathlib.Path:
    return next(image.parent.parent.glob("lib/modules/*"))
