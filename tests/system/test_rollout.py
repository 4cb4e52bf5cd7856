"""From an estimate to a brief, and the scripts of `advise --emit` across real reboots."""

import json
import os
import pathlib
import re
import subprocess

import pytest

from advised import SKYLAKE, plant
from harness import RESULT, mitibench, prose, write
from loaded_servers import under_load
from machine import Machine

ODD = "note=a&b$c{{d}}"


@pytest.mark.parametrize("loader", ["grub", "systemd-boot"])
def test_out_and_back_by_reboots(loader):
    machine = Machine(first="", uefi=loader == "systemd-boot", each=f"""
        try() {{ "$@"; echo "$(wc -l < /mnt/boots): $* gave $?"; }}
        case $(wc -l < /mnt/boots) in
            1)  mitibench status --json > before.json
                mitibench advise --untrusted none --sysroot / --json > advice.json
                mitibench advise --untrusted none --emit {loader} > change.sh
                sh change.sh apply; sh change.sh apply ;;
            2)  sh change.sh undo ;;
        esac
        for saved in before advice; do try mitibench status --against $saved.json; done
        for action in check check-undo; do try sh change.sh $action; done
        [ $(wc -l < /mnt/boots) = 3 ] || {{ systemctl reboot; sleep 999; }}""")
    machine.run()

    statuses = re.findall(r"^\d: .* gave (\d+)$", machine.log, re.M)
    assert "".join(statuses) == "0110" "1001" "0110"
    assert "spectre_v2=off" in machine.boots[1] and "Nothing needed changing" in machine.log
    machine.assert_as_it_began()


@pytest.mark.sample
def test_ansible_changes_nothing_the_second_time():
    """The playbook's absolute paths are moved into a planted machine with systemd-boot."""
    odd = "{{ lookup('pipe', 'touch ran') }} {% raw $(touch ran) ' \" \\ #: x"

    def emit(text):
        plant({**SKYLAKE, "new": f"Mitigation: {text}"}, cmdline=f"root=/dev/sda1 pti={ODD}")
        return mitibench("advise", "--sysroot", "root", "--untrusted", "guests",
                         "--emit", "ansible").stdout

    # YAML would end a line at that separator.
    write("whole.yaml", emit(odd + "\u2028]"))
    text = emit(odd)
    entry = write("root/boot/loader/entries/a.conf", f"options root=/dev/sda1 pti={ODD}\n")
    write("root/sys/firmware/efi/efivars/LoaderInfo-0", "systemd-boot")
    write("moved.yaml", re.sub(r"(?<![\w/])/(proc|sys|etc|boot|efi)/",
                               lambda found: f"{os.getcwd()}/root{found[0]}", text))

    def playbook(*arguments):
        done = subprocess.run(
            ["ansible-playbook", "-i", "localhost,", "-c", "local", "-e", "ansible_become=false",
             *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True,
            env={"PATH": "/usr/bin:/bin", "HOME": os.getcwd(), "LC_ALL": "C.UTF-8",
                 "ANSIBLE_REMOTE_TEMP": os.getcwd()})
        assert done.returncode == 0, done.stdout + done.stderr
        return re.findall(r"changed=(\d)", done.stdout)

    playbook("--syntax-check", "whole.yaml")
    assert playbook("moved.yaml") + playbook("moved.yaml") == ["1", "0"]
    assert entry.read_text() == "options root=/dev/sda1 pti=off nospectre_v1\n"
    undo = ["moved.yaml", "-e", "mitibench_action=undo"]
    assert playbook(*undo) + playbook(*undo) == ["1", "0"]
    assert entry.read_text() == f"options root=/dev/sda1 pti={ODD}\n"
    assert not os.path.exists("ran")


@pytest.mark.sample
def test_a_loaded_redis_gets_its_brief_in_two_commands():
    if not json.loads(mitibench("status", "--json").stdout)["mechanisms"]:
        pytest.skip("this machine pays for no mitigation")
    with under_load("redis") as pid:
        mitibench("estimate", "--pid", pid, "--for", "3s", "-o", RESULT)
    said = mitibench("advise", RESULT, "--untrusted", "none", "--machines", 200).stdout
    print(said)
    for text in prose(said), pathlib.Path("r-brief.html").read_text():
        for part in ["You said that nobody", "redis", "not a measurement", "Of 200 machines",
                     "CVE-", "change.sh undo"]:
            assert part in text
