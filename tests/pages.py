"""Showing a report in Chromium, and using its controls."""

import pathlib

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from browser import emulate
from harness import PROGRAM, RESULT, ROOT, mitibench, wait_until
from journals import generate

COFFEE_LAKE = ROOT / "examples" / "coffee-lake-2019.csv"


MISPLACED_IN_SVG = """
const boxes = [...document.querySelectorAll("text")].map(one => [one.getBBox(), one.textContent]);
return boxes.filter(([a], i) => a.x < 0 || a.x + a.width > 1000 || boxes.slice(i + 1).some(([b]) =>
  Math.min(a.x + a.width, b.x + b.width) > Math.max(a.x, b.x) &&
  Math.min(a.y + a.height, b.y + b.height) > Math.max(a.y, b.y) + 1)).map(each => each[1]);
"""


def show(browser, source, *options, name="page.html"):
    mitibench("report", source, "-o", name, *options)
    emulate(browser, 1200)
    browser.get(pathlib.Path(name).resolve().as_uri())


def texts(browser, selector):
    """Of the elements that no filter hides."""
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])]"
        ".filter(each => !each.closest('[hidden]')).map(each => each.textContent.trim())", selector)


def settle(browser):
    wait_until(lambda: not browser.find_elements("css selector", "[aria-busy]"))


def search(browser, words):
    browser.find_element("id", "search").send_keys(Keys.CONTROL + "a" + Keys.NULL + words)


def choose(browser, control, text):
    Select(browser.find_element("id", control)).select_by_visible_text(text)
    settle(browser)


def fleet(nodes=14, tests=3):
    generate(PROGRAM, RESULT, nodes, tests, 3, lambda node: 0.2)
    mitibench("resume", RESULT)
    return RESULT
