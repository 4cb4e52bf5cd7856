"""--read gives the whole number in the right unit, or fails the trial with advice that works."""

import pytest

from harness import RESULT, measure, mitibench, prose, report, results, write


def reading(pattern, unit, first, second, *more, status=0):
    write("a", first + "\n")
    write("b", second + "\n")
    return measure("-c", "a:env=F=a", "-c", "b:env=F=b", "--rounds", 1, "--read", pattern,
                   "--unit", unit, *more, "--", "sh", "-c", "cat $F", status=status)


@pytest.mark.parametrize("pattern, unit, first, second, values", [
    (r"([\d.]+)s", "s", "real 0m58.000s", "real 1m4.500s", [58, 64.5]),
    (r"([\d.]+) s", "s", "took 55 s", "took 1 min 50 s", [55, 110]),
    (r"([\d.]+)s", "s", "in 59s", "in 1m 02s", [59, 62]),
    (r"([\d.]+) ops", "op/s", "999 ops", "2_345 ops", [999, 2345]),
    (r"t: ([\d.]+)", "ms", "t: 900 \x1b[1mus", "t: 1.2 \x1b[1mms", [0.9, 1.2]),
    (r"t: ([\d.]+)", "ms", "t: 900 ± 3 us", "t: 1.2 ± 0.1 ms", [0.9, 1.2]),
    (r"t: ([\d.]+)", "ms", "t: 900 (us)", "t: 1.2 (ms)", [0.9, 1.2]),
    (r"t: ([\d.]+)", "ms", "t: 900/950/990 us", "t: 1.2/1.3/1.4 ms", [0.9, 1.2]),
    (r"lat \(\w+\).*avg=([\d.]+)", "us", "clat (nsec): min=1, avg=1500.00",
     "clat (usec): min=1, avg=2.10", [1.5, 2.1]),
    (r"(\S+) \w+/sec", "MB/s", "800 MBytes/sec", "1.50 GBytes/sec", [800, 1500]),
    (r"md5 (\S+)", "kB/s", "md5 700.5k", "md5 1400.25k", [700.5, 1400.25]),
    (r"t: (\S+)", "s", "t: \x1b[32m1.25\x1b[0m", "t: 0m1.500s", [1.25, 1.5]),
])
def test_it_is_read_rightly(pattern, unit, first, second, values):
    found = results(reading(pattern, unit, first, second))
    assert [found[config]["mean"] for config in "ab"] == pytest.approx(values)


def test_the_advice_for_spaces_in_a_number_works():
    outputs = ["op/s", "999 ops", "2 345 678 ops"]
    assert r"(\d[\d ]*)" in results(reading(r"([\d.]+) ops", *outputs, status=1))["b"]["reason"]
    mitibench("edit", RESULT, "--remove-run", "a", "--remove-run", "b")
    assert results(reading(r"(\d[\d ]*) ops", *outputs))["b"]["mean"] == 2345678


def test_the_advice_for_a_comma_works():
    case = [r"bench:\s+(\S+)", "ns", "bench: 31,400 ns/iter", "bench: 950 ns/iter"]
    assert "--decimal" in results(reading(*case, status=1))["a"]["reason"]
    mitibench("edit", RESULT, "--remove-run", "a", "--remove-run", "b")
    assert results(reading(*case, "--decimal", "point"))["a"]["mean"] == 31400


@pytest.mark.parametrize("unit, better", [
    ("tps", "higher"), ("IOPS", "higher"), ("ns/op", "lower"), ("requests per second", "higher")])
def test_rates_and_times_are_known(unit, better):
    assert reading(r"(\d+)", unit, "1", "2")["tests"][0]["better"] == better


def test_a_line_of_megabytes_is_searched_in_time():
    write("dots", "." * 3_000_000 + "\n5 ops\n")
    done = mitibench("run", "-o", RESULT, "-c", "a:", "--rounds", 1, "--read", r"(\S+) ops",
                     "--unit", "op/s", "--", "cat", "dots", timeout=120)
    assert results(report())["a"]["mean"] == 5, prose(done.stdout)


def test_a_search_that_would_never_end_fails_the_trial():
    write("noise", "ab" * 1_500_000 + " \n5 ops\n")
    document = measure("-c", "a:", "--rounds", 1, "--read", r"(\S+?)(?:x|y)* ops", "--unit", "op/s",
                       "--", "cat", "noise", status=1, timeout=120)
    assert "took too long" in results(document)["a"]["reason"]


def test_each_read_is_a_test_with_its_own_unit():
    document = measure("-c", "a:", "--rounds", 1, "--read", r"t=(\d+)", "--unit", "ms",
                       "--read", r"n=(\d+)", "--unit", "op/s", "--", "echo", "t=3 n=40")
    assert [(test["unit"], test["results"][0]["mean"]) for test in document["tests"]] == [
        ("ms", 3), ("op/s", 40)]
