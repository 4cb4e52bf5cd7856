"""The page's search, sorting, baselines and links in Chromium."""

import pathlib

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

from advised import plant
from browser import emulate
from generated import grid
from harness import PROGRAM, RESULT, SANITIZED, mitibench, report, wait_until
from histories import rows_of, save
from journals import generate
from pages import COFFEE_LAKE, choose, fleet, search, settle, show, texts

pytestmark = pytest.mark.skipif(SANITIZED, reason="both builds write the same page")


def view(browser):
    return (texts(browser, ".answer, #tests .case, .cost"),
            browser.execute_script("return document.documentElement.dataset.theme"))


def test_a_copied_address_shows_the_same_view_and_anchors_go_by_name(browser):
    show(browser, grid("c.xml", 40, 3))
    as_reported = view(browser)
    search(browser, "case-1")
    for control, text in ("sort", "cost"), ("baseline", "default"), ("theme", "dark"):
        choose(browser, control, text)
    browser.execute_script("document.querySelector('#tests > :not([hidden]):nth-child(n+20) a')"
                           ".click()")
    address, chosen = browser.current_url, view(browser)
    target = texts(browser, ":target .case")
    browser.get("about:blank")
    browser.get(address)
    settle(browser)
    assert view(browser) == chosen != as_reported
    assert 0 <= browser.execute_script(
        "return document.getElementById(location.hash.slice(1)).getBoundingClientRect().top") < 200
    mitibench("report", "c.xml", "--sort", "unit", "-o", "page.html")
    browser.get("about:blank")
    browser.get(pathlib.Path("page.html").resolve().as_uri() + "#" + address.partition("#")[2])
    assert texts(browser, ":target .case") == target != []


def test_going_back_to_the_reported_baseline_keeps_the_rest(browser):
    show(browser, grid("c.xml", 12, 2))
    search(browser, "case-1")
    choose(browser, "sort", "cost")
    choose(browser, "theme", "dark")
    before = view(browser)
    choose(browser, "baseline", "default")
    assert view(browser) != before
    choose(browser, "baseline", "as reported")
    assert view(browser) == before
    assert browser.switch_to.active_element.get_attribute("id") == "baseline"


@pytest.mark.parametrize("shape, options", [
    ((6, 3), ["--normalise"]), ((6, 40), []), ((322, 5, 4), [])])
def test_all_of_the_page_follows_a_change_of_baseline(browser, shape, options):
    whole = "return document.getElementById('view').innerHTML"
    show(browser, grid("c.xml", *shape), *options, "--baseline", "default")
    expected = browser.execute_script(whole)
    show(browser, "c.xml", *options)
    assert browser.execute_script(whole) != expected
    choose(browser, "baseline", "default")
    assert hash(browser.execute_script(whole)) == hash(expected)
    assert "against default" in texts(browser, "#summary .case")[0]
    assert texts(browser, "#geometric-means") and "default" in texts(browser, ".answer")[0]
    if options:
        assert texts(browser, ".test b")[1] == "1.000"


def test_only_negligible_tests_are_hidden_as_unaffected(browser):
    def rows(name, cost, noise):
        return [{**row, "test": name, "status": "ok"}
                for row in rows_of({"6.1": cost}, noise=noise)]

    flaky = rows("flaky", 0, 0.001)
    flaky[0].update(status="failed", value="")
    doubtful = [{**row, "value": 1 + 0.2 * (index % 4 in (0, 3))}
                for index, row in enumerate(rows("inconclusive", 0, 0))]
    clear = rows("negligible", 0, 0.001) + rows("slower", 0.2, 0.001)
    show(browser, save(clear + flaky + doubtful))
    browser.find_element("id", "affected").click()
    assert texts(browser, ".test h3") == ["slower", "flaky", "inconclusive"]


def test_search_matches_names_only_and_everywhere(browser):
    show(browser, grid("c.xml", 126, 2))
    assert texts(browser, "#costs summary") == ["103 more"]
    search(browser, "lower is better")
    assert texts(browser, ".test, #costs .bar, #overview tbody tr") == []
    search(browser, "program-3/")
    assert len(texts(browser, ".test")) == len(texts(browser, "#costs .bar[data-tests]")) == 4
    assert texts(browser, "#costs summary") == [] and len(texts(browser, "#overview tbody tr")) == 4
    assert {name.split(" 3")[0] for name in texts(browser, "#geometric-means tbody th")} == {
        "all off", "all default", "Program"}
    assert len(texts(browser, "#geometric-means tbody tr")) == 4
    search(browser, "program-1")
    assert texts(browser, "#costs summary") == ["21 more"]


def test_search_and_sort_work_by_keyboard(browser):
    show(browser, grid("c.xml", 12, 2))
    ActionChains(browser).send_keys(Keys.TAB, "case-11").perform()
    assert texts(browser, ".test .case") == ["Case: 11 - Threads: 4"]
    ActionChains(browser).send_keys(Keys.BACKSPACE * 7, Keys.TAB, "c").perform()
    assert texts(browser, ".test .case") == [
        test["case"] for test in report("c.xml", "--sort", "cost")["tests"]]


@pytest.mark.parametrize("options", [[], ["--normalise"]])
def test_a_very_large_page_shows_any_tests_figures_on_request(browser, options):
    show(browser, grid("c.xml", 501, 40), *options)
    assert texts(browser, ".test") == [] and len(texts(browser, "#overview tbody tr")) == 501
    browser.execute_script("document.querySelector('#overview tbody tr:last-child a').click()")
    wait_until(lambda: texts(browser, "#tests td"))
    address, cells = browser.current_url, texts(browser, "#tests tbody tr > *")
    test = report("c.xml", *options)["tests"][-1]
    baseline = test["results"][0]["mean"]
    assert len(cells) == 40 * 8 and cells[4:7] == ["", "", ""]
    for place, (score, cost) in enumerate(zip(test["results"][1:], test["costs"]), 1):
        name, mean, se, n, *judged, samples = cells[8 * place:8 * place + 8]
        shown = [baseline / value if options else value
                 for value in (score["mean"], *score["samples"])]
        assert (name, int(n)) == (score["config"], score["n"])
        assert float(mean) == pytest.approx(shown[0], rel=1e-3)
        assert float(se) == pytest.approx(score["se"] * shown[0] / score["mean"], rel=1e-5)
        assert list(map(float, samples.split(", "))) == pytest.approx(shown[1:], rel=1e-5)
        assert judged == [f"{cost['cost']:+.1%}",
                          f"{cost['low'] * 100:+.1f} to {cost['high']:+.1%}", cost["verdict"]]
    browser.get("about:blank")
    browser.get(address)
    assert texts(browser, "#tests tbody tr > *") == cells and browser.get_log("browser") == []


@pytest.mark.parametrize("form", ["result", "export", "plain CSV"])
def test_a_large_fleet_has_controls_and_a_heat_map(browser, form):
    if form == "plain CSV":
        source = save(rows_of({f"node{n}": 0.2 for n in range(14)}, tests=3, column="system"))
    else:
        source = fleet()
    if form == "export":
        mitibench("report", RESULT, "-o", source := "fleet.csv")
    show(browser, source)
    assert browser.find_element("id", "search").is_displayed()
    assert len(texts(browser, "#heat td")) == 14 * 4
    search(browser, "/1")
    assert len(texts(browser, "#heat td")) == 14 * 2
    choose(browser, "baseline", "default")
    assert [text[0] for text in texts(browser, "#heat td")] == ["-"] * 14 * 2


def in_view(browser, selector):
    """Whether one that no filter hides starts on the screen, below the header."""
    return browser.execute_script("""
        const top = document.querySelector("header").getBoundingClientRect().bottom;
        return [...document.querySelectorAll(arguments[0])].some(each => {
          const box = each.getBoundingClientRect();
          return !each.closest("[hidden]") && box.top >= top && box.top < innerHeight;
        })""", selector)


def test_the_view_follows_the_address_back_and_forth(browser):
    show(browser, grid("c.xml", 12, 2))
    first = view(browser)
    browser.find_element("link text", "Method").click()
    choose(browser, "baseline", "default")
    search(browser, "case-1")
    second = view(browser)
    browser.back()
    wait_until(lambda: view(browser) == first)
    assert "?" not in browser.current_url and first != second
    assert browser.find_element("id", "search").get_attribute("value") == ""
    browser.forward()
    wait_until(lambda: view(browser) == second)


def test_a_search_keeps_its_matches_in_view(browser):
    show(browser, COFFEE_LAKE)
    browser.find_element("link text", "Each test").click()
    search(browser, "redis")
    assert in_view(browser, ".test") and len(texts(browser, ".test")) == 4
    search(browser, "networking")
    assert {title.split()[0] for title in texts(browser, ".test h3")} >= {"Sockperf", "Ethr"}
    for words in "geometric mean of all", "9400f":
        search(browser, words)
        assert in_view(browser, ".found") and len(texts(browser, ".test")) == 63
        assert "is marked" in texts(browser, "#count")[0]


def test_names_in_the_answer_lead_to_their_places(browser):
    show(browser, COFFEE_LAKE)
    search(browser, "redis")
    links = {link.text: link for link in browser.find_elements("css selector", "#answer > p a")}
    for name in "ctx_clock: Context Switch Time", "networking", "i5-8400":
        browser.execute_script("arguments[0].click()", links[name])
        wait_until(lambda: in_view(browser, ":target"))
        assert name.partition(":")[0] in texts(browser, ":target")[0]


def test_an_outlier_has_its_model_its_median_its_kernel_and_a_link(browser):
    generate(PROGRAM, RESULT, 14, 3, 5, lambda node: 0.6 if node == "node7" else 0.2,
             {f"node{n}": "6.12" if n == 7 else "6.1" for n in range(14)})
    mitibench("resume", RESULT)
    show(browser, RESULT)
    (sentence,) = [text for text in texts(browser, "#answer p") if text.startswith("Outliers")]
    median = report()["fleet"][0]["median"]
    assert all(each in sentence for each in ("Generated CPU", f"{median:+.1%}", "kernel is 6.12"))
    browser.find_element("link text", "node7").click()
    assert texts(browser, ":target th") == ["node7 outlier"] and in_view(browser, ":target")


def test_no_control_is_shown_that_would_do_nothing(browser):
    def controls():
        return {each.get_attribute("id") for each in browser.find_elements(
            "css selector", "form input, form select, form button") if each.is_displayed()}

    mitibench("estimate", "syscall/null", "-o", RESULT)
    show(browser, RESULT)
    assert controls() == {"search", "theme"}
    show(browser, COFFEE_LAKE)
    assert controls() == {"search", "sort", "baseline", "theme", "save-data"}
    assert "run time" not in texts(browser, "#sort option")


BROKEN_WORDS = """
document.querySelectorAll("*").forEach(each => each.style.contentVisibility = "visible");
const broken = [], texts = document.createTreeWalker(document.querySelector("main"), 4);
while (texts.nextNode())
  for (const found of texts.currentNode.data.matchAll(/i5-\\w+|CVE-[\\d-]+|Machines?/g)) {
    const range = new Range();
    range.setStart(texts.currentNode, found.index);
    range.setEnd(texts.currentNode, found.index + found[0].length);
    if (range.getClientRects().length > 1) broken.push(found[0]);
  }
return broken;
"""


def test_on_a_phone_names_stay_whole_and_a_linked_title_is_not_covered(browser):
    mitibench("advise", "--sysroot", plant(), "--untrusted", "none", "-o", "brief.html")
    mitibench("report", fleet(), "-o", "fleet.html")
    mitibench("report", COFFEE_LAKE, "-o", "study.html")
    for name in "brief", "fleet", "study":
        browser.get(pathlib.Path(f"{name}.html").resolve().as_uri())
        for width in 320, 360, 414:
            emulate(browser, width)
            assert browser.execute_script(BROKEN_WORDS) == []
            assert browser.execute_script("return document.body.scrollWidth <= innerWidth")
    browser.get("about:blank")
    browser.get(pathlib.Path("study.html").resolve().as_uri() + "?search=redis#test-redis/test-get")
    wait_until(lambda: in_view(browser, "[id='test-redis/test-get']"))
