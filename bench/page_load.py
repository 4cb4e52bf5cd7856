"""the page of a generated result of 322 tests x 4 runs, in Chromium"""

import pathlib
import statistics
import subprocess
from collections.abc import Iterator

from bench.common import PROGRAM, Finding
from tests.browser import emulate, open_browser
from tests.generated import grid

# Milliseconds from the start of loading until a search has been answered and drawn.
SEARCH = """
const search = document.getElementById("search");
search.value = "case-3";
search.dispatchEvent(new Event("input"));
requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())));
"""


def run() -> Iterator[Finding]:
    subprocess.run([PROGRAM, "report", grid("c.xml", 322, 2, 2), "-o", "page.html"], check=True,
                   capture_output=True)
    seconds = []
    with open_browser() as browser:
        emulate(browser, 1200)
        for _ in range(5):
            browser.get("about:blank")
            browser.get(pathlib.Path("page.html").resolve().as_uri())
            seconds.append(browser.execute_async_script(SEARCH) / 1000)
    median = statistics.median(seconds)
    yield Finding("loaded and searched", f"median {median:.2f} s, longest {max(seconds):.2f} s",
                  "1 s", median <= 1)
