"""Saving charts and printing the page in Chromium."""

import base64
import csv
import pathlib
import subprocess
import xml.etree.ElementTree as tree

import pytest

from generated import grid
from harness import SANITIZED, mitibench, prose, report, wait_until
from histories import rows_of, save
from pages import COFFEE_LAKE, MISPLACED_IN_SVG, choose, fleet, search, show, texts

pytestmark = pytest.mark.skipif(SANITIZED, reason="both builds write the same page")


def saved(browser, selector, name):
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", {
        "behavior": "allow", "downloadPath": str(pathlib.Path.cwd())})
    browser.execute_script("document.querySelector(arguments[0]).click()", selector)
    wait_until(lambda: pathlib.Path(name).exists() and pathlib.Path(name).stat().st_size > 0)
    return pathlib.Path(name)


def test_a_chart_is_saved_as_a_picture_and_the_data_as_csv(browser):
    show(browser, COFFEE_LAKE)
    choose(browser, "theme", "dark")
    mitibench("report", COFFEE_LAKE, "--charts", "charts")
    picture = saved(browser, "#summary button", "summary.svg").read_text()
    assert picture == pathlib.Path("charts/summary.svg").read_text()
    words = " ".join(each.text for each in tree.fromstring(picture).findall("{*}text"))
    for phrase in ("Summary of the cost", "lower is better", "i5-8400 overall (63 tests) +21.1%",
                   "unreplicated", "Source: coffee-lake-2019.csv"):
        assert phrase in words
    png = saved(browser, "[id='test-redis/test-get'] button:nth-child(2)",
                "test-redis-test-get.png")
    assert png.read_bytes()[1:4] == b"PNG" and png.stat().st_size > 20000
    document = report(COFFEE_LAKE)
    with saved(browser, "#summary button:nth-child(3)", "summary.csv").open() as file:
        first = next(csv.DictReader(file))
    assert float(first["value"]) == pytest.approx(100 * document["overall"][0]["cost"])
    assert report(saved(browser, "#save-data", "data.csv"))["overall"] == document["overall"]


def test_a_saved_picture_follows_the_baseline(browser):
    show(browser, grid("c.xml", 3, 2))
    choose(browser, "baseline", "default")
    mitibench("report", "c.xml", "--baseline", "default", "--charts", "charts")
    picture = saved(browser, "#summary button", "summary.svg").read_text()
    assert "off against default" in picture
    assert picture == pathlib.Path("charts/summary.svg").read_text()


def printed(browser):
    pathlib.Path("page.pdf").write_bytes(base64.b64decode(browser.execute_cdp_cmd(
        "Page.printToPDF", {"paperWidth": 8.27, "paperHeight": 11.69})["data"]))
    return subprocess.run(["pdftotext", "-raw", "page.pdf", "-"], capture_output=True, text=True,
                          check=True).stdout


@pytest.mark.parametrize("tests", [14, 40])
def test_a_printed_fleet_has_every_column(browser, tests):
    show(browser, fleet(tests=tests))
    words = printed(browser).split()
    assert {f"generated/{test}" for test in range(tests)} <= set(words)
    assert sum(word.rstrip("?").endswith("%") for word in words) >= 14 * (tests + 1)
    assert len(browser.find_elements("css selector", "#heat table")) == 1


def test_print_is_compact_dark_on_white_unfolded_and_names_its_filter(browser):
    show(browser, COFFEE_LAKE)
    assert printed(browser).count("\f") <= 16
    show(browser, grid("c.xml", 126, 2))
    choose(browser, "theme", "dark")
    search(browser, "program-1")
    text = prose(printed(browser))
    assert "44 of 126 tests are shown" in text and "21 more" not in text
    for case in [*range(4, 8), *range(40, 80)]:
        # In the chart of costs, which has a fold, and in the table.
        assert text.count(f"Program {case // 4}: Case: {case} ") >= 2
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    ink = browser.find_element("tag name", "body").value_of_css_property("color")
    assert ink == "rgba(27, 31, 36, 1)"


def test_right_to_left_labels_are_saved_where_the_page_has_them(browser):
    names = ["זמן הידור של הליבה כולה", "زمن بناء النواة من المصدر", "Redis"]
    pathlib.Path("t.csv").write_text("Benchmark,off,default\n" + "".join(
        f"{name} (s),100,{130 - 10 * place}\n" for place, name in enumerate(names)))
    show(browser, "t.csv")
    assert texts(browser, "#summary .label")[1:] == names
    browser.get(saved(browser, "#summary button", "summary.svg").resolve().as_uri())
    assert browser.execute_script(MISPLACED_IN_SVG) == []
    ends = browser.execute_script(
        "return [...document.querySelectorAll('text')].filter(each => arguments[0].includes("
        "each.textContent)).map(each => each.getBoundingClientRect().right)", names)
    assert len(ends) == 3 and max(ends) - min(ends) < 3


def test_a_saved_chart_of_a_test_stands_by_itself(browser):
    show(browser, COFFEE_LAKE)
    tools = "[id='test-redis/test-get'] button"
    picture = tree.parse(saved(browser, tools, "test-redis-test-get.svg"))
    assert "extra time for the same work, against No Mitigations" in " ".join(
        each.text for each in picture.findall("{*}text"))
    for selector, name in (tools, "test-redis-test-get"), ("#summary button", "summary"):
        with saved(browser, selector + ":nth-child(3)", name + ".csv").open() as file:
            row = list(csv.DictReader(file))[-1]
        assert (row["group"], row["baseline"]) == ("i5-9400F", "No Mitigations")
        assert "Mitigations" in row["config"] and "time for the same work" in row["meaning"]


def test_chart_files_fit_a_page_and_have_names_that_tell_them_apart(browser):
    mitibench("report", grid("c.xml", 70, 3, 3), "--charts", "charts")
    pictures = {path.stem: tree.parse(path).getroot() for path in pathlib.Path("charts").iterdir()}
    assert max(int(each.get("height")) for each in pictures.values()) <= 1500
    parts = [name for name in pictures if name.startswith("kind-") and "-of-" in name]
    labels = [each.text for name in parts for each in pictures[name].findall("{*}text")]
    assert sum(label.startswith("Program ") for label in labels) == 70 * 2 * 3
    browser.get(pathlib.Path(f"charts/{parts[0]}.svg").resolve().as_uri())
    assert browser.execute_script(MISPLACED_IN_SVG) == []
    for length in 80, 300:
        rows = [{**row, "test": "n" * length + end} for end in ("-read", "-write")
                for row in rows_of({"6.1": 0.2})]
        mitibench("report", save(rows), "--charts", length)
        assert {path.stem.rpartition("-")[2] for path in pathlib.Path(str(length)).glob("test-*")
                } == {"read", "write"}


def test_a_printed_run_has_its_samples(browser):
    show(browser, save([{**row, "value": 1234.5 + place} for place, row in enumerate(
        rows_of({"6.1": 0}, rounds=3))]))
    assert "1234.50, 1236.50, 1238.50" in prose(printed(browser))
    assert not browser.find_elements("css selector", "details[open]")
