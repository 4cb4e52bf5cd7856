import platform

import pytest

from kernels import debian_kernel


def pytest_runtest_setup():
    if platform.machine() != "x86_64":
        pytest.skip("these tests boot Debian's amd64 kernels with this build's agent")


@pytest.fixture(scope="session")
def kernel():
    return debian_kernel("6.1")


@pytest.fixture(scope="session")
def newer_kernel():
    return debian_kernel("6.12")


def pytest_collection_modifyitems(items):
    """The longest first, so that tests that run side by side end together."""
    items.sort(key=lambda item: ("reboots" not in item.nodeid, "kvm" not in item.name))
