"""Boot configs, as far as they can be checked without a boot."""

import os
import pathlib
import platform
import random
import shlex
import struct
import subprocess

import pytest

from harness import codes, measure, mitibench, prose, results, with_files_replaced, write

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="these are x86's presets")
MDS = "/sys/devices/system/cpu/vulnerabilities/mds"


def image(name="vmlinuz", release="9.9.9"):
    """Just enough of a kernel's header to be planned with."""
    header = bytearray(0x400)
    header[0x202:0x206] = b"HdrS"
    header[0x20E:0x210] = (0x100).to_bytes(2, "little")
    header[0x300:0x300 + len(release)] = release.encode()
    pathlib.Path(name).write_bytes(header)
    return name


def planned(*arguments, **options):
    """QEMU's arguments for each config."""
    shown = mitibench("run", "syscall/null", "--accel", "tcg", "--kernel", image(), "--dry-run",
                      *arguments, **options).stdout
    return [shlex.split(line) for line in shown.splitlines() if line.startswith("run ")]


def value_of(option, arguments):
    return arguments[arguments.index(option) + 1]


@pytest.mark.parametrize("config, parameters", [
    ("default", "preempt=full"),
    ("off", "preempt=full mitigations=off"),
    ("as-is:", "nopti mitigations=auto,nosmt preempt=full mds=off"),
    ("force-pti", "preempt=full pti=on"),
    ("mine:cmdline=pti=on", "mitigations=auto,nosmt preempt=full mds=off pti=on"),
    ("off:cmdline=mitigations=auto x=\"a b\"", "preempt=full mitigations=auto x=\"a b\""),
    ("no-verw", "preempt=full mds=off tsx_async_abort=off mmio_stale_data=off "
                "reg_file_data_sampling=off tsa=off"),
    ("no-guest-host", "preempt=full mitigations=auto,no_guest_host"),
])
def test_parameters_replace_the_ones_they_conflict_with(config, parameters):
    booted = "BOOT_IMAGE=/k root=/sda nopti mitigations=auto,nosmt preempt=full mds=off -- nosmt"
    [qemu] = planned("-c", config, through=with_files_replaced({"/proc/cmdline": booted}))
    assert value_of("-append", qemu).partition("mitibench-agent ")[2] == parameters


def test_emulated_vcpus_share_a_thread_unless_they_are_pinned():
    [free] = planned("-c", "off")
    [pinned] = planned("-c", "off", "--vcpus", 1, "--pin", min(os.sched_getaffinity(0)))
    assert value_of("-accel", free) == "tcg,thread=single"
    assert value_of("-accel", pinned) == "tcg"


def test_guests_compare_off_with_default_and_have_no_network():
    off, default = planned("--vcpus", 3, "--memory", "1.5GiB")
    assert "mitigations=off" in value_of("-append", off)
    assert "mitigations" not in value_of("-append", default)
    assert (value_of("-m", off), value_of("-nic", off)) == ("1536M", "none")
    assert value_of("-smp", off) == "3,sockets=1,cores=3,threads=1"


def test_the_share_is_read_only():
    assert "readonly=on" in value_of("-fsdev", planned("--", "true")[0])


@pytest.mark.parametrize("arguments, said", [
    ("-c default -c nosmt", "--pin"),
    ("-c default -c stibp", "--pin"),
    ("-c a:smt=off --pin 0", "not real siblings"),
    ("--pin 0 --vcpus 2", "Name one for each"),
    ("--pin 8000", "not available"),
    ("--pin first", "list of CPUs"),
    ("--memory 4", "such as 4G"),
    ("--kernel missing", "no such file"),
    ("--kernel notes.txt", "not a kernel image"),
    ("--kernel .", "holds no kernel"),
    ("-c b:kernel=missing", "no such file"),
    ("--on host", "is for --on guest"),
    ("--boot-method kexec", "is for --on reboot"),
])
def test_what_cannot_work_is_refused_before_any_boot(arguments, said):
    pathlib.Path("notes.txt").write_text("no kernel")
    done = mitibench("run", "syscall/null", "--accel", "tcg", "--kernel", image(),
                     *arguments.split(), status=2)
    assert said in done.stderr
    assert sorted(os.listdir()) == ["notes.txt", "vmlinuz"]


def test_a_missing_qemu_is_named_with_its_package():
    if os.path.exists("/usr/libexec/qemu-kvm"):
        pytest.skip("this QEMU is found outside PATH")
    without = {"PATH": "/nonexistent"}
    assert "qemu-system-x86" in mitibench("run", "-c", "off", status=2, env=without).stderr
    document = measure("syscall/null", "--rounds", 1, env=without)
    assert document["runs"][0]["method"] == "host"
    assert any("is not installed" in warning["text"] for warning in document["warnings"])


def test_a_missing_kvm_is_never_replaced_by_emulation():
    hidden = with_files_replaced({})[:4] + [
        'mount -t tmpfs none /dev && touch /dev/null && exec "$@"', "sh"]
    said = mitibench("run", "-c", "off", "--kernel", image(), status=2, through=hidden).stderr
    assert "no KVM here" in said and "mitibench estimate" in said


def test_a_guest_is_shown_the_cpu_features_that_qemu_cannot_name():
    [qemu] = planned("-c", "off", "--guest-cpu", "host")
    assert value_of("-cpu", qemu) == "host,migratable=off"


@pytest.mark.parametrize("script, cause", [
    ("echo QEMU emulator version 2.12.0", "QEMU 2.12.0, and guests need 4.2"),
    ("echo QEMU emulator version 10.0.2; echo kvm", "without emulation"),
    ('echo version 5.2.0 tcg; [ "$1" != -plugin ]', "without plugins"),
    ("echo libfdt.so.1 is missing >&2; exit 127", "libfdt.so.1 is missing"),
])
def test_an_unfit_qemu_is_refused_before_anything_is_written(script, cause):
    write("bin/qemu-system-x86_64", f"#!/bin/sh\n{script}\n").chmod(0o755)
    said = mitibench("run", "syscall/null", "--accel", "tcg", "--sensors", "counts", "--kernel",
                     image(), status=2, env={"PATH": f"{os.getcwd()}/bin:{os.environ['PATH']}"})
    assert cause in prose(said.stderr) and sorted(os.listdir()) == ["bin", "vmlinuz"]


def efi_program(sections, machine=0x8664):
    header = struct.pack("<60sI4sHH16x", b"MZ", 0x40, b"PE", machine, len(sections))
    body = b""
    for name, data in sections.items():
        header += struct.pack("<8sIIII16x", name, len(data), 0, len(data), 0x400 + len(body))
        body += data
    return header.ljust(0x400, b"\0") + body


def zboot(packing):
    return struct.pack("<4s4sII8x40s", b"MZ", b"zimg", 64, 4, packing) + b"data"


@pytest.mark.parametrize("contents, cause", [
    (bytes(0x38) + b"ARMd", "a kernel for aarch64"),
    (efi_program({b".linux": b"kernel"}, 0xAA64), "a kernel for aarch64"),
    (zboot(b"brotli"), "compressed with 'brotli'"),
], ids=["image", "unified", "zboot"])
def test_a_kernel_that_cannot_boot_here_is_refused_with_the_cause(contents, cause):
    pathlib.Path("vmlinuz-6.1").write_bytes(contents)
    said = mitibench("run", "-c", "off", "--accel", "tcg", "--kernel", "vmlinuz-6.1", status=2)
    assert cause in prose(said.stderr)


def test_a_unified_image_gives_its_kernel_and_a_damaged_one_never_crashes():
    whole = efi_program({b".cmdline": b"quiet", b".linux": pathlib.Path(image()).read_bytes()})
    pathlib.Path("any.efi").write_bytes(whole)
    arguments = ["run", "syscall/null", "-c", "off", "--accel", "tcg", "--dry-run", "--kernel"]
    assert "-kernel /proc/" in mitibench(*arguments, "any.efi").stdout
    chance = random.Random(1)
    for _ in range(25):
        damaged = bytearray(whole[:chance.randrange(0x607)])
        for _ in range(4 if len(damaged) > 0xB0 else 0):
            damaged[chance.randrange(0x3C, 0xB0)] = chance.choice([0, 4, 0xFF])
        pathlib.Path("any.efi").write_bytes(damaged)
        assert "not a kernel image" in prose(mitibench(*arguments, "any.efi", status=2).stderr)


def test_a_qemu_that_cannot_start_says_why():
    said = mitibench("run", "syscall/null", "--accel", "tcg", "--guest-cpu", "Pentium9",
                     "--kernel", image(), status=2).stderr
    assert "QEMU did not start" in said and "Pentium9" in said


@pytest.mark.parametrize("config, cmdline, mds, cause", [
    ("off", "mitigations=off", "Mitigation: Clear CPU buffers; SMT disabled", "verw"),
    ("no-verw", "mds=off", "Mitigation: Clear CPU buffers; SMT disabled", "still pays for verw"),
    ("default", "quiet mitigations=off", "Vulnerable", "has mitigations=off"),
    ("default", "mitigations=auto,no_user_kernel", "Vulnerable", "no_user_kernel"),
    ("nosmt", "mitigations=off", "Vulnerable", "booted differently"),
    ("mine:cmdline=mds=off", "quiet", "Vulnerable", "lacks mds=off"),
    ("mine:cmdline=mds=off", "quiet mds=off", "Vulnerable", None),
    ("default", "quiet mitigations=auto", "Mitigation: Clear CPU buffers; SMT disabled", None),
])
def test_on_the_host_a_boot_config_is_checked(config, cmdline, mds, cause):
    document = measure("-c", config, "--on", "host", "--rounds", 1, "--", "true",
                       status=int(bool(cause)),
                       through=with_files_replaced({"/proc/cmdline": cmdline, MDS: mds}))
    [result] = results(document).values()
    assert ("not-applied" in codes(document)) == bool(cause)
    assert cause in result["reason"] if cause else result["n"] == 1


def test_reboots_need_systemd():
    hidden = with_files_replaced({})[:4] + ['mount -t tmpfs none /run && exec "$@"', "sh"]
    said = mitibench("run", "--on", "reboot", "--dry-run", status=2, through=hidden).stderr
    assert "needs systemd" in said


@pytest.mark.parametrize("release, applied", [
    ("6.9.3", False), ("6.17.0-rc1", True), ("7.0", True)])
def test_attack_vectors_need_a_kernel_that_knows_them(release, applied):
    planted = {"/proc/cmdline": "mitigations=auto,no_user_kernel",
               "/proc/sys/kernel/osrelease": release}
    document = measure("-c", "no-user-kernel", "--on", "host", "--rounds", 1, "--", "true",
                       status=int(not applied), through=with_files_replaced(planted))
    assert ("not-applied" not in codes(document)) == applied


def test_another_clock_source_is_a_confounder():
    clock = "/sys/devices/system/clocksource/clocksource0/current_clocksource"
    for name in "tsc", "hpet":
        document = measure("-c", f"{name}:", "--rounds", 1, "--", "true",
                           through=with_files_replaced({clock: name}))
    assert "differ in the clock source" in str(document["warnings"])


def test_a_sweep_takes_packages_and_build_trees():
    for folder in "files/lib/modules/7.1.0", "tree/arch/x86/boot":
        pathlib.Path(folder).mkdir(parents=True)
    image("files/lib/modules/7.1.0/vmlinuz", "7.1.0")
    subprocess.run(["tar", "-C", "files", "-caf", "linux.pkg.tar.xz", "."], check=True)
    write("tree/.config", "")
    image("tree/arch/x86/boot/bzImage")
    boots = planned("--kernel", "linux.pkg.tar.xz", "--kernel", "tree")
    assert [(os.path.basename(os.path.dirname(value_of("-kernel", each))),
             "mitigations=off" in value_of("-append", each)) for each in boots[2:]] == [
        ("7.1.0", True), ("7.1.0", False), ("boot", True), ("boot", False)]


@pytest.mark.parametrize("arguments, complaint", [
    (["--kernel", "junk.deb"], "junk.deb: cannot unpack it"),
    (["--kernel", "tree"], "Run 'make' in it first"),
    (["--kernel", "vmlinuz", "-c", "own:kernel=vmlinuz"], "has a kernel of its own"),
    (["--kernel", "vmlinuz"] * 32, "The limits are 32 kernels"),
    (["--inside", "guest"], "needs --on reboot"),
])
def test_a_sweep_that_cannot_work_is_refused(arguments, complaint):
    write("junk.deb", "junk")
    write("tree/.config", "")
    assert complaint in prose(mitibench("run", "syscall/null", "--accel", "tcg", "--kernel",
                                        image(), *arguments, status=2).stderr)
