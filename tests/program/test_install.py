"""install: packages, sources and generated inputs."""

import hashlib
import os
import pathlib

import pytest

from harness import lines_of, measure, mitibench, prose, results, serving, write

ONCE = ["--rounds", 1, "--warmup", 0, "-c", "a:"]


def define(*urls, more=""):
    write("mine.yaml", f"""
        sources:
          number: {{urls: [{", ".join(urls)}], sha256: {hashlib.sha256(b"7").hexdigest()}}}
        install: echo "value $(cat number)" > made
        command: cat "$INPUTS/made"
        metric: {{read: '^value (.*)', unit: s}}
        {more}
        """)


@pytest.fixture
def mirror():
    write("site/good", "7")
    write("site/corrupt", "8")
    with serving("site") as served:
        yield served


def test_run_never_installs_and_names_the_command_that_does(mirror):
    url, asked = mirror
    define(f"{url}/missing", f"{url}/corrupt", f"{url}/good")
    reason = results(measure("./mine.yaml", *ONCE, status=1))["a"]["reason"]
    assert "Not ready" in mitibench("install", "./mine.yaml", "--dry-run").stdout and not asked
    mitibench(*reason.partition("run: mitibench ")[2].split())
    assert asked == ["/missing", "/corrupt", "/good"]
    result = results(measure("./mine.yaml", *ONCE))["a"]
    assert result["mean"] == 7 and len(result["details"]["inputs"]) == 64


def test_changed_inputs_are_noticed_and_made_again_from_the_cache(mirror):
    url, asked = mirror
    define(f"{url}/good")
    mitibench("install", "./mine.yaml")
    next(pathlib.Path("cache").glob("**/made")).write_text("value 9\n")
    assert "checksum" in results(measure("./mine.yaml", *ONCE, status=1))["a"]["reason"]
    mitibench("install", "./mine.yaml")
    assert results(measure("./mine.yaml", *ONCE))["a"]["samples"] == [7] and len(asked) == 1


def test_a_bad_checksum_spoils_no_other_workload(mirror):
    define(f"{mirror[0]}/corrupt")
    said = prose(mitibench("install", "./mine.yaml", "xz", "--size", "smoke", status=1).stderr)
    assert "does not match its checksum" in said and "Ready to run: 1 of 2" in said
    assert not any(pathlib.Path("cache/mitibench/downloads").iterdir())


def test_too_little_room_is_found_before_the_download(mirror):
    url, asked = mirror
    define(f"{url}/good", more="install-disk: 1000T")
    assert "disk space" in prose(mitibench("install", "./mine.yaml", status=1).stderr)
    assert not asked


@pytest.mark.skipif(not os.path.exists("/etc/debian_version"), reason="it plants an apt-get")
def test_packages_need_a_yes():
    write("bin/sudo", '#!/bin/sh\nexec "$@"\n').chmod(0o755)
    write("bin/apt-get", '#!/bin/sh\necho "$*" >> calls\ncp /bin/true bin/tool\n').chmod(0o755)
    write("mine.yaml", "needs: {tool: {debian: tool-bin, arch: other}}\ncommand: tool\n")
    env = {"PATH": f"{os.getcwd()}/bin:{os.environ['PATH']}"}
    assert "--yes" in mitibench("install", "./mine.yaml", status=2, env=env).stderr
    assert not lines_of("calls")
    mitibench("install", "./mine.yaml", "--yes", env=env)
    assert lines_of("calls")[-1].endswith(" tool-bin")
