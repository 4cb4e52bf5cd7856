"""Reading other tools' files."""

import json
import pathlib
import xml.etree.ElementTree as tree
import zipfile

import pytest

from generated import PROTECTED, VULNERABLE, entry, grid, result, system, write
from harness import ROOT, codes, mitibench, public_data, report, results

COFFEE_LAKE = ROOT / "examples" / "coffee-lake-2019.csv"
HASWELL = ROOT / "examples" / "mds-haswell-2019.csv"
FORMATS = "terminal text markdown csv json html svg png pdf openbenchmarking".split()
REFUSED = {"2008-schema.xml": ":6: this is the format of", "not-well-formed.xml": ":5: not well"}


def values(document):
    return {(test["id"], test["title"], test["case"], test["unit"], test["better"], each["system"],
             each["config"], each["status"], each["mean"], each["n"], each["version"],
             each.get("text"), tuple(each["samples"]))
            for test in document["tests"] for each in test["results"]}


def baselines(document):
    return {(run["system"], run["baseline"]) for run in document["runs"]}


def test_the_studies_reproduce():
    coffee_lake, haswell = report(COFFEE_LAKE), report(HASWELL)
    assert [run["geomean"] for run in coffee_lake["runs"] + haswell["runs"]] == pytest.approx(
        [119.41, 144.63, 119.53, 144.63, 174.70, 192.29], abs=0.01)
    overall = coffee_lake["overall"] + haswell["overall"]
    assert [(round(each["cost"], 3), each["tests"], each["verdict"]) for each in overall] == [
        (0.211, 63, "unreplicated"), (0.210, 63, "unreplicated"), (0.101, 34, "unreplicated")]


def test_real_files_report_in_every_format_and_survive_export():
    files = sorted(public_data("openbenchmarking").glob("*.xml"))
    assert len(files) > len(REFUSED)
    for path in files:
        if path.name in REFUSED:
            assert path.name + REFUSED[path.name] in mitibench("report", path, status=2).stderr
            continue
        document = report(path)
        assert sorted(each["mean"] for test in document["tests"] if not test["display"]
                      for each in test["results"] if each["status"] == "ok") == pytest.approx(
            means_in(path)), path
        for name in FORMATS:
            mitibench("report", path, "--format", name, "-o", name)
            assert pathlib.Path(name).stat().st_size > 100
        mitibench("merge", path, "-o", path.stem)
        for copy in "csv", "openbenchmarking", path.stem:
            assert values(report(copy)) == values(document), (path, copy)
        assert report(path.stem) == document
        for before, after in zip(document["runs"], report("openbenchmarking")["runs"]):
            assert before["facts"] in (None, after["facts"]) and before["state"] == after["state"]


def means_in(path):
    """A second reading: each Value, weighted by its samples where a run has several."""
    means = []
    for each in tree.parse(path).findall("Result[DisplayFormat='BAR_GRAPH']"):
        blocks = {}
        for one in each.iter("Entry"):
            if one.findtext("Value"):
                blocks.setdefault(one.findtext("Identifier"), []).extend(
                    [float(one.findtext("Value"))] * len(one.findtext("RawString").split(":")))
        means += [sum(block) / len(block) for block in blocks.values()]
    return sorted(means)


def test_folders_and_archives_read_like_the_file():
    pathlib.Path("saved").mkdir()
    expected = report(grid("saved/composite.xml", 3, 2))
    with zipfile.ZipFile("saved.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("saved/composite.xml", "../escaped/composite.xml")
    assert report("saved") == report("saved.zip") == expected
    assert not pathlib.Path("../escaped").exists()
    pathlib.Path("cut.zip").write_bytes(pathlib.Path("saved.zip").read_bytes()[:300])
    assert "cut.zip: the zip archive is damaged" in mitibench("report", "cut.zip", status=2).stderr


@pytest.mark.parametrize("name", ["{cpu}: {config}", "{config}: {cpu}"])
def test_either_half_can_be_the_machine(name):
    times = {("A", "x"): 12, ("A", "y"): 10, ("B", "x"): 11, ("B", "y"): 8}
    names = {key: name.format(cpu=key[0], config=key[1]) for key in times}
    document = report(write(
        "c.xml", *(system(names[key], PROTECTED if key[1] == "x" else VULNERABLE, "CPU " + key[0])
                   for key in times),
        result("T", [entry(names[key], time) for key, time in times.items()])))
    assert baselines(document) == {("A", "y"), ("B", "y")}
    assert [each["cost"] for each in document["overall"]] == pytest.approx([0.2, 0.375])
    assert document["runs"][0]["mechanisms"] == ["pti", "verw"]
    assert document["comparisons"][0]["reopened_by_baseline"] == ["meltdown", "mds"]
    assert {"ahead": {"system": "A", "config": "y"}, "behind": {"system": "B", "config": "x"},
            "extra_time": pytest.approx(0.1), "tests": 1} in document["across_systems"]


@pytest.mark.parametrize("names, baseline", [
    (["Default", "No Mitigations"], 1), (["SMT off", "mitigations=off"], 1), (["KPTI", "Stock"], 1),
    (["Mitigated", "HT Off"], 0), (["one", "two"], 0)])
def test_equal_states_warn_and_leave_the_baseline_to_the_names(names, baseline):
    document = report(write("c.xml", *(system(name, PROTECTED) for name in names),
                            result("T", [entry(name, 5) for name in names])))
    assert baselines(document) == {("Example 1000", names[baseline])}
    assert "same-state" in codes(document)


def test_lone_exports_leave_the_baseline_to_the_state():
    for name, state in ("x", PROTECTED), ("y", VULNERABLE):
        write("c.xml", system(name, state), result("T", [entry(name, 5)]))
        mitibench("report", "c.xml", "-o", name + ".xml")
    assert baselines(report("x.xml", "y.xml")) == {("Example 1000", "y")}


def test_typography_does_not_split_a_test_and_symbols_do():
    titles = ["C++ - a b", "c++ – a\u00a0b", "C# - a b"]
    pathlib.Path("c.csv").write_text(HEADER + "".join(f"{each},x,1,s,lower\n" for each in titles))
    assert [(test["id"], test["results"][0]["n"]) for test in report("c.csv")["tests"]] == [
        ("c-a-b", 2), ("c-a-b~2", 1)]


def test_runs_on_different_processors_make_no_cost():
    assert not report(write("c.xml", system("a", processor="One"), system("b", processor="Two"),
                            result("T", [entry("a", 1), entry("b", 2)])))["overall"]


def test_the_stated_value_counts_and_derived_results_do_not():
    document = report(write(
        "c.xml", system("off"), system("on"),
        result("T", [entry("off", 10, "10:12:14", {"max-result": "15"}), entry("on", 11, "11:13")]),
        result("Geometric Mean", [entry("off", 1), entry("on", 9)], Identifier=""),
        result("Broken", [entry("off", 1), entry("on", "", "", {"error": "It crashed."})])))
    off = results(document)["off"]
    assert (off["mean"], off["samples"], off["max"]) == (10, [10, 12, 14], 15)
    assert off["se"] == pytest.approx(2 / 3 ** 0.5)
    assert (document["overall"][0]["cost"], document["overall"][0]["tests"]) == (
        pytest.approx(0.1), 1)
    assert results(document, 2)["on"]["reason"] == "It crashed."


HEADER = "test,config,value,unit,better\n"


@pytest.mark.parametrize("text, message", [
    ('<!DOCTYPE a [<!ENTITY e SYSTEM "secret">]>\n<PhoronixTestSuite>&e;', ":1: a result has no"),
    ("<PhoronixTestSuite>\n<Result>\n<Title>T", ":3: the file is cut short"),
    ("<PhoronixTestSuite>" + "<a>" * 40, ":1: past the limit"),
    ("<html></html>", ":1: the root element"),
    ("<PhoronixTestSuite>" + result("T", [entry("a", "1,5")]) + "</PhoronixTestSuite>", "'1,5'"),
    ('{"results": [\n{', ":2: not valid JSON"),
    ("test,config,value\nt,a,1\n", ":1: the header lacks unit, better"),
    (HEADER + "t,a,1,s,lower\n\nt,a,fast,s,lower\n", ":4: the value 'fast'"),
    (HEADER + "t,a,1,5,s,lower\n", ":2: this row has more cells"),
    (HEADER + 't,a,"1,234",s,lower\n', ":2: the mark in '1,234'"),
    (HEADER + 't,a,1.5,s,lower\nt,a,"1,5",s,lower\n', ":3: '1,5' and an earlier '1.5'"),
    (HEADER + "t,a,1,s,up\n", ":2: 'better' is 'up'"),
    (HEADER + '"t,a,1,s,lower\n', ":2: "),
    ("", ": the file is empty")])
def test_bad_input_is_named_and_leaves_the_output_alone(text, message):
    pathlib.Path("secret").write_text("hidden words")
    pathlib.Path("bad").write_text(text)
    pathlib.Path("out.html").write_text("before")
    complaint = mitibench("report", "bad", "-o", "out.html", status=2).stderr
    assert "bad:" in complaint and message in complaint and "hidden" not in complaint
    assert pathlib.Path("out.html").read_text() == "before"


@pytest.mark.parametrize("row, line", [("t,{},1,s,lower,,", 10002),
                                       ("t,a,{},s,lower,1,3", 5003)])
def test_a_file_past_a_limit_is_refused_where_it_passes_it(row, line):
    pathlib.Path("c.csv").write_text("test,config,value,unit,better,se,n\n"
                                     + "\n".join(map(row.format, range(20000))))
    assert f"c.csv:{line}: past the limit" in mitibench("report", "c.csv", status=2).stderr


def test_csv_as_a_spreadsheet_saves_it():
    pathlib.Path("clean.csv").write_text(
        "test,config,value,unit,better,round\n" + "".join(
            f"t,{config},{value},s,lower,{number}\n" for number, pair in
            enumerate([(1000.5, 1200.25), (1001, 1203)]) for config, value in zip("ab", pair)))
    pathlib.Path("saved.csv").write_bytes(
        "\ufeffMy figures;;\r\n;;\r\n Round;Config;TEST;Value;Unit;Better;Remark\r\n"
        "0;a;t;1.000,5;s;Lower;x\r\n0;b;t;1200,25;s;LOWER\r\n;;;;;\r\n"
        '1;a;t;"1 001";s;lower\r\n1;b;t;1.203;s;lower'.encode())
    assert report("saved.csv") == report("clean.csv")
    assert report("saved.csv")["overall"][0]["verdict"] == "slower"


@pytest.mark.parametrize("name", ["terminal", "text", "markdown", "html", "svg", "json"])
@pytest.mark.parametrize("first, second", [(1e90, 1), (1, 1e90)])
def test_a_cost_of_any_size_can_be_drawn(name, first, second):
    pathlib.Path("c.csv").write_text(
        f"test,config,value,unit,better\nx,a,{first},s,lower\nx,b,{second},s,lower\n")
    assert mitibench("report", "c.csv", "--format", name).stdout


def test_hyperfine_commands_or_files_are_the_configs():
    def export(path, **commands):
        pathlib.Path(path).write_text(json.dumps({"results": [
            {"command": name, "times": times, "exit_codes": [0, 0, 1]}
            for name, times in commands.items()]}))
        return path

    for document in (report(export("both.json", off=[1, 3, 0.1], on=[2, 4, 0.1])),
                     report(export("on.json", job=[2, 4, 9]), export("off.json", job=[1, 3, 9]))):
        assert results(document)["on"]["samples"] == [2, 4]
        assert document["overall"][0]["cost"] == pytest.approx(0.5)
        assert "failed-trials" in codes(document)
    real = report(public_data("hyperfine/1brc.json"))
    assert real["tests"][0]["results"][0]["mean"] == pytest.approx(11.61481411152)
