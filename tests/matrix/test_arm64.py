"""The arm64 archive, in an emulated arm64 machine."""

import json
import os
import pathlib
import struct
import subprocess

from arm64 import run_in_machine, start_machine, system
from harness import lines_of, mitibench, prose, report, results, wait_until
from packages import RUN, unpack_archive
from servers import make_ssh_keys, private_network, sshd_command


def test_the_archive_runs_in_a_root_that_holds_nothing_else():
    unpack_archive("aarch64", "archive")
    run_in_machine(f"""
        mkdir /tmp/root; cp -r archive /tmp/root; cd /tmp/root
        mkdir proc sys dev; mkdir -m 1777 tmp
        for tree in proc sys dev; do mount --rbind /$tree $tree; done
        alone() {{
            env -i /usr/bin/unshare -R . -w /tmp -S 65534 -G 65534 /archive/bin/mitibench "$@"
        }}
        alone status --json > /mnt/status.json
        alone {RUN}
        alone estimate syscall/null
        for kind in text html svg; do alone report r.mitibench --format $kind > /mnt/$kind; done
        cp tmp/r.mitibench /mnt""")
    assert json.loads(pathlib.Path("status.json").read_text())["cpu"]["model"] == "Neoverse-N1"
    assert [each["n"] for each in results(report()).values()] == [2, 2]
    here = mitibench("report", "r.mitibench", "--format", "text").stdout
    assert pathlib.Path("text").read_text() == here
    assert "<html" in pathlib.Path("html").read_text() and "<svg" in pathlib.Path("svg").read_text()


def make_zboot(image, path):
    """As Fedora ships its kernel, less the EFI program that would unpack it."""
    packed = subprocess.check_output(["zstd", "-1", "-c", image])
    header = struct.pack("<4s4sII8x32s", b"MZ", b"zimg", 64, len(packed), b"zstd22")
    pathlib.Path(path).write_bytes(header.ljust(64, b"\0") + packed)


def test_off_against_forced_kpti_in_guests_under_kvm():
    unpack_archive("aarch64", "archive")
    image = next(system().glob("boot/vmlinuz-*"))
    make_zboot(image, image.name)
    run_in_machine(f"""
        cp -r archive /tmp; cd /tmp
        run="archive/bin/mitibench run syscall/null --on guest --vcpus 1 --memory 512M --rounds 1"
        $run -c off -c force-pti --trials 1 --boot-timeout 10m -o r.mitibench
        $run -c off --trials 1 --boot-timeout 10m --kernel /mnt/{image.name} -o zboot.mitibench
        cp *.mitibench /mnt""")
    off, forced = report()["runs"]
    assert "pti" in forced["mechanisms"] and "pti" not in off["mechanisms"]
    assert "kpti=1" in forced["state"]["cmdline"] and off["method"] == "guest"
    assert results(report("zboot.mitibench"))["off"]["n"] == 1
    said = mitibench("run", "-c", "off", "--accel", "tcg", "--kernel", image, status=2).stderr
    assert "a kernel for aarch64" in prose(said)


def test_ssh_reaches_the_other_architecture():
    program = unpack_archive("x86_64", "archive")
    options = make_ssh_keys("keys")
    with private_network() as inside:
        machine = start_machine(f"""
            printf '%s\\n' root:x:0:0::/tmp:/bin/sh sshd:x:9:9::/run/sshd:/bin/false > /etc/passwd
            mkdir -m 755 /run/sshd; ip link set eth0 up; ip address add 10.0.2.15/24 dev eth0
            {sshd_command("/mnt/keys")}
            touch up; sleep 3000""", network=inside)
        try:
            wait_until(lambda: os.path.exists("up") or machine.poll() is not None, 900)
            assert os.path.exists("up"), lines_of("log")
            mitibench(*RUN.split(), "instruction/lfence", "--ssh", "graviton", *options,
                      program=program, through=inside, timeout=1500)
            said = mitibench("status", "--ssh", "graviton", *options, through=inside, status=1)
        finally:
            machine.kill()
    document = report()
    assert "Neoverse-N1" in json.dumps(document["runs"])
    assert [[each["n"] for each in test["results"]] for test in document["tests"]] == [
        [2, 2], [2, 2], [0, 0]]
    assert "no such built-in" in document["tests"][2]["results"][0]["reason"]
    assert "portable archive" in prose(said.stdout + said.stderr)
