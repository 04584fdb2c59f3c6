"""Seeded simulation of whole reports: chance must not be reported as change, nor change missed."""

import numpy as np
import pytest

from calibreport.analysis.compare.losses import loss
from calibreport.analysis.compare.options import Gates
from calibreport.analysis.compare.pairs import full_contrast
from calibreport.analysis.compare.regressions import clearly_worse
from calibreport.analysis.compare.revisions import revise
from calibreport.answers import UNGRADED
from tests.simulated import MODELS, always_sure, answers_of, gathered, report_of, stated

CLAIMS = ("variant_changed", "clear_", "difficulty")


def three_runs(model, rng, rows, ids=True):
    return [model.run(rng, rows, f"m{number}", ids=ids) for number in range(3)]


def regressed(base, head):
    """The models that the regression gate's test finds worse, without measuring each run."""
    contrasts = list(map(full_contrast, base, head))
    worse = clearly_worse(contrasts, 0)
    return [
        run.name.model
        for run, each in zip(head, contrasts, strict=True)
        if worse & {*each.differences.items(), *each.whole.items()}
    ]


@pytest.mark.parametrize(
    ("name", "rows", "ids"),
    [("overconfident", 2500, True), ("always sure", 2500, True), ("calibrated", 500, False)],
)
def test_the_gate_raises_few_false_alarms(name, rows, ids):
    model, rng = MODELS[name], np.random.default_rng(0)
    alarms = [
        bool(regressed(three_runs(model, rng, 2500, ids), three_runs(model, rng, rows, ids)))
        for _ in range(60)
    ]
    assert sum(alarms) <= 3


def flaky(rng, questions, attempts):
    """One model on the same questions. Hard ones often go ungraded or get no confidence."""
    chance = np.tile(np.random.default_rng(0).beta(2, 1, questions), attempts)
    ungraded, silent = rng.random((2, len(chance))) < 0.3 * (1 - chance)
    grade = np.where(ungraded, UNGRADED, rng.random(len(chance)) < chance)
    confidence = np.where(silent, np.nan, np.round(chance / 2 + 0.5, 1))
    return answers_of(confidence, grade, np.tile(np.arange(questions), attempts))


@pytest.mark.parametrize(("questions", "attempts"), [(300, 1), (100, 4)])
def test_answers_that_go_missing_as_they_always_did_raise_few_false_alarms(questions, attempts):
    rng, alarms = np.random.default_rng(4), 0
    for _ in range(100):
        base, head = (flaky(rng, questions, attempts) for _ in range(2))
        alarms += bool(regressed([base], [head]) or loss(base, head, 1, 0))
    assert alarms <= 5


@pytest.mark.parametrize(("questions", "benchmarks"), [(10, 1), (20, 2)])
def test_a_small_run_that_is_asked_again_raises_few_false_alarms(questions, benchmarks):
    model, rng, alarms = always_sure(0.5), np.random.default_rng(5), 0
    for _ in range(60):
        sides = (
            gathered(model.run(rng, questions, benchmark=f"b{n}") for n in range(benchmarks))
            for _ in range(2)
        )
        alarms += bool(revise(*sides, Gates(fail_on_regression=True)).failures)
    assert alarms <= 3


@pytest.mark.parametrize("gap", [0, 0.1])
def test_the_gate_catches_an_eight_point_rise(gap):
    rng, caught = np.random.default_rng(1), 0
    for _ in range(20):
        base, head = (three_runs(stated(gap), rng, 2500) for _ in range(2))
        head[2] = stated(gap + 0.08).run(rng, 2500, "m2")
        caught += "m2" in regressed(base, head)
    assert caught >= 19


@pytest.mark.parametrize(
    ("name", "rows", "ids"), [("continuous, overconfident", 1000, True), ("calibrated", 300, False)]
)
def test_two_draws_from_the_same_models_rarely_claim_a_difference(name, rows, ids):
    model, rng, claims = MODELS[name], np.random.default_rng(2), 0
    for _ in range(20):
        report = report_of(
            model.run(rng, size, each, benchmark, variant, ids)
            for each in "xy"
            for benchmark in "ab"
            for variant, size in (("standard", 1000), ("again", rows))
        )
        findings = [*report.findings, *(f for b in report.benchmarks for f in b.findings)]
        marked = any(pair.has_changed for b in report.benchmarks for pair in b.comparisons)
        claims += marked or any(finding.kind.startswith(CLAIMS) for finding in findings)
    assert claims <= 1


def test_a_real_difference_between_variants_is_found():
    rng = np.random.default_rng(3)
    for _ in range(5):
        runs = [stated(0.2).run(rng, 1500, model, variant="standard") for model in "xyz"]
        runs += [stated(0.05 if m == "y" else 0.2).run(rng, 1500, m, variant="new") for m in "xyz"]
        (text,) = [f.text for f in report_of(runs).findings if f.kind == "variant_changed"]
        assert "cuts the calibration error of y" in text
