import platform

import pytest


def pytest_runtest_setup():
    if platform.machine() != "x86_64":
        pytest.skip("these tests boot Debian's amd64 kernels with this build's agent")
