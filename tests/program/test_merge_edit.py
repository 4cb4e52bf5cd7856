"""merge and edit."""

import pathlib
import shutil
import sqlite3

from generated import PROTECTED, VULNERABLE, entry, grid, result, system, write
from harness import (RESULT, codes, lines_of, measure, mitibench, printing, report, results, start,
                     wait_until)

TWO = ["-c", "a:env=V=1", "-c", "b:env=V=2", "--rounds", 3]


def trials(path):
    database = sqlite3.connect(path)
    rows = database.execute(
        "SELECT round, status, value, log, wall_seconds, peak_memory_bytes, boot, state"
        " FROM trials JOIN origins ON origin = number").fetchall()
    database.close()
    return sorted(rows, key=repr)


def test_merging_loses_nothing_and_repeats_nothing():
    document = measure(*TWO, *printing("echo value $V; echo oops; [ $V = 1 ]"), status=1)
    for _ in range(2):
        mitibench("merge", RESULT, RESULT, "-o", "all.mitibench")
        assert report("all.mitibench") == document
        assert trials("all.mitibench") == trials(RESULT)
    mitibench("edit", "all.mitibench", "--notes", "Mine")
    assert report("all.mitibench") == {**document, "notes": "Mine"}
    assert trials("all.mitibench") == trials(RESULT)


def test_equal_values_from_another_invocation_are_new():
    for name in "one", "two":
        mitibench("run", "-o", name, *TWO, *printing("echo value $V"))
    assert results(report("one", "two", "one"))["a"]["n"] == 6


def test_namesakes_pool_only_in_the_same_state():
    for name, state, value in ("1", PROTECTED, 2), ("2", PROTECTED, 4), ("3", VULNERABLE, 9):
        write(name, system("x", state), result("T", [entry("x", value, f"{value}:{value}")]))
    document = report("1", "2", "3", "1", "3")
    assert {name: (each["mean"], each["n"]) for name, each in results(document).items()} == {
        "x": (3, 4), "x (2)": (9, 2)}
    assert "not-pooled" in codes(document)


def test_a_running_result_is_left_alone_and_its_copy_resumes():
    process = start("run", "-o", RESULT, *TWO, *printing(
        "echo >> calls; [ $(wc -l < calls) != 4 ] || exec sleep 1000; echo value $V"))
    try:
        wait_until(lambda: len(lines_of("calls")) == 4)
        for command in ["edit", RESULT, "--title", "T"], ["merge", grid("c", 1, 1), "-o", RESULT]:
            assert "another mitibench" in mitibench(*command, status=2).stderr
        mitibench("merge", RESULT, "-o", "copy")
    finally:
        process.terminate()
        process.communicate()
    mitibench("edit", "copy", "--title", "T")
    mitibench("resume", "copy")
    mitibench("merge", "copy", "-o", RESULT)
    assert [each["n"] for each in results(report()).values()] == [3, 3]
    assert "unfinished" not in codes(report())


def test_edit_renames_and_removes():
    before = report(grid("c.xml", 3, 3, 2))
    mitibench("edit", "c.xml", "-o", RESULT, "--title", "New", "--remove-run", "default",
              "--remove-run", "CPU 0: config 2", "--rename-run", "off=mitigations=off",
              "--rename-system", "CPU 1=web", "--remove-test", before["tests"][0]["id"],
              "--rename-test", before["tests"][2]["id"] + "=last")
    after = report()
    assert after["title"] == "New" and [test["id"] for test in after["tests"]][1:] == ["last"]
    assert [(run["system"], run["config"]) for run in after["runs"]] == [
        ("CPU 0", "mitigations=off"), ("web", "mitigations=off"), ("web", "config 2")]
    assert after["tests"][1]["costs"][0]["cost"] == before["tests"][2]["costs"][3]["cost"]


def test_a_refused_edit_changes_nothing():
    mitibench("merge", grid("c.xml", 2, 2), "-o", RESULT)
    shutil.copy(RESULT, "before")
    for change in ["--rename-run", "off=default"], ["--remove-test", "zzz"], ["--rename-run", "x"]:
        mitibench("edit", RESULT, "--title", "New", *change, status=2)
        mitibench("edit", RESULT, "-o", "new", *change, status=2)
    assert report() == report("before") and not pathlib.Path("new").exists()
    assert "-o" in mitibench("edit", "c.xml", "--title", "New", status=2).stderr
