"""Headless Chromium, for the tests and benchmarks of the page."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage"]


def open_browser() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    # Chromium refuses to start its sandbox as root.
    options.arguments.extend(FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []))
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = shutil.which("chromedriver") or "chromedriver"
    return webdriver.Chrome(service=Service(driver), options=options)


def texts_of_page(path: str, *selectors: str) -> list[list[str]]:
    """Opens a page, whose script must run cleanly, and gives the texts that each selector finds."""
    with open_browser() as browser:
        browser.get(f"file://{os.path.abspath(path)}")
        assert browser.find_element("id", "search").is_displayed()
        assert browser.get_log("browser") == []
        return [[each.get_attribute("textContent")
                 for each in browser.find_elements("css selector", selector)]
                for selector in selectors]


def emulate(browser: webdriver.Chrome, width: int, scheme: str = "light") -> None:
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": 1000, "deviceScaleFactor": 1, "mobile": False})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
        "features": [{"name": "prefers-color-scheme", "value": scheme}]})
