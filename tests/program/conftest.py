import pytest

from browser import open_browser


@pytest.fixture(autouse=True)
def own_cache_and_workloads(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture(scope="module")
def browser():
    with open_browser() as opened:
        yield opened
