import pytest

pytest.register_assert_rewrite("harness")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_addoption(parser):
    parser.addoption("--large", action="store_true",
                     help="also run the system tests with very large downloads")
    parser.addoption("--kills", type=int, default=20, help="how often to kill one run")
    parser.addoption("--fuzz-seconds", type=int, help="run each fuzzer this long")
