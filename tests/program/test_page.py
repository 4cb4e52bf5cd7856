"""The page and the SVG in Chromium."""

import pathlib

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from browser import emulate, open_browser
from generated import entry, grid, result, system, write
from harness import SANITIZED, mitibench, report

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
MISPLACED_IN_SVG = """
const boxes = [...document.querySelectorAll("text")].map(one => [one.getBBox(), one.textContent]);
return boxes.filter(([a], i) => a.x < 0 || a.x + a.width > 1000 || boxes.slice(i + 1).some(([b]) =>
  Math.min(a.x + a.width, b.x + b.width) > Math.max(a.x, b.x) &&
  Math.min(a.y + a.height, b.y + b.height) > Math.max(a.y, b.y) + 1)).map(each => each[1]);
"""


@pytest.fixture(scope="module")
def browser():
    with open_browser() as opened:
        yield opened


def show(browser, source, name="page.html"):
    mitibench("report", source, "-o", name)
    emulate(browser, 1200)
    browser.get(pathlib.Path(name).resolve().as_uri())


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)",
        selector)


def choose(browser, control, text):
    Select(browser.find_element("id", control)).select_by_visible_text(text)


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
        show(browser, "c.xml", "picture.svg")
        assert browser.execute_script(MISPLACED_IN_SVG) == []


@pytest.mark.parametrize("configs, verdict", [(3, "unreplicated"), (40, "no interval")])
def test_a_change_of_baseline_gives_the_programs_costs(browser, configs, verdict):
    show(browser, grid("c.xml", 6, configs))
    choose(browser, "baseline", "default")
    document = report("c.xml", "--baseline", "default")
    for section, costs in (("#overall", document["overall"]),
                           ("#costs", sum((test["costs"] for test in document["tests"]), []))):
        assert [float(text[:-1]) for text in texts(browser, section + " b")] == pytest.approx(
            sorted((100 * each["cost"] for each in costs), reverse=True), abs=0.051)
    first, second = texts(browser, "#test-1 .cost")[:2]
    assert first.startswith(f"{document['tests'][1]['costs'][0]['cost']:+.1%}")
    assert first.endswith(verdict) and second == "baseline"
    assert "default" in texts(browser, "#baselines")[0]


def test_search_sort_and_hiding_work_by_keyboard(browser):
    show(browser, grid("c.xml", 12, 2))
    shown = "#tests > :not([hidden]) .case"
    ActionChains(browser).send_keys(Keys.TAB, "case-11").perform()
    assert texts(browser, shown) == ["Case: 11 - Threads: 4"]
    ActionChains(browser).send_keys(Keys.BACKSPACE * 7, Keys.TAB, "c", Keys.TAB * 2, " ").perform()
    assert texts(browser, shown) == [
        test["case"] for test in report("c.xml", "--sort", "cost")["tests"][:8]]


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
