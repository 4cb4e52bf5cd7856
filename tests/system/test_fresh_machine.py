"""A newly bootstrapped Debian, where nothing was installed by hand."""

import pathlib
import shutil
import subprocess

import pytest

from roots import bootstrap, inside

RUN = "mitibench run syscall/null -c plain: -c hardened-build --rounds 2 -o"


@pytest.fixture
def fresh(request, tmp_path):
    if not request.config.getoption("large"):
        pytest.skip("it downloads every dependency; add --large")
    yield bootstrap("bookworm", tmp_path / "root")
    shutil.rmtree(tmp_path / "root")


def test_two_commands_do_all_set_up_and_installations_outlive_the_checkout(fresh):
    subprocess.run(["cp", "-a", fresh, "bare"], check=True)
    assert "syscall/null" in inside(fresh, "git clone -q file:///srv/mitibench; mitibench/dev run")
    print(inside(fresh, "mitibench/dev test -rs"))
    inside(fresh, "cd mitibench; ./dev package; ./dev install ~/.local")

    # Only the package's own dependencies are on this second machine.
    package = next(fresh.glob("home/user/mitibench/build-package/mitibench_*.deb"))
    shutil.copy(package, "bare/srv")
    assert "syscall/null" in inside(
        pathlib.Path("bare").resolve(),
        f"sudo apt-get update; sudo apt-get install -y --no-install-recommends /srv/*.deb; "
        f"{RUN} r; mitibench report r -o r.png")
    shutil.rmtree("bare")
    assert "syscall/null" in inside(fresh, f"rm -rf mitibench; .local/bin/{RUN} r")
