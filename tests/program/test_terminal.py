"""What a run shows on a terminal, and its CSV."""

import csv
import io
import os
import pathlib
import pty
import re
import shlex
import subprocess

import pytest

from harness import (PROGRAM, RESULT, ROOT, SANITIZED, codes, measure, mitibench, printing, prose,
                     report, with_files_replaced)
from histories import IDLE

TWO = ["-c", "a:env=V=1", "-c", "b:env=V=2", "--rounds", "5"]


def on_terminal(*arguments, statuses=(0,), **environment):
    ours, theirs = pty.openpty()
    process = subprocess.Popen([PROGRAM, *arguments], stdout=theirs, stderr=theirs, env={
        **os.environ, "TERM": "xterm", "NO_COLOR": "", **environment})
    os.close(theirs)
    shown = b""
    with pytest.raises(OSError):
        while True:
            shown += os.read(ours, 65536)
    os.close(ours)
    assert process.wait() in statuses
    return shown.decode()


def test_colour_and_progress_need_a_terminal():
    shown = on_terminal("run", "-o", RESULT, *TWO, *printing("sleep 0.1; echo value $V"))
    assert "\033[31m" in shown and "░" in shown and " left" in shown
    assert "\033[" not in on_terminal("report", RESULT, NO_COLOR="1")
    assert "\033[" not in mitibench("report", RESULT).stdout


def test_long_and_hostile_names_stay_whole_and_stay_text():
    measure("syscall/null", "-c", "界" * 40 + ":env=V=1", "-c", "x" * 64 + ":env=V=1e9",
            "--rounds", 3, "--name", "\033[2J" + "n" * 200, *printing("echo value $V"))
    shown = mitibench("report", RESULT).stdout
    assert "\033" not in shown
    assert shown.count("界") == 40 * shown.count("界" * 40) > 0 and "x" * 64 in shown


def test_test_names_stay_whole_in_80_columns():
    study = ROOT / "examples" / "coffee-lake-2019.csv"
    shown = mitibench("report", study, "--all").stdout
    assert {test["id"] for test in report(study)["tests"]} <= set(shown.split())
    assert [line for line in shown.splitlines() if len(line) > 80 and " " in line] == []


@pytest.mark.parametrize("command", ["status", "list", "list syscall/null", "list hardened-build",
                                     f"report {RESULT}", f"check {RESULT} --max 500%",
                                     f"merge {RESULT} -o all.mitibench"])
def test_a_command_ends_with_a_next_one_that_works(command):
    measure(*TWO, *printing("echo value $V"), through=with_files_replaced(IDLE))
    last = on_terminal(*command.split()).splitlines()[-1]
    mitibench(*shlex.split(last.partition("mitibench ")[2]),
              *["--dry-run"] * (" run " in last))


def test_csv_has_every_sample_and_no_formula():
    measure("-c", '=a,"b":env=V=0.1', "-c", "c:env=V=2", "--rounds", 3, *printing("echo value $V"))
    mitibench("report", RESULT, "-o", "out.CSV")
    rows = list(csv.DictReader(io.StringIO(pathlib.Path("out.CSV").read_text())))
    assert [(row["config"], row["value"], row["round"]) for row in rows] == [
        (config, value, number) for config, value in [("'=a,\"b\"", "0.1"), ("c", "2")]
        for number in "123"]
    assert all(row["boot"] and row["invocation"] and row["better"] == "lower" for row in rows)


def test_a_report_never_replaces_its_input():
    measure(*TWO, "--", "true")
    before = pathlib.Path(RESULT).read_bytes()
    mitibench("report", RESULT, "--format", "json", "-o", RESULT, status=2)
    assert "--format" in mitibench("report", RESULT, "-o", "out.doc", status=2).stderr
    assert "has a and b" in mitibench("report", RESULT, "--baseline", "zzz", status=2).stderr
    assert pathlib.Path(RESULT).read_bytes() == before


def test_a_lone_config_that_gave_nothing_says_so_first():
    said = mitibench("run", "-c", "a:", "--rounds", 2, "--", "false", status=1).stdout
    assert prose(said).startswith("Nothing was measured: every trial of a failed")


def lines_left(shown):
    """Without the progress bar, which each redraw replaces."""
    return [re.sub(r"\033\[[\d;]*[mK]", "", line.rstrip("\r").rpartition("\r")[2])
            for line in shown.rstrip().split("\n")]


@pytest.mark.skipif(SANITIZED, reason="a sanitized build measures too little in that time")
def test_the_first_run_ends_on_one_screen():
    shown = on_terminal("run", "--on", "host", statuses=(0, 1))
    lines = lines_left(shown)
    assert shown.startswith("\r░") and lines[0].startswith("Estimate, not a measurement")
    assert lines[-1].endswith("mitibench estimate --system") and "hardened" not in shown
    (result,) = pathlib.Path().glob("*.mitibench")
    document = report(result)
    for cost in document["overall"]:
        assert sum(line.startswith(cost["config"] + " ") and "%" in line
                   for line in lines[:lines.index(f"Saved in {result}")]) >= 1
    # A busy machine adds warnings and skips.
    kept = re.sub(r"(?m)^(Warning: |\S+ skipped ).*\n(  .*\n)*", "", "\n".join(lines))
    assert len([line for line in kept.splitlines() if line]) <= 20
    assert len(document["estimates"]) > 5 and "not-compared" in codes(document)


@pytest.mark.parametrize("name", ["coffee-lake-2019.csv", "mds-haswell-2019.csv"])
def test_a_studys_report_is_short_and_has_its_largest_costs(name):
    study = ROOT / "examples" / name
    lines = lines_left(on_terminal("report", study))
    largest = max(report(study)["tests"], key=lambda test: test["costs"][0]["cost"])
    assert len(lines) <= 60 and any(line.startswith(largest["id"]) for line in lines)
    assert not any(" +0.0% " in line for line in lines)


def test_a_warning_that_asks_for_nothing_needs_all():
    guest = with_files_replaced({"/proc/cpuinfo": "processor : 0\nflags : fpu hypervisor"})
    assert "guest" in codes(measure(*TWO, *printing("echo value $V"), through=guest))
    assert "virtual machine" not in mitibench("report", RESULT).stderr
    assert "virtual machine" in mitibench("report", RESULT, "--all").stderr


def test_a_skip_that_the_answer_explains_is_not_told_again():
    on_terminal("run", "-c", "a:", "-c", "hardened-build", "--rounds", "2", "-o", RESULT, "--",
                "true", statuses=(1,))
    short = prose(on_terminal("report", RESULT))
    assert "was skipped because only built-in" in short
    assert "hardened-build skipped" not in short
    assert "hardened-build skipped" in prose(on_terminal("report", RESULT, "--all"))
