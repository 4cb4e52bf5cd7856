"""The scripts of `advise --emit`, with their absolute paths moved into a planted machine."""

import os
import pathlib
import re
import subprocess

import pytest

from advised import SKYLAKE, SKYLAKE_FOR_GUESTS, plant
from harness import mitibench, write

LOADERS = ["grub", "grubby", "systemd-boot"]
ODD = """a'b$(touch${IFS}ran)`touch${IFS}ran`;{{7*7}}\\*&|é"""
ENTRY = "root/boot/loader/entries/linux.conf"


class PlantedLoader:
    """Real entries for systemd-boot, and stand-ins for grub-mkconfig and grubby."""

    def __init__(self, name, cmdline="root=/dev/sda1 pti=on quiet", files=SKYLAKE):
        self.name = name
        plant(files, cmdline=cmdline)
        quoted = cmdline.replace("'", "'\\''")
        write("root/etc/default/grub", f"GRUB_CMDLINE_LINUX='{quoted}'\n")
        write("root/boot/grub/grub.cfg", f"linux {cmdline}\n")
        write(ENTRY, f"title Linux\noptions {cmdline}\n")
        write("root/boot/grubby-args", f"args {cmdline}\n")
        write("bin/grub-mkconfig", r"""
            #!/bin/sh
            . root/etc/default/grub
            printf 'linux %s\n' "$GRUB_CMDLINE_LINUX" > "$2"
            """).chmod(0o755)
        write("bin/grubby", """
            #!/usr/bin/python3
            import sys
            words = open("root/boot/grubby-args").read().split()[1:]
            option, _, given = sys.argv[-1].partition("=")
            if option == "--info":
                sys.exit(print('args="%s"' % " ".join(words)))
            words = [word for word in words if word not in given.split()]
            print("args", *words, *given.split() * (option == "--args"),
                  file=open("root/boot/grubby-args", "w"))
            """).chmod(0o755)
        script = mitibench("advise", "--sysroot", "root", "--untrusted", "guests",
                           "--emit", name).stdout
        write("change.sh", re.sub(r"(?<![\w/])/(proc|sys|etc|boot|efi)/",
                                  lambda found: f"{os.getcwd()}/root{found[0]}", script))

    def run(self, action, status=0):
        done = subprocess.run(["sh", "change.sh", action], capture_output=True, text=True,
                              env={"PATH": f"{os.getcwd()}/bin:/usr/bin:/bin"})
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    @property
    def next_line(self):
        path = {"grub": "root/boot/grub/grub.cfg", "grubby": "root/boot/grubby-args"}
        last = pathlib.Path(path.get(self.name, ENTRY)).read_text().splitlines()[-1]
        return last.partition(" ")[2]


def boot_files():
    return {path: sorted(path.read_text().split()) for path in pathlib.Path("root").rglob("*")
            if path.is_file() and path.parts[1] in ("boot", "etc")}


@pytest.mark.parametrize("name", LOADERS)
def test_out_and_back(name):
    loader = PlantedLoader(name)
    before = boot_files()
    assert "Nothing needed" in loader.run("undo")
    assert "CVE-2017-5754" in loader.run("apply") and "Nothing needed" in loader.run("apply")
    assert loader.next_line == "root=/dev/sda1 quiet pti=off nospectre_v1"
    assert "meltdown reads" in loader.run("check", 1)

    plant(SKYLAKE_FOR_GUESTS, cmdline=loader.next_line)
    assert "as foretold" in loader.run("check") and "Nothing needed" in loader.run("apply")
    assert "meltdown reads" in loader.run("check-undo", 1)
    assert "Changed back" in loader.run("undo") and boot_files() == before

    plant(cmdline=loader.next_line)
    assert "as it was at first" in loader.run("check-undo")


@pytest.mark.parametrize("name", LOADERS)
@pytest.mark.parametrize("other", [
    {"kernel": "6.12.0"}, {"files": {**SKYLAKE, "retbleed": "Mitigation: IBRS"}},
    {"files": {**SKYLAKE, "brand_new": "Mitigation: Magic"}}])
def test_another_machine_is_left_as_it_is(name, other):
    loader = PlantedLoader(name)
    before = boot_files()
    plant(cmdline="root=/dev/sda1 pti=on quiet", **other)
    assert "Run 'mitibench advise' here" in loader.run("apply", 1) and boot_files() == before


@pytest.mark.parametrize("name", LOADERS)
def test_odd_characters_stay_text(name):
    files = {**SKYLAKE, "new" + ODD: f"Mitigation: {ODD}"}
    loader = PlantedLoader(name, f"root=/dev/sda1 note={ODD} pti={ODD}", files)
    before = boot_files()
    assert "as it was at first" in loader.run("check-undo")
    if name == "grubby":
        assert "by hand" in loader.run("apply", 1)
    else:
        loader.run("apply")
        assert loader.next_line == f"root=/dev/sda1 note={ODD} pti=off nospectre_v1"
        loader.run("undo")
    assert boot_files() == before and not os.path.exists("ran")


def test_quoted_values_and_inits_arguments_are_left_alone():
    loader = PlantedLoader("systemd-boot", 'root=/dev/sda1 note="a pti=on b" -- pti=on')
    write("root/boot/loader/entries/other.conf", "options root=/dev/sdb1\n")
    loader.run("apply")
    assert loader.next_line == 'root=/dev/sda1 note="a pti=on b" pti=off nospectre_v1 -- pti=on'
    assert pathlib.Path("root/boot/loader/entries/other.conf").read_text().endswith("sdb1\n")


def test_a_change_that_does_not_reach_grubs_menu_is_taken_back():
    loader = PlantedLoader("grub")
    write("bin/grub-mkconfig", "#!/bin/sh\n")
    before = boot_files()
    assert "taken back" in loader.run("apply", 1) and boot_files() == before
