import json
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from msgspec import structs

from calibreport.analysis.options import ReportOptions
from calibreport.analysis.report import analyse
from calibreport.analysis.trends.find import trends
from calibreport.answers import ModelFacts, Presentation
from calibreport.render.data import report_json
from tests.simulated import STATED, USUAL, Model, gathered, report_of, stated


def dated(models, rng, sizes=(800,), benchmarks="b"):
    """A report on these models, released a month apart in this order."""
    runs = [
        model.run(rng, sizes[n * len(sizes) // len(models)], f"m{n}", benchmark)
        for n, model in enumerate(models)
        for benchmark in benchmarks
    ]
    facts = {
        f"m{n}": ModelFacts(released=date(2024, 1, 1) + timedelta(30 * n))
        for n in range(len(models))
    }
    answers = replace(gathered(runs), presentation=Presentation(models=facts))
    return analyse(answers, ReportOptions())


def blind(says):
    return Model(np.array([says - 0.03, says + 0.03]), np.full(2, 0.5), np.full(2, 0.4))


def aware(share):
    """It says 20% or 80% and is right half of the time, whatever it knows."""
    return Model(np.array([0.2, 0.8]), np.full(2, 0.5), 0.5 + share * np.array([-0.3, 0.3]))


STEPS = np.linspace(0, 1, 7)


@pytest.mark.parametrize(
    ("models", "direction", "cause"),
    [
        ([blind(0.95 - 0.5 * x) for x in STEPS], "better", "from stating lower numbers"),
        ([blind(0.45 + 0.5 * x) for x in STEPS], "worse", "from stating higher numbers"),
        ([stated(0.3 - 0.3 * x) for x in STEPS], "better", "from being right more often"),
        ([aware(x) for x in STEPS], "better", "gets better at telling right answers from wrong"),
    ],
)
@pytest.mark.parametrize("benchmarks", ["b", "xy"])
def test_a_trend_is_found_with_its_cause(models, direction, cause, benchmarks):
    report = dated(models, np.random.default_rng(0), benchmarks=benchmarks)
    trend = report.trends[0]
    assert (trend.direction, trend.benchmark) == (direction, "b" if benchmarks == "b" else None)
    assert trend.finding.startswith(f"Newer models are {direction} calibrated")
    assert cause in trend.finding
    assert trend.finding in [finding.text for finding in report.findings]


def test_dates_that_mean_nothing_rarely_give_a_trend():
    rng, claims = np.random.default_rng(1), 0
    report = dated([*map(stated, rng.uniform(0, 0.3, 8))], rng, (100, 1000))
    facts = report.answers.presentation.models
    for _ in range(400):
        shuffled = Presentation(
            models=dict(zip(rng.permutation([*facts]), facts.values(), strict=True))
        )
        answers = replace(report.answers, presentation=shuffled)
        claims += trends(structs.replace(report, answers=answers))[0].direction != "unclear"
    assert 0 < claims <= 20


def test_newer_models_are_not_better_for_having_answered_more():
    rng = np.random.default_rng(1)
    reports = (dated([stated(0)] * 6, rng, (40, 200, 1000)) for _ in range(20))
    assert sum(report.trends[0].direction != "unclear" for report in reports) <= 1


def test_a_few_models_show_no_trend_but_their_ends_are_compared():
    (trend,) = dated([blind(0.9), blind(0.7), blind(0.5)], np.random.default_rng(2)).trends
    assert trend.direction == "unclear"
    assert "too few to show a trend" in trend.finding
    assert "stating lower numbers (90% to 50%)" in trend.finding


def test_training_steps_are_a_trend_in_their_own_order():
    rng = np.random.default_rng(3)
    gaps = {"step 500": 0.3, "step 1k": 0, "step 2000": 0.15, "final": 0.2}
    report = report_of([stated(gap).run(rng, 2000, variant=name) for name, gap in gaps.items()])
    (trend,) = report.trends
    assert (trend.title, [point.x for point in trend.points]) == ("Step", [500, 1000, 2000])
    assert trend.finding.startswith("From step 500 to step 2000, the calibration error of m falls")
    assert "it is lowest at step 1k" in trend.finding


def test_variants_that_are_dates_are_a_trend_in_the_json():
    rng, days = np.random.default_rng(4), ["2024-09-01", "2024-10-01", "2025-01-15"]
    report = report_of([stated(0).run(rng, 100, variant=day) for day in days])
    (trend,) = json.loads(report_json(report))["trends"]
    assert (trend["axis"], [point["x"] for point in trend["points"]]) == ("date", days)


def test_steps_that_change_nothing_rarely_claim_to():
    rng, model, claims = np.random.default_rng(5), Model(STATED, USUAL, STATED - 0.05), 0
    for _ in range(40):
        runs = [model.run(rng, rows, variant=f"step {rows}") for rows in (40, 100, 300, 1000)]
        (trend,) = report_of(runs).trends
        claims += not trend.finding.endswith("does not clearly change.")
    assert claims <= 2


def test_single_benchmarks_share_their_false_alarms():
    """Five models fall in order one time in 60: rare enough for the mean, but not for each."""
    models = [blind(says) for says in (0.95, 0.83, 0.71, 0.59, 0.47)]
    report = dated(models, np.random.default_rng(0), (3000,), "xy")
    assert [trend.direction for trend in report.trends] == ["better", "unclear", "unclear"]


def test_the_last_step_is_not_named_as_one_in_between():
    rng = np.random.default_rng(6)
    runs = [stated(0.3 - n / 10).run(rng, 1000, variant=f"step {n}") for n in range(3)]
    (trend,) = report_of(runs).trends
    assert (trend.direction, "lowest at" in trend.finding) == ("better", False)
