"""Costs, intervals and verdicts, on planted numbers and against SciPy."""

import pathlib

import numpy as np
import pytest
from scipy import stats

from harness import (RESULT, codes, lines_of, measure, mitibench, printing, prose, report,
                     results, with_files_replaced)

TWO = ["-c", "a:env=F=a", "-c", "b:env=F=b"]
NEXT_VALUE = 'echo "value $(head -n 1 $F)"; sed -i 1d $F'


def plant(**values):
    for name, numbers in values.items():
        pathlib.Path(name).write_text("".join(f"{float(number)!r}\n" for number in numbers))


def interval(log_ratio, se, df):
    return np.expm1(stats.t.interval(0.95, df, log_ratio, se))


@pytest.mark.parametrize("better, sign", [("lower", 1), ("higher", -1)])
def test_paired_intervals_agree_with_scipy(better, sign):
    random = np.random.default_rng(1)
    shared = random.normal(100, 10, 12)
    a, b = shared + random.normal(0, 1, 12), shared * 1.1 + random.normal(0, 1, 12)
    plant(a=a, b=b)
    document = measure(*TWO, "--rounds", 12, "--read", r"value (\S+)", "--better", better,
                       "--", "sh", "-c", NEXT_VALUE)
    log_ratio = sign * np.log(b.mean() / a.mean())
    se = stats.sem(b / b.mean() - a / a.mean())
    for cost in document["tests"][0]["costs"][0], document["overall"][0]:
        assert cost["cost"] == pytest.approx(np.expm1(log_ratio), rel=1e-9)
        assert [cost["low"], cost["high"]] == pytest.approx(interval(log_ratio, se, 11), rel=1e-7)
        assert cost["p_adjusted"] == pytest.approx(2 * stats.t.sf(abs(log_ratio) / se, 11))
        assert cost["verdict"] == ("slower" if sign > 0 else "faster")
    of_b = results(document)["b"]
    assert of_b["samples"] == list(b)
    assert (of_b["mean"], of_b["se"], of_b["n"]) == pytest.approx((b.mean(), stats.sem(b), 12))


def test_the_overall_cost_and_holm_agree_with_scipy():
    document = measure("syscall", "control", "instruction", "-c", "a:", "-c", "hardened-build",
                       "--rounds", 7, "--size", "smoke")
    tests = [test for test in document["tests"] if test["costs"]]
    scored = np.array([[each["samples"] for each in test["results"]] for test in tests
                       if test["role"] == "workload"])
    means = scored.mean(axis=2, keepdims=True)
    z = (scored / means)[:, 1] - (scored / means)[:, 0]
    log_ratio = np.log(means[:, 1] / means[:, 0]).mean()
    overall = document["overall"][0]
    assert overall["tests"] == 8
    assert [overall["low"], overall["high"]] == pytest.approx(
        interval(log_ratio, stats.sem(z.mean(axis=0)), 6), rel=1e-6)
    p, adjusted = np.array(sorted((test["costs"][0]["p"], test["costs"][0]["p_adjusted"])
                                  for test in tests)).T
    assert adjusted == pytest.approx(
        np.minimum(1, np.maximum.accumulate(p * np.arange(len(p), 0, -1))))
    assert document["runs"][0]["geomean"] == pytest.approx(
        stats.gmean([100 / test["results"][0]["mean"] for test in tests]))


def test_runs_by_hand_across_boots_use_welch_on_boot_means():
    random = np.random.default_rng(2)
    means = {"a": [], "b": []}
    for boot, (name, level, rounds) in enumerate([("a", 100, 3), ("b", 130, 5), ("a", 104, 9),
                                                  ("b", 121, 3), ("b", 126, 4), ("a", 99, 3)]):
        values = random.normal(level, 1, rounds)
        means[name].append(values.mean())
        plant(**{name: values})
        mitibench("run", "-o", RESULT, "-c", f"{name}:env=F={name}", "--rounds", rounds,
                  *printing(NEXT_VALUE),
                  through=with_files_replaced({"/proc/sys/kernel/random/boot_id": str(boot)}))
    a, b = np.array(means["a"]), np.array(means["b"])
    variances = np.array([stats.sem(a / a.mean()), stats.sem(b / b.mean())]) ** 2
    df = variances.sum() ** 2 / (variances ** 2 / 2).sum()
    document = report()
    cost = document["tests"][0]["costs"][0]
    assert [cost["low"], cost["high"]] == pytest.approx(
        interval(np.log(b.mean() / a.mean()), variances.sum() ** 0.5, df), rel=1e-6)
    assert cost["verdict"] == "slower"
    assert cost["cost"] == pytest.approx(
        results(document)["b"]["mean"] / results(document)["a"]["mean"] - 1)


def test_separate_invocations_are_unreplicated_however_long():
    for config in "a:env=V=10", "b:env=V=20":
        document = measure("-c", config, "--rounds", 50, *printing("echo value $V.$$"))
    assert document["tests"][0]["costs"][0]["verdict"] == "unreplicated"
    assert document["tests"][0]["costs"][0]["p_adjusted"] is None
    assert document["overall"][0]["verdict"] == "unreplicated"


def test_a_lone_run_does_not_bend_a_paired_cost():
    measure("-c", "a:", "-c", "b:env=X=1", "--rounds", 5, *printing("echo value $V"),
            env={"V": "10"})
    document = measure("-c", "a:", "--rounds", 5, *printing("echo value $V"), env={"V": "20"})
    assert results(document)["a"]["n"] == 10
    assert document["tests"][0]["costs"][0]["cost"] == 0
    assert "left-out" in codes(document)


def test_the_cost_is_extra_time_against_a_named_baseline():
    shown = mitibench("run", "-o", RESULT, "-c", "new:env=V=143.62", "-c", "old:env=V=130.26",
                      "--baseline", "old", "--rounds", 5, *printing("echo value $V")).stdout
    assert "new takes 10.3% more time than old" in prose(shown)
    assert "the kernel's mitigations were not varied" in prose(shown)
    cost = report()["tests"][0]["costs"][0]
    assert cost["low"] == cost["high"] == pytest.approx(143.62 / 130.26 - 1)
    assert report(RESULT, "--baseline", "new")["overall"][0]["verdict"] == "faster"


@pytest.mark.parametrize("b, verdict", [
    ([100.4, 100.5, 100.6, 100.5, 100.5], "negligible"),
    ([80, 130, 90, 120, 100], "inconclusive"),
])
def test_verdicts(b, verdict):
    plant(a=[100] * 5, b=b)
    assert measure(*TWO, "--rounds", 5, *printing(NEXT_VALUE))["overall"][0]["verdict"] == verdict


def test_three_rounds_are_three_however_noisy():
    plant(a=[10, 90, 20, 777], b=[80, 15, 50, 777])
    document = measure(*TWO, "--rounds", 3, *printing(NEXT_VALUE))
    assert lines_of("a") == lines_of("b") == ["777.0"]
    assert document["overall"][0]["low"] < -0.5 and document["overall"][0]["high"] > 1
    assert "few-rounds" in codes(document)


def test_rounds_come_in_a_seeded_random_order():
    def order(seed):
        mitibench("run", *TWO, "-c", "c:env=F=c", "--rounds", 12, "--seed", seed,
                  "--", "sh", "-c", "echo $F >> order")
        calls = "".join(lines_of("order"))
        pathlib.Path("order").unlink()
        return [calls[at:at + 3] for at in range(0, len(calls), 3)]

    rounds = order(5)
    assert len(rounds) == 12 and all(sorted(each) == ["a", "b", "c"] for each in rounds)
    assert len(set(rounds)) > 2
    assert order(5) == rounds != order(6)


def test_the_pilot_and_warm_ups_are_thrown_away():
    script = "echo >> calls; echo value $(wc -l < calls)"
    samples = results(measure("-c", "a:", "--precision", "50%", "--budget", "10m",
                              *printing(script)))["a"]["samples"]
    assert samples[0] > 10 and samples[-1] == len(lines_of("calls"))
    pathlib.Path("calls").unlink()
    document = measure("-c", "b:", "--rounds", 2, "--warmup", 3, *printing(script))
    assert results(document)["b"]["samples"] == [4, 5]


def test_a_budget_cuts_even_a_trial_and_says_so():
    document = measure(*TWO, "--budget", "1s", "--", "sleep", "1000", status=1, timeout=100)
    assert "budget" in codes(document)
    assert all("budget" in result["reason"] for result in results(document).values())


@pytest.mark.parametrize("ticks, busy", [(10 ** 7, True), (0, False)])
def test_a_busy_machine_is_named(ticks, busy):
    document = measure("-c", "a:", "--rounds", 1, "--", "sh", "-c",
                       f"echo cpu {ticks} 0 0 0 0 0 0 0 > planted-0",
                       through=with_files_replaced({"/proc/stat": "cpu 0 0 0 0 0 0 0 0"}))
    assert ("busy" in codes(document)) == busy


def rows_report(rows):
    header = "test,config,value,unit,better,invocation,boot,round\n"
    pathlib.Path("rows.csv").write_text(header + "".join(
        f"{test},{config},{value},s,lower,{invocation},{boot},{number}\n"
        for test, config, value, invocation, boot, number in rows))
    return report("rows.csv")


def test_one_invocation_a_side_is_unreplicated_however_many_boots_it_made():
    document = rows_report(
        ("a/b", config, base + number % 3 / 100, config, f"{config}{number}", number)
        for config, base in (("off", 1), ("default", 2)) for number in range(8))
    assert document["tests"][0]["costs"][0]["verdict"] == "unreplicated"


def test_a_steady_test_of_two_rounds_does_not_widen_the_overall_interval():
    noisy = [("a/noisy", config, 1 + (number * step % 7) / 20, "i", "b", number)
             for config, step in (("off", 3), ("default", 5)) for number in range(40)]
    steady = [("a/steady", config, 1 + number * step / 1e6, "i", "b", number)
              for config, step in (("off", 1), ("default", 2)) for number in range(2)]
    document = rows_report(noisy + steady)
    alone, overall = document["tests"][0]["costs"][0], document["overall"][0]
    assert overall["high"] - overall["low"] == pytest.approx(
        (alone["high"] - alone["low"]) / 2, rel=0.05)


def test_no_cost_is_not_worded_as_free():
    document = rows_report([("a/b", "off", 0, "i", "b", 0), ("a/b", "default", 0, "i", "b", 0)])
    assert "could not be compared" in document["comparisons"][0]["headline"]
