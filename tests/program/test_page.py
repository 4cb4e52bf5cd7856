"""What the page and the SVG show in Chromium."""

import json
import pathlib

import pytest

from browser import emulate
from generated import entry, grid, result, system, write
from harness import PROGRAM, RESULT, SANITIZED, measure, mitibench, printing, report
from histories import rows_of, save
from journals import submit_to_nothing
from pages import COFFEE_LAKE, MISPLACED_IN_SVG, show, texts

pytestmark = pytest.mark.skipif(SANITIZED, reason="both builds write the same page")

MISPLACED = """
document.querySelectorAll("details").forEach(each => each.open = true);
document.querySelectorAll("section").forEach(each => each.style.contentVisibility = "visible");
const wrong = document.documentElement.scrollWidth > innerWidth ? ["the page is too wide"] : [];
const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
                          Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
for (const bar of document.querySelectorAll(".bar")) {
  const boxes = [...bar.children].map(part => part.getBoundingClientRect());
  if (boxes.some((box, i) => boxes.slice(i + 1).some(other => overlap(box, other))) ||
      boxes[1].width < 100)
    wrong.push(bar.textContent);
}
for (const label of document.querySelectorAll(".label, .bar b, .note, th, td, h1, h3"))
  if (label.scrollWidth > label.clientWidth + 1) wrong.push(label.textContent);
return wrong;
"""


def awkward():
    names = ["W" * 120, "界" * 40 + " <b>bold</b>"]
    return write("c.xml", *map(system, names), result(
        "M" * 200, [entry(names[0], 123456789012.5), entry(names[1], 0.00001, "0.00002:0")],
        Description="word " * 80))


@pytest.mark.parametrize("shape", [(12, 2), (12, 2, 3), (12, 40), (322, 2, 2), None])
def test_no_label_is_clipped_or_overlaps(browser, shape):
    show(browser, grid("c.xml", *shape) if shape else awkward())
    for width in 1200, 360:
        emulate(browser, width)
        assert browser.execute_script(MISPLACED) == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []
    if shape != (322, 2, 2):
        show(browser, "c.xml", name="picture.svg")
        assert browser.execute_script(MISPLACED_IN_SVG) == []


def test_the_first_screen_has_the_answer_and_its_chart_and_the_controls_stay(browser):
    show(browser, COFFEE_LAKE)
    box = "return document.querySelector(arguments[0]).getBoundingClientRect()"
    assert browser.execute_script(box, "#summary")["bottom"] <= 850
    assert "+21.1% on i5-8400" in texts(browser, ".answer")[0]
    browser.find_element("link text", "Method").click()
    assert browser.execute_script("return scrollY") > 5000
    assert all(0 <= browser.execute_script(box, each)["top"] < 100 for each in ("#search", "nav"))


def test_each_cause_of_failure_is_shown_with_its_output(browser):
    measure("-c", "a:", "-c", "b:", "--rounds", 6, *printing(
        "echo >> calls; case $(wc -l < calls) in 4) echo disk is full; exit 3;; "
        "7) echo port is taken; exit 3;; esac; echo value 1"), status=1)
    show(browser, RESULT)
    failures = texts(browser, ".failure")
    assert len(failures) == 2 and all("status 3" in each for each in failures)
    assert sorted(texts(browser, ".failure samp")) == ["disk is full", "port is taken"]


LEFT_THE_SCREEN = """
const wrong = [];
document.querySelectorAll("*").forEach(each => each.style.contentVisibility = "visible");
for (const holder of document.querySelectorAll(".scroll"))
  for (holder.scrollLeft of [0, 1e6])
    for (const cell of holder.querySelectorAll("th[scope=row], .key")) {
      const box = cell.getBoundingClientRect();
      if (box.left < 0 || box.right > innerWidth) wrong.push(holder.ariaLabel);
    }
return [wrong, document.querySelectorAll(".scroll:has(td.key)").length];
"""


def test_row_names_and_the_cost_stay_on_a_phones_screen(browser):
    show(browser, grid("c.xml", 12, 3, 3))
    emulate(browser, 360)
    assert browser.execute_script(LEFT_THE_SCREEN) == [[], 5]


def test_warnings_are_words_captions_are_true_and_differences_come_first(browser):
    show(browser, COFFEE_LAKE)
    assert not any("95%" in text or "Lines" in text or "Dots" in text
                   for text in texts(browser, ".scale, th"))
    show(browser, save(rows_of({"a": 0.2, "b": 0.3}, tests=2, rounds=3, column="system")))
    assert "95% intervals" in texts(browser, "#summary .scale")[0]
    (caveat,) = [text for text in texts(browser, "#caveats li") if "fewer than 5 rounds" in text]
    assert "a: default" in caveat and "b: default" in caveat
    assert "few-rounds" not in texts(browser, "main")[0]
    alike = "itlb_multihit: Not affected + l1tf: Not affected + meltdown: "
    show(browser, write("c.xml", system("off", alike + "Vulnerable"),
                        system("on", alike + "Mitigation of PTI"),
                        result("Pipe", [entry("off", 1), entry("on", 2)])))
    assert texts(browser, "#mitigation-state tbody th")[:3] == [
        "meltdown differs", "mechanisms differs", "itlb_multihit"]


def test_it_is_dark_on_request_and_readable_without_its_script(browser):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        show(browser, grid("c.xml", 3, 2))
        assert not browser.find_element("id", "controls").is_displayed()
        body = browser.find_element("tag name", "body")
        assert "more time than off" in body.text and "meltdown differs" in body.text
        assert browser.find_elements("css selector", "td[colspan='2']")
        light = body.value_of_css_property("background-color")
        emulate(browser, 1200, "dark")
        assert body.value_of_css_property("background-color") != light
    finally:
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})


def test_an_interval_that_runs_past_the_axis_ends_in_an_arrow(browser):
    rows = [{**row, "value": row["value"] * (400 if place == 1 else 1)}
            for place, row in enumerate(rows_of({"6.1": 0.2}, rounds=2))]
    show(browser, save(rows))
    assert texts(browser, "#summary .cut-high") and "arrow" in texts(browser, "#summary .scale")[0]
    show(browser, save(rows_of({"6.1": 0.2})))
    assert not texts(browser, ".cut-low, .cut-high")


def test_a_share_whose_interval_is_cut_says_so(browser):
    submit_to_nothing(PROGRAM, RESULT, ["node"], command="attribute")
    (job,) = pathlib.Path("journals").glob("*/*.job")
    runs = [("default", {"preset": "default"}, ["pti", "verw"], [110, 110.1, 109.9]),
            ("off", {"preset": "off"}, [], [100, 100.1, 99.9]),
            ("a", {"without": ["pti"]}, ["verw"], [70, 140, 100]),
            ("b", {"without": ["pti", "verw"]}, [], [100, 100.2, 99.8])]
    rows = [["origin", 0, json.loads(job.read_text())["id"], "a boot", None]]
    for run, (config, settings, mechanisms, times) in enumerate(runs):
        rows += [["run", run, {"system": "node", "config": config, "method": "guest",
                               "settings": settings, "state": {"mechanisms": mechanisms}}],
                 ["series", 0, run, {"id": "work", "unit": "s", "better": "lower"}]]
        rows += [["trial", 0, run, 0, number, "ok", time, []] for number, time in enumerate(times)]
    job.with_suffix(".jsonl").write_text(json.dumps(
        {"rows": rows, "progress": {"measured": True, "finished": True}, "warnings": []}) + "\n")
    mitibench("resume", RESULT)
    assert report()["tests"][0]["shares"][0]["high"] > 5
    show(browser, RESULT)
    assert len(texts(browser, "#mechanisms .cut-low.cut-high")) == 2
    assert "arrow" in texts(browser, "#mechanisms .scale")[0]
