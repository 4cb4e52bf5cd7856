"""Boot configs, as far as they can be checked without a boot."""

import os
import pathlib
import platform
import shlex

import pytest

from harness import codes, measure, mitibench, results, with_files_replaced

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


def test_a_qemu_that_cannot_start_says_why():
    said = mitibench("run", "syscall/null", "--accel", "tcg", "--guest-cpu", "Pentium9",
                     "--kernel", image(), status=2).stderr
    assert "QEMU did not start" in said and "Pentium9" in said


@pytest.mark.parametrize("config, cmdline, mds, cause", [
    ("off", "mitigations=off", "Mitigation: Clear CPU buffers; SMT disabled", "verw"),
    ("no-verw", "mds=off", "Mitigation: Clear CPU buffers; SMT disabled", "still pays for verw"),
    ("default", "quiet mitigations=off", "Vulnerable", "has mitigations=off"),
    ("default", "mitigations=auto,no_user_kernel", "Vulnerable", "no_user_kernel"),
    ("nosmt", "mitigations=off", "Vulnerable", "not booted so"),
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
