"""Emulated guests, with the kernels and QEMUs of other Debian releases."""

import pytest

from foreign import kernel_of, with_qemu_of
from harness import RESULT, measure, mitibench, printing, prose, report, results
from kernels import debian_kernel, emulated
from siblings import with_planted_siblings

ONCE = ["--rounds", 1, "--trials", 1]
RELEASES = ["bullseye", "trixie", "trixie-backports", "sid"]


def check_switching_and_files(kernel, env=None):
    document = measure("syscall/null", "-c", "off", "-c", "default", *emulated(kernel), *ONCE,
                       *printing("echo value 7"), env=env, timeout=1500)
    off, default = document["runs"]
    assert {"pti", "retpoline"} <= set(default["mechanisms"]) and not off["mechanisms"]
    assert [each["mean"] for each in results(document, 1).values()] == [7, 7]


def count(kernel, **options):
    return mitibench("run", "syscall/null", "switch/process-same-cpu", "--accel", "tcg", *ONCE,
                     "--sensors", "counts", "--kernel", kernel, "-o", RESULT, timeout=1500,
                     **options)


def check_counts(kernel, env=None):
    count(kernel, env=env)
    found = {test["id"]: test["results"][0]["mean"] for test in report()["tests"]}
    assert found["syscall/null:entries"] == found["syscall/null:system-calls"] == 1
    assert found["switch/process-same-cpu:context-switches"] == 2
    assert 3 < found["syscall/null:returns"] < 30


@pytest.mark.parametrize("release", RELEASES)
def test_a_kernel_switches(release):
    check_switching_and_files(kernel_of(release))


@pytest.mark.parametrize("release", RELEASES)
def test_a_kernel_is_counted(release):
    check_counts(kernel_of(release))


@pytest.mark.parametrize("release", RELEASES[:3])
def test_a_qemu_switches(release):
    check_switching_and_files(debian_kernel("6.1"), with_qemu_of(release))


@pytest.mark.parametrize("release", RELEASES[1:3])
def test_a_qemu_counts(release):
    check_counts(debian_kernel("6.1"), with_qemu_of(release))


def test_a_qemu_without_plugins_is_refused():
    said = count(debian_kernel("6.1"), env=with_qemu_of("bullseye"), status=2).stderr
    assert "built without plugins" in prose(said)


def test_attack_vectors_drop_what_the_kernels_table_says():
    both = "both:cmdline=mitigations=auto,no_user_kernel,no_guest_host"
    document = measure("syscall/null", "-c", "default", "-c", "no-user-kernel", "-c", both, *ONCE,
                       *emulated(kernel_of("trixie-backports")), timeout=1500)
    assert [{"pti", "retpoline"} & set(run["mechanisms"]) for run in document["runs"]] == [
        {"pti", "retpoline"}, {"retpoline"}, set()]


# The other four change nothing on an emulated CPU, so the boot log is the only witness.
@pytest.mark.parametrize("preset, logged", [
    ("no-user-user", "user_kernel, guest_host, guest_guest, SMT mitigations: auto"),
    ("no-guest-host", "user_kernel, user_user, guest_guest, SMT mitigations: auto"),
    ("no-guest-guest", "user_kernel, user_user, guest_host, SMT mitigations: auto"),
    ("no-cross-thread", "user_kernel, user_user, guest_host, guest_guest, SMT mitigations: off")])
def test_the_kernel_accepts_an_attack_vector_preset(preset, logged):
    script = f"dmesg | grep 'Enabled attack vectors: {logged}' && echo value 7"
    document = measure("-c", f"{preset}:cmdline=sysctl.kernel.dmesg_restrict=0", *ONCE,
                       *emulated(kernel_of("trixie-backports")), "--pin", "0,1", *printing(script),
                       through=with_planted_siblings(), timeout=1500)
    assert [each["mean"] for each in results(document).values()] == [7]
