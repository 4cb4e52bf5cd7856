"""Files as released versions wrote them. They are never regenerated: add one for a new format."""

import csv
import json
import shutil

import pytest

from harness import RESULT, ROOT, measure, mitibench, report


def scored(rows):
    return [row for row in rows if row["status"] == "ok"]


def failures(rows):
    """The export of format 1 had one row for all of a test's failures in a run."""
    return {(row["test"], row["config"], row["status"], row["reason"]) for row in rows
            if row["status"] != "ok"}


@pytest.mark.parametrize("kept", sorted(ROOT.glob("tests/kept/*.mitibench")), ids=lambda p: p.stem)
def test_it_opens_whole_and_takes_more_runs(kept):
    shutil.copy(kept, RESULT)
    expected = json.loads(kept.with_suffix(".json").read_text())
    rows = list(csv.DictReader(kept.with_suffix(".csv").read_text().splitlines()))

    def check():
        document = report()
        assert {key: document[key] for key in ("title", "notes")}.items() <= expected.items()
        assert len(document["runs"]) >= len(expected["runs"])
        for run, then in zip(document["runs"], expected["runs"]):
            assert {key: run[key] for key in then} == then
        now = csv.DictReader(mitibench("report", RESULT, "--format", "csv").stdout.splitlines())
        now = [{key: row[key] for key in rows[0]} for row in now if row["test"] != "command/later"]
        assert scored(now) == scored(rows) and failures(now) == failures(rows)

    check()
    measure("-c", "later:", "--name", "later", "--rounds", 1, "--", "true")
    check()
