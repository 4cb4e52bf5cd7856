"""What `./dev package` makes of the last commit, built once for all the tests that need it."""

import fcntl
import os
import shutil
import subprocess

from harness import ROOT
from kernels import CACHE

RUN = "run syscall/null user/interpreter -c plain: -c hardened-build --rounds 2 -o r.mitibench"


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def package(pattern):
    commit = call("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    folder = CACHE / f"packages-{commit}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "packaging", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            for outdated in CACHE.glob("packages-*"):
                shutil.rmtree(outdated)
            call("git", "clone", "--quiet", ROOT.as_uri(), "clone")
            call("clone/dev", "package")
            shutil.move("clone/build-package", folder)
            shutil.rmtree("clone")
    (found,) = folder.glob(pattern)
    return found


def unpack_archive(architecture, folder):
    os.makedirs(folder)
    call("tar", "-xf", package(f"*-linux-{architecture}.tar.gz"), "--strip-components=1", "-C",
         folder)
    return os.path.abspath(f"{folder}/bin/mitibench")
