"""./dev on Fedora and Arch, whose package managers are played by scripts."""

import os
import pathlib
import re
import shutil
import subprocess

import pytest

from harness import ROOT, lines_of, write


def build_with(fakes):
    for name in "dev", "packaging/package-names":
        write(name, (ROOT / name).read_text()).chmod(0o755)
    for name, script in {"meson": "", "ninja": "touch built", "sudo": '"$@"', **fakes}.items():
        write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    for name in "dirname", "uname", "id", "tr", "touch":
        os.symlink(shutil.which(name), f"bin/{name}")
    return subprocess.run(["./dev", "build"], env={"PATH": os.path.abspath("bin")},
                          capture_output=True, text=True)


@pytest.mark.parametrize("fakes, wanted", [
    ({"dnf": 'echo "$@" > asked', "rpm": '[ "$3" = gcc ]'},
     {"install", "glibc-static", "jansson-devel", "pkgconfig(minizip)"}),
    ({"pacman": '[ $1 = --deptest ] || { echo "$@" > asked; exit; }; '
                '[ $2 = gcc ] || [ $2 = libcsv ]'},
     {"--sync", "glib2", "jansson", "ninja"}),
])
def test_what_is_missing_is_installed_under_that_systems_names(fakes, wanted):
    assert build_with(fakes).returncode == 0 and os.path.exists("built")
    asked = set(lines_of("asked")[0].split())
    assert wanted <= asked and "gcc" not in asked
    assert not any(name.endswith("-dev") or name == "-" for name in asked)


def test_on_arch_the_one_package_from_the_aur_is_named():
    done = build_with({"pacman": '[ "$2" != libcsv ]'})
    assert done.returncode == 1 and "AUR" in done.stderr and not os.path.exists("built")


def test_a_failed_installation_stops_the_build():
    done = build_with({"dnf": "echo No match; exit 1", "rpm": "exit 1"})
    assert done.returncode == 1 and "No match" in done.stderr and not os.path.exists("built")


def test_every_package_has_the_version_of_the_program():
    places = {"meson.build": r" version: '([\d.]+)'", "debian/changelog": r"\((.*?)\)",
              "packaging/mitibench.spec": r"Version: +(\S+)"}
    assert len({re.search(pattern, pathlib.Path(ROOT, name).read_text())[1]
                for name, pattern in places.items()}) == 1
