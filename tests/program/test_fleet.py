"""Journals and fleet reports. The system tests have the real sshd and Slurm."""

import os
import pathlib
import subprocess

import numpy
import pytest
from scipy import stats

from harness import PROGRAM, RESULT, codes, mitibench, printing, prose, report
from journals import generate, submit_to_nothing


def resume(**options):
    path = f"{os.getcwd()}/stand-ins:/usr/bin:/bin"
    return mitibench("resume", RESULT, env={"PATH": path}, **options)


def test_a_large_fleet_names_its_outlier_and_stays_brief():
    generate(PROGRAM, RESULT, 30, 3, 10, lambda node: 0.5 if node == "node7" else 0.1)
    shown = prose(resume().stdout)
    assert "On 30 machines with Generated CPU" in shown and "Outliers: node7 (+" in shown
    document = report()
    (cohort,) = document["fleet"]
    logs = numpy.log1p([each["cost"] for each in document["overall"]])
    assert cohort["outliers"] == ["node7"] and len(logs) == 30
    assert cohort["median"] == pytest.approx(numpy.expm1(numpy.median(logs)))
    interval = stats.t.interval(0.95, 29, logs.mean(), stats.sem(logs))
    assert [cohort["low"], cohort["high"]] == pytest.approx(numpy.expm1(interval))
    page = pathlib.Path("r.html").read_text()
    assert page.count("style=--t:") == 30 * 4 and "<mark>outlier" in page
    assert len(report(RESULT, "--system", "node7")["runs"]) == 2
    for name in "text", "markdown", "svg", "pdf", "csv", "openbenchmarking":
        mitibench("report", RESULT, "--format", name, "-o", "out")


@pytest.mark.parametrize("damage, words", [(b"", None), (b"junk\n", "not a line of a journal")])
def test_a_journal_that_is_cut_short_keeps_its_whole_lines(damage, words):
    generate(PROGRAM, RESULT, 2, 1, 10, lambda node: 0.1)
    journal = next(pathlib.Path("journals").glob("*/node1.jsonl"))
    lines = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(b"".join(lines[:8]) + lines[8][:20] + damage)
    said = resume(status=1).stderr
    assert "node1 has not finished" in said and (not words or words in said)
    assert [each["n"] for each in report()["tests"][0]["results"]] == [10, 10, 3, 3]
    resume(status=1)
    assert [each["n"] for each in report()["tests"][0]["results"]] == [10, 10, 3, 3]


def test_nodes_are_the_unit_when_features_are_compared():
    nodes = [f"n{number}" for number in range(6)]
    submit_to_nothing(PROGRAM, RESULT, nodes, "--by-feature", "even,odd", "--rounds", "3",
                      *printing("echo value $V"))
    values = [10, 12, 11, 15, 13, 14]
    for node, value in zip(nodes, values):
        job = next(pathlib.Path("journals").resolve().glob(f"*/{node}.job"))
        subprocess.run([job.with_name("mitibench-outpost"), "--journal", job.with_suffix("")],
                       env={**os.environ, "V": str(value)}, check=True)
    resume()
    document = report()
    (cost,) = document["tests"][1]["costs"]
    even, odd = numpy.array(values[::2]), numpy.array(values[1::2])
    expected = stats.ttest_ind_from_stats(
        numpy.log(odd.mean()), odd.std(ddof=1) / odd.mean(), 3,
        numpy.log(even.mean()), even.std(ddof=1) / even.mean(), 3, equal_var=False)
    assert cost["p"] == pytest.approx(expected.pvalue) and "by-node" in codes(document)


@pytest.mark.parametrize("arguments, words", [
    (["--ssh=-oProxyCommand=x"], "not a destination"),
    (["--ssh", "a;b"], "not a destination"),
    (["--ssh", "a", "--ssh", "a"], "twice"),
    (["--ssh", "a", "--slurm"], "either"),
    (["--partition", "p"], "is for --slurm"),
    (["--slurm", "--on", "reboot"], "cannot reboot"),
])
def test_bad_usage(arguments, words):
    assert words in mitibench("run", *arguments, "-o", RESULT, status=2).stderr
    assert not os.path.exists(RESULT)
