"""Seeded simulation of whole reports: chance must not be reported as change, nor change missed."""

import numpy as np
import pytest

from calibreport.analysis.compare.failures import regressions
from calibreport.analysis.compare.pairs import contrast
from calibreport.analysis.results import Names, Run
from tests.simulated import MODELS, report_of, stated

CLAIMS = ("variant_changed", "clear_", "difficulty")


def ten_runs(model, rng, rows, ids=True):
    return [model.run(rng, rows, f"m{number}", ids=ids) for number in range(10)]


def regressed(base, head):
    contrasts = [
        contrast(old, new, 0.8 if old.has_ids else None)
        for old, new in zip(base, head, strict=True)
    ]
    runs = [Run(0, 0, 0, 0, **run.name._asdict()) for run in head]
    return [failure.model for failure in regressions(runs, contrasts, 0, Names({}, None))]


@pytest.mark.parametrize("name", ["calibrated", "overconfident", "always sure"])
@pytest.mark.parametrize(("rows", "ids"), [(2500, True), (500, False)])
def test_the_gate_raises_few_false_alarms(name, rows, ids):
    model, rng = MODELS[name], np.random.default_rng(0)
    alarms = [
        bool(regressed(ten_runs(model, rng, 2500, ids), ten_runs(model, rng, rows, ids)))
        for _ in range(100)
    ]
    assert sum(alarms) <= 5


@pytest.mark.parametrize("gap", [0, 0.1])
def test_the_gate_catches_an_eight_point_rise(gap):
    rng, caught = np.random.default_rng(1), 0
    for _ in range(100):
        base, head = (ten_runs(stated(gap), rng, 2500) for _ in range(2))
        head[3] = stated(gap + 0.08).run(rng, 2500, "m3")
        caught += "m3" in regressed(base, head)
    assert caught >= 95


@pytest.mark.parametrize("name", ["calibrated", "overconfident", "continuous, overconfident"])
@pytest.mark.parametrize(("rows", "ids"), [(1000, True), (300, False)])
def test_two_draws_from_the_same_models_rarely_claim_a_difference(name, rows, ids):
    model, rng, claims = MODELS[name], np.random.default_rng(2), 0
    for _ in range(100):
        report = report_of(
            model.run(rng, size, each, benchmark, variant, ids)
            for each in "xy"
            for benchmark in "ab"
            for variant, size in (("standard", 1000), ("again", rows))
        )
        findings = [*report.findings, *(f for b in report.benchmarks for f in b.findings)]
        marked = any(pair.has_changed for b in report.benchmarks for pair in b.comparisons)
        claims += marked or any(finding.kind.startswith(CLAIMS) for finding in findings)
    assert claims <= 5


def test_a_real_difference_between_variants_is_found():
    rng = np.random.default_rng(3)
    for _ in range(20):
        runs = [stated(0.2).run(rng, 1500, model, variant="standard") for model in "xyz"]
        runs += [stated(0.05 if m == "y" else 0.2).run(rng, 1500, m, variant="new") for m in "xyz"]
        (text,) = [f.text for f in report_of(runs).findings if f.kind == "variant_changed"]
        assert "cuts the calibration error of y" in text
