"""--slurm, on a cluster of two nodes that share this machine."""

import os
import pathlib
import signal
import subprocess
import tempfile
import time

import pytest

from browser import texts_of_page
from harness import (RESULT, codes, lines_of, measure, mitibench, printing, prose, report, start,
                     wait_until)
from kernels import emulated
from servers import private_network, slurm_script

SLURM = ["--slurm", "--journals", "shared %j"]
CONFIGS = ["-c", "a:env=N=1", "-c", "b:env=N=2"]
STALLS = printing("n=$SLURMD_NODENAME; echo >> $n; [ $n$(wc -l < $n) != n24 ] || "
                  "{ touch stalled; exec sleep 999; }; echo value $N")


@pytest.fixture
def inside(monkeypatch):
    with tempfile.TemporaryDirectory() as folder, private_network(slurm_script(folder)) as prefix:
        monkeypatch.setenv("SLURM_CONF", f"{folder}/slurm.conf")
        yield prefix


def slurm(inside, *command):
    return subprocess.check_output([*inside, *command], text=True)


def counts(document):
    return {(each["system"], each["config"]): each["n"] for each in document["tests"][0]["results"]}


def full(rounds):
    return {(node, config): rounds for node in ("n1", "n2") for config in "ab"}


@pytest.mark.sample
def test_a_whole_run(inside):
    document = measure("syscall/null", *SLURM, *CONFIGS, "--rounds", 3, "--sbatch=--comment=a b",
                       through=inside)
    assert counts(document) == full(3) and document["fleet"][0]["machines"] == 2
    assert not any(pathlib.Path("shared %j").iterdir())
    assert slurm(inside, "squeue", "-h", "-t", "all", "-o", "%k %h").splitlines() == ["a b NO"] * 2


def test_attribute_keeps_a_path_on_a_node(inside, kernel):
    mitibench("attribute", "syscall/null", *SLURM, "--nodelist", "n1", *emulated(kernel),
              "--rounds", 2, "--keep", "guest-host", "-o", RESULT, through=inside, timeout=2400)
    (kept,) = report()["attributions"][0]["kept"]
    assert "pti=off" in kept["parameters"] and kept["paths"] == ["user-kernel", "user-user"]


def test_choosing_nodes(inside):
    for choice in ["--constraint", "mit_off"], ["--nodelist", "n2", "--partition", "p"]:
        planned = mitibench("run", *SLURM, *choice, "--dry-run", through=inside).stdout
        assert "n2" in planned and "n1" not in planned
    assert "no node" in mitibench("run", *SLURM, "--constraint", "x", through=inside,
                                  status=2).stderr


@pytest.mark.parametrize("how", ["cancelled", "ctrl-c", "journal-cut-short"])
def test_a_stop_midway_resumes_to_the_full_count(inside, how):
    process = start("run", *SLURM, *CONFIGS, "--rounds", 4, "-o", RESULT, *STALLS, through=inside)
    wait_until(lambda: os.path.exists("stalled") and len(lines_of("n1")) == 8)
    if how == "ctrl-c":
        process.send_signal(signal.SIGINT)
    else:
        slurm(inside, "scancel", "--nodelist", "n2")
    said = process.communicate()[1]
    assert process.returncode == (130 if how == "ctrl-c" else 1), said
    assert how == "ctrl-c" or "n2 has not finished (its job ended early" in said
    wait_until(lambda: not slurm(inside, "squeue", "-h"))
    if how == "journal-cut-short":
        journal = next(pathlib.Path("shared %j").glob("*/n2.jsonl"))
        os.truncate(journal, journal.stat().st_size // 2)
    mitibench("resume", RESULT, through=inside)
    assert counts(report()) == full(4) and len(lines_of("n2")) == 9


def test_a_requeued_job_goes_on_and_is_collected_later(inside):
    said = mitibench("run", *SLURM, *CONFIGS, "--rounds", 4, "-o", RESULT, "--detach", *STALLS,
                     through=inside).stderr
    assert "2 jobs are in the queue" in said
    wait_until(pathlib.Path("stalled").exists)
    mitibench("resume", RESULT, "--detach", through=inside)
    job = slurm(inside, "squeue", "-h", "-w", "n2", "-o", "%i").strip()
    slurm(inside, "scontrol", "requeue", job)
    wait_until(lambda: slurm(inside, "squeue", "-h", "-j", job, "-o", "%t") == "PD\n")
    # Slurm refuses a job's new credential if it is made in the second in which the old was revoked.
    time.sleep(2)
    slurm(inside, "scontrol", "update", f"job={job}", "StartTime=now")
    mitibench("resume", RESULT, through=inside, timeout=600)
    assert counts(report()) == full(4) and len(lines_of("n2")) == 9


def test_groups_of_nodes_have_the_node_as_their_unit(inside):
    document = measure(*SLURM, "--by-feature", "mit_off,mit_on", "--rounds", 5,
                       *printing("echo value ${SLURMD_NODENAME#n}"), through=inside)
    (cost,) = document["tests"][0]["costs"]
    assert (cost["baseline"], cost["cost"], cost["verdict"]) == ("mit_off", -0.5, "unreplicated")
    assert "by-node" in codes(document)


def test_the_page_of_a_run_with_a_failed_and_a_lost_node(inside):
    slurm(inside, "scontrol", "update", "node=n2", "state=down", "reason=no power")
    mitibench("run", "syscall/null", *SLURM, *CONFIGS, "--rounds", 3, "--budget", "60s",
              "-o", RESULT, *printing("echo no such disk; exit 3"), through=inside, status=1)
    answer, caveats, failures = texts_of_page("r.html", ".answer", "#caveats li", ".failure")
    assert "n1" in answer[0] and "syscall/null" in answer[0]
    assert sum("n2 has not finished" in each and "no power" in each for each in caveats) == 1
    assert len(failures) == 2 and all("no such disk" in each for each in failures)


@pytest.mark.parametrize("state", ["drain", "down"])
def test_a_node_that_is_out_of_service_is_named_and_made_up_later(inside, state):
    slurm(inside, "scontrol", "update", "node=n2", f"state={state}", "reason=bad memory")
    said = mitibench("run", "syscall/null", *SLURM, *CONFIGS, "--rounds", 3, "--budget", "60s",
                     "-o", RESULT, through=inside, status=1, timeout=60).stderr
    assert "n2 has not finished (the node is" in prose(said) and "bad memory" in prose(said)
    assert not slurm(inside, "squeue", "-h", "-t", "pending")
    assert counts(report()) == {("n1", "a"): 3, ("n1", "b"): 3}
    slurm(inside, "scontrol", "update", "node=n2", "state=resume")
    mitibench("resume", RESULT, through=inside)
    assert counts(report()) == full(3)
