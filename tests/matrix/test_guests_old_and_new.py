"""Emulated guests, with the kernels and QEMUs of other Debian releases."""

import pytest

from foreign import kernel_of, with_qemu_of
from harness import RESULT, measure, mitibench, printing, prose, report, results
from kernels import debian_kernel, emulated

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


def test_attack_vector_presets_open_what_the_kernels_table_says():
    all_open = "mitigations=auto,no_user_kernel,no_user_user,no_guest_host,no_guest_guest"
    document = measure("syscall/null", "-c", "default", "-c", "no-user-kernel", "-c", "no-user-user",
                       "-c", "no-guest-host", "-c", f"all:cmdline={all_open}", *ONCE,
                       *emulated(kernel_of("trixie-backports")), timeout=1500)
    print({run["config"]: (run["mechanisms"], run["state"]["vulnerabilities"]) for run in document["runs"]})
    assert False
