import json
import platform
import re
import subprocess

import pytest

from harness import BUILD, ROOT, SANITIZED, WORKER, measure, mitibench, results

plain_build_only = pytest.mark.skipif(SANITIZED, reason="this looks at the shipped worker")


def test_every_built_in_gives_a_number_or_says_what_it_lacks():
    listed = {each["name"]: each for each in
              json.loads(mitibench("list", "built-in", "--json").stdout)["workloads"]}
    assert len(listed) > 30
    document = measure("built-in", "-c", "a:", "-c", "hardened-build", "--rounds", 1,
                       "--size", "smoke")
    assert {test["id"] for test in document["tests"]} == set(listed)
    for number, test in enumerate(document["tests"]):
        for result in results(document, number).values():
            if listed[test["id"]]["ready"]:
                assert result["mean"] > 0, test["id"]
            else:
                assert result["status"] == "skipped"
                assert result["reason"] == listed[test["id"]]["lacks"]
    roles = [test["role"] for test in document["tests"] if test["costs"]]
    assert document["overall"][0]["tests"] == roles.count("workload") < len(roles)
    if platform.machine() == "x86_64":
        assert "instruction/gather" in listed


def test_no_benchmark_file_is_left_out_of_the_build():
    folder = ROOT / "src/programs/worker"
    built = set(re.findall(r"'([\w/]+\.c)'", (folder / "meson.build").read_text()))
    assert built == {str(path.relative_to(folder)) for path in folder.rglob("*.c")}


@plain_build_only
@pytest.mark.parametrize("name, call", [
    ("syscall/null", "getppid"), ("syscall/read", "pread64"), ("syscall/write", "pwrite64"),
    ("syscall/futex", "futex"), ("syscall/signal", "kill"), ("memory/mmap", "munmap"),
    ("working-set/16-pages", "getppid"), ("process/fork", "wait4"),
])
def test_each_iteration_enters_the_kernel(name, call):
    trace = subprocess.run(["strace", "-c", "-U", "calls,name", WORKER, name, "--iterations",
                            "321"], capture_output=True, text=True, check=True).stderr
    assert re.search(rf"^\s*321 {call}$", trace, re.M), trace


@plain_build_only
@pytest.mark.parametrize("partner", ["process", "thread"])
@pytest.mark.parametrize("placement, cpus", [("same", 1), ("cross", 2)])
def test_switches_are_pinned(partner, placement, cpus):
    done = subprocess.run(["strace", "-f", "-e", "sched_setaffinity", WORKER,
                           f"switch/{partner}-{placement}-cpu", "--iterations", "5"],
                          capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip(done.stdout)
    pinned_to = re.findall(r"sched_setaffinity\(0, \d+, \[(\d+)(?:,? \.+)?\]", done.stderr)
    assert len(set(pinned_to)) == cpus


@plain_build_only
@pytest.mark.skipif(platform.machine() != "x86_64", reason="retpolines are x86's")
@pytest.mark.parametrize("build, thunked", [("ordinary", False), ("hardened", True)])
def test_only_the_hardened_worker_calls_through_thunks(build, thunked):
    code = subprocess.check_output(
        ["objdump", "--disassemble=loop", BUILD / f"mitibench-worker-{build}"], text=True)
    code += subprocess.check_output(["nm", BUILD / f"mitibench-worker-{build}"], text=True)
    assert bool(re.search("__x86_indirect_thunk|__llvm_retpoline", code)) == thunked


@plain_build_only
def test_the_arm64_worker_cross_compiles_and_runs(tmp_path):
    (tmp_path / "cross.ini").write_text(
        "[binaries]\nc = 'aarch64-linux-gnu-gcc'\n[host_machine]\nsystem = 'linux'\n"
        "cpu_family = 'aarch64'\ncpu = 'aarch64'\nendian = 'little'\n")
    subprocess.run(["meson", "setup", "arm", ROOT, "--cross-file", "cross.ini", "-Dwerror=true",
                    "-Dprograms=workers"], check=True)
    subprocess.run(["ninja", "-C", "arm"], check=True)

    def emulate(build, *arguments):
        return subprocess.run(["qemu-aarch64", "-cpu", "cortex-a72",
                               f"arm/mitibench-worker-{build}", *arguments],
                              capture_output=True, text=True)

    assert "-mharden-sls" in emulate("hardened", "--build").stdout
    rows = [line.split("\t") for line in emulate("ordinary", "--list").stdout.splitlines()]
    ready = {row[0] for row in rows if not row[4]}
    assert {"syscall/null", "instruction/csdb", "instruction/bhb-clear"} <= ready
    # qemu-user cannot exec a foreign program unless the host has binfmt_misc set up.
    for name in ready - {"process/exec"}:
        for build in ("ordinary", "hardened"):
            done = emulate(build, name, "--iterations", "20")
            assert float(re.search(r"each: (\S+) ns", done.stdout)[1]) > 0, name + done.stderr
