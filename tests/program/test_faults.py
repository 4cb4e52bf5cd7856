"""What happens to a result when the machine lets a run down."""

import contextlib
import os
import pathlib
import random
import signal
import sqlite3
import subprocess

import pytest

import oversized
from harness import (RESULT, SANITIZED, children_of, is_alive, lines_of, measure, mitibench,
                     printing, report, results, start, wait_until, with_files_replaced, write)

TWO = ["-c", "a:", "-c", "b:"]
# Each trial notes that it began, and scores its own number.
COUNTS = printing("echo >> calls; echo value $(wc -l < calls)")
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="it needs root")


def saved_samples():
    with contextlib.closing(sqlite3.connect(RESULT)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return {value for value, in database.execute("SELECT value FROM trials")}


def test_kills_at_random_moments_lose_no_finished_sample(request, tmp_path):
    chance = random.Random(1)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    arguments = ["run", "-o", RESULT, *TWO, "--rounds", 100000, *COUNTS]
    for _ in range(request.config.getoption("--kills")):
        before = len(lines_of("calls"))
        process = start(*arguments, env={**os.environ, "TMPDIR": str(scratch)})
        wait_until(lambda: len(lines_of("calls")) > before + 1)
        family = [process.pid, *children_of(process.pid)[:1]]
        family += children_of(family[-1])[:1]
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(chance.uniform(0, 0.03))
        os.kill(chance.choice(family), signal.SIGKILL)
        process.communicate()
        assert process.returncode in (-signal.SIGKILL, 1)
        wait_until(lambda: not any(map(is_alive, family)) and not any(scratch.iterdir()))
        # A trial has finished for certain once the next has begun.
        assert saved_samples() >= set(range(before + 1, len(lines_of("calls"))))
        arguments = ["resume", RESULT]
    counts = [each["n"] for each in results(report()).values()]
    assert sum(counts) == len(saved_samples()) and abs(counts[0] - counts[1]) <= 1


@pytest.mark.skipif(SANITIZED, reason="LeakSanitizer does not work under strace")
@pytest.mark.parametrize("reader", ["BEGIN; SELECT * FROM trials", "SELECT 1"])
def test_quick_samples_are_synced_while_a_long_trial_goes_on(reader):
    script = 'echo >> calls; while [ -e "hold-$(wc -l < calls)" ]; do sleep 0.1; done'
    first, last = write("hold-1", ""), write("hold-30", "")
    process = start("run", "-o", RESULT, "-c", "a:", "--rounds", 30, "--", "sh", "-c", script,
                    through=["strace", "-o", "log", "-y", "-e", "pwrite64,fsync,fdatasync"])
    try:
        wait_until(lambda: lines_of("calls"))
        with contextlib.closing(sqlite3.connect(RESULT)) as database:
            database.executescript(reader)
            first.unlink()
            wait_until(lambda: len(lines_of("calls")) == 30)
            wait_until(lambda: [line for line in lines_of("log") if "-wal>" in line][-1][0] == "f")
    finally:
        first.unlink(missing_ok=True)
        last.unlink()
        process.communicate()
    assert results(report())["a"]["n"] == 30


def test_a_full_disk_is_named_and_the_run_resumes_once_there_is_room():
    os.mkdir("small")
    script = ('mount -t tmpfs -o size=20m none small; "$@"; echo $? > status; '
              'wc -l < calls > begun; rm small/other; "$1" resume small/r && cp small/r ' + RESULT)
    fills = printing(COUNTS[-1] + "; [ $(wc -l < calls) != 5 ] || cat /dev/zero > small/other || :")
    done = mitibench("run", "-o", "small/r", *TWO, "--rounds", 100, *fills,
                     through=[*with_files_replaced({}), "sh", "-c", script, "sh"])
    assert lines_of("status") == ["1"] and "small/r" in done.stderr and "full" in done.stderr
    begun = int(lines_of("begun")[0])
    assert 5 <= begun < 200
    assert saved_samples() >= set(range(1, begun)) and len(saved_samples()) == 200


def test_a_read_only_result_is_refused_unharmed_and_still_reports():
    measure(*TWO, "--rounds", 2, *COUNTS)
    before = pathlib.Path(RESULT).read_bytes()
    script = 'mount --bind -o ro "$PWD" "$PWD" && cd "$PWD" && exec "$@"'
    read_only = [*with_files_replaced({}), "sh", "-c", script, "sh"]
    for command in (["run", "-o", RESULT, *TWO, "--", "true"], ["edit", RESULT, "--title", "x"]):
        assert "Read-only" in mitibench(*command, through=read_only, status=2).stderr
    assert "command/sh" in mitibench("report", RESULT, through=read_only).stdout
    assert pathlib.Path(RESULT).read_bytes() == before


def owned_by_another(path):
    path.mkdir()
    os.chown(path, 1234, 1234)


def open_to_all(path):
    path.mkdir()
    path.chmod(0o777)


def linked_through_another(path):
    owned_by_another(path.with_name("theirs"))
    path.with_name("theirs").joinpath("link").symlink_to("/tmp")
    path.symlink_to("theirs/link")


@as_root
@pytest.mark.parametrize("make", [owned_by_another, open_to_all, linked_through_another])
@pytest.mark.parametrize("variable", ["TMPDIR", "XDG_CACHE_HOME"])
def test_root_refuses_a_folder_that_another_user_controls(make, variable, tmp_path):
    make(tmp_path / "folder")
    said = mitibench("run", "syscall/null", *TWO, "--rounds", 1, *COUNTS, status=2,
                     env={variable: str(tmp_path / "folder")}).stderr
    assert "another user controls" in said and variable in said and not lines_of("calls")


def test_tidying_up_follows_no_link(tmp_path):
    precious = tmp_path / "precious"
    precious.mkdir()
    (precious / "file").touch()
    measure("-c", "a:", "--rounds", 1, "--", "sh", "-c", f'ln -s {precious} "$TMPDIR/link"',
            env={"TMPDIR": str(tmp_path)})
    assert (precious / "file").exists()


@pytest.mark.skipif(SANITIZED, reason="ASan reserves more address space than the cap")
@pytest.mark.parametrize("name", oversized.INPUTS)
def test_input_past_a_limit_is_refused_in_little_memory(name):
    said = mitibench(*oversized.make(name), status=2, through=oversized.CAPPED).stderr
    assert name in said and "limit" in said
