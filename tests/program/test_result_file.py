import os
import pathlib
import signal
import sqlite3

import pytest

from harness import (RESULT, children_of, codes, is_alive, lines_of, measure, mitibench, printing,
                     report, results, start, wait_until)

TWO = ["-c", "a:env=C=a", "-c", "b:env=C=b"]
# The eighth trial hangs, once, so that exactly seven have finished.
STALLS = printing("echo $C >> calls; n=$(wc -l < calls); "
                  "if [ $n = 8 ]; then echo $$ > stalled; exec sleep 1000; fi; echo value $n")


def start_stalled(**options):
    process = start("run", "-o", RESULT, *TWO, "--rounds", 6, *STALLS, **options)
    wait_until(lambda: lines_of("stalled"))
    return process


def all_samples():
    return sorted(sum((each["samples"] for each in results(report()).values()), []))


@pytest.mark.parametrize("depth, number, status", [
    (0, signal.SIGKILL, -9), (0, signal.SIGINT, 130), (0, signal.SIGTERM, 130),
    (1, signal.SIGKILL, 1), (2, signal.SIGKILL, 1),
], ids=["kill", "interrupt", "terminate", "kill-agent", "kill-agents-child"])
def test_a_stopped_run_loses_nothing_leaves_nothing_and_resumes(depth, number, status, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    process = start_stalled(env={**os.environ, "TMPDIR": str(scratch)})
    victim = process.pid
    for _ in range(depth):
        victim = children_of(victim)[0]
    os.kill(victim, number)
    process.communicate()
    assert process.returncode == status
    wait_until(lambda: not is_alive(lines_of("stalled")[0]) and not any(scratch.iterdir()))
    assert all_samples() == [1, 2, 3, 4, 5, 6, 7]
    assert "unfinished" in codes(report())

    mitibench("resume", tmp_path / RESULT, cwd="/")
    assert all_samples() == [1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13]
    assert [each["n"] for each in results(report()).values()] == [6, 6]
    assert lines_of("calls")[7] == lines_of("calls")[8]
    assert "unfinished" not in codes(report())
    assert "nothing to resume" in mitibench("resume", RESULT).stderr
    assert not list(tmp_path.glob(RESULT + "-*"))


def test_a_second_run_is_kept_out_and_a_report_is_not():
    process = start_stalled()
    try:
        assert "another mitibench" in mitibench("run", "-o", RESULT, *TWO, "--", "true",
                                                status=2).stderr
        assert len(all_samples()) == 7
    finally:
        process.terminate()
        process.communicate()


def test_three_runs_into_one_file_keep_all_samples():
    for value in "123":
        document = measure(*TWO, "--rounds", 2, *printing("echo value $V"), env={"V": value})
    assert results(document)["b"]["samples"] == [1, 1, 2, 2, 3, 3]
    assert len(document["runs"]) == 2 and len(document["invocations"]) == 3


def test_other_arguments_and_sizes_never_pool():
    measure("syscall/null", "-c", "a:", "--rounds", 1, "--size", "smoke", "--", "echo", "1")
    document = measure("syscall/null", "-c", "a:", "--rounds", 1, "--", "echo", "2")
    assert [test["id"] for test in document["tests"]] == [
        "syscall/null", "command/echo", "syscall/null~2", "command/echo~2"]


def change(statement):
    with sqlite3.connect(RESULT) as database:
        database.execute(statement)
    database.close()


def test_other_versions_never_pool_and_confound():
    measure("syscall/null", "-c", "a:", "--rounds", 2)
    change("UPDATE series SET version = '0'")
    assert "confounded" in codes(measure("syscall/null", "-c", "b:", "--rounds", 2))
    assert len(measure("syscall/null", "-c", "a:", "--rounds", 2)["tests"]) == 2


def test_the_overall_cost_uses_the_common_tests_and_names_the_rest():
    measure("-c", "a:env=V=1", "-c", "b:env=V=2", "--rounds", 2, "--name", "both",
            *printing("echo value $V"))
    document = measure("-c", "a:env=V=1", "--rounds", 2, "--name", "lone",
                       *printing("echo value 50"))
    assert (document["overall"][0]["cost"], document["overall"][0]["tests"]) == (1, 1)
    assert any(each["code"] == "left-out" and "command/lone" in each["text"]
               for each in document["warnings"])


def test_the_default_name_is_dated_and_never_reused():
    for _ in range(2):
        mitibench("run", "-c", "a:", "--rounds", 1, "--", "true")
    assert len(list(pathlib.Path().glob("mitibench-20*-*.mitibench"))) == 2


def foreign_database():
    change("CREATE TABLE mine (x)")


def newer_result():
    measure("-c", "a:", "--rounds", 1, "--", "true")
    change("PRAGMA user_version = 999")


def cut_result():
    measure("-c", "a:", "--rounds", 1, "--", "true")
    os.truncate(RESULT, 6000)


def broken_result():
    measure("-c", "a:", "--rounds", 1, "--", "true")
    change("UPDATE trials SET run = 7")


@pytest.mark.parametrize("make", [lambda: pathlib.Path(RESULT).write_text("my notes\n"),
                                  foreign_database, newer_result, cut_result, broken_result])
def test_what_is_no_result_is_refused_and_unharmed(make):
    make()
    before = pathlib.Path(RESULT).read_bytes()
    for command in (["report", RESULT], ["resume", RESULT],
                    ["run", "-c", "a:", "-o", RESULT, "--", "true"]):
        assert RESULT in mitibench(*command, status=2).stderr
    assert pathlib.Path(RESULT).read_bytes() == before


def test_a_missing_result_is_not_created():
    for command in "report", "resume":
        assert "No such file" in mitibench(command, RESULT, status=2).stderr
    assert not os.listdir()
