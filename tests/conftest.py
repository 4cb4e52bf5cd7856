import os

import pytest

pytest.register_assert_rewrite("harness")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.hookimpl(trylast=True)
def pytest_runtest_logreport(report):
    """The slow tests take an hour or more, so a failure is told at once."""
    is_slow = report.nodeid.startswith(("tests/system", "tests/matrix"))
    if is_slow and report.failed and "PYTEST_XDIST_WORKER" not in os.environ:
        print(f"\nFAILED {report.nodeid}\n{report.longreprtext[-3000:]}", flush=True)


def pytest_addoption(parser):
    parser.addoption("--large", action="store_true",
                     help="also run the system tests with very large downloads")
    parser.addoption("--kills", type=int, default=20, help="how often to kill one run")
    parser.addoption("--fuzz-seconds", type=int, help="run each fuzzer this long")
