"""This machine may have no SMT, so two of its CPUs are passed off as siblings."""

import os

import pytest

from harness import with_files_replaced


def with_planted_siblings():
    if not {0, 1} <= os.sched_getaffinity(0):
        pytest.skip("this needs CPUs 0 and 1")
    return with_files_replaced({
        f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list": "0-1" for cpu in (0, 1)})
