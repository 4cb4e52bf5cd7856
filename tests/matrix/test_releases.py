"""The build and its tests on other Debian releases, with their compilers and libraries."""

import shutil

import pytest

from roots import bootstrap, inside


@pytest.mark.parametrize("release", ["bullseye", "trixie", "sid"])
def test_two_commands_do_all_set_up(release, tmp_path):
    root = bootstrap(release, tmp_path / "root")
    try:
        assert "syscall/null" in inside(root, "git clone -q /srv/mitibench; mitibench/dev run")
        print(inside(root, "mitibench/dev test"))
    finally:
        shutil.rmtree(root)
