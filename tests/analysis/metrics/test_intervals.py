"""Intervals against seeded simulation."""

import numpy as np
import pytest

from calibreport.analysis.metrics import COMPARABLE, METRICS
from calibreport.analysis.metrics.differences import differences
from calibreport.stats.change import Rows
from tests.simulated import MODELS, coverage, measured, measurement, stated

INTERVALS = [metric.key for metric in COMPARABLE]


def width(run, key):
    low, high = run.interval(METRICS[key])
    return high - low


@pytest.mark.parametrize("rows", [100, 1000])
@pytest.mark.parametrize("name", MODELS)
def test_intervals_cover_the_truth(name, rows):
    model, rng = MODELS[name], np.random.default_rng(rows)
    runs = [measurement(*model.draw(rng, rows)) for _ in range(200)]
    for key, truth in model.truths().items():
        assert coverage(runs, key, truth) >= 0.9, key


def test_the_interval_is_no_wider_than_it_needs_to_be():
    rng = np.random.default_rng(0)
    runs = [measurement(*stated(0.2).draw(rng, 2500)) for _ in range(200)]
    for key in INTERVALS:
        needed = 2 * 1.96 * np.std([run.value(METRICS[key]) for run in runs])
        assert np.mean([width(run, key) for run in runs]) == pytest.approx(needed, rel=0.2), key


@pytest.mark.parametrize("questions", [60, 800])
def test_ten_identical_attempts_do_not_narrow_any_interval(questions):
    drawn = stated(0.2).draw(np.random.default_rng(1), questions)
    once = measured(*drawn)
    tenfold = measured(*(np.tile(column, 10) for column in (*drawn, np.arange(questions))))
    assert (tenfold.scored, tenfold.questions) == (10 * questions, questions)
    for key in INTERVALS:
        assert width(tenfold, key) == pytest.approx(width(once, key), rel=0.02), key
    for one, other in zip(
        once.curve + once.thresholds, tenfold.curve + tenfold.thresholds, strict=True
    ):
        assert other.accuracy_interval == pytest.approx(one.accuracy_interval, abs=1e-6)


def test_partly_alike_attempts_keep_their_coverage_and_still_help():
    model, rng, runs = stated(0.2), np.random.default_rng(2), []
    for _ in range(300):
        confidence, first = (np.repeat(column, 5) for column in model.draw(rng, 150))
        fresh = rng.random(750) < confidence - 0.2
        runs.append(
            measurement(
                confidence, np.where(rng.random(750) < 0.6, first, fresh), np.arange(750) // 5
            )
        )
    assert coverage(runs, "calibration_error", 0.2) >= 0.9
    assert coverage(runs, "accuracy", model.weights @ model.chance) >= 0.9
    assert width(runs[0], "accuracy") < 0.9 * width(measured(*model.draw(rng, 150)), "accuracy")


@pytest.mark.parametrize("paired", [True, False])
def test_a_changes_deviation_is_its_spread_over_repeated_studies(paired):
    model, rng, found = stated(0.2), np.random.default_rng(3), []
    for _ in range(200):
        one, other = model.draw(rng, 1000), model.draw(rng, 1000)
        if paired:
            same = rng.random(1000) < 0.8
            other = [np.where(same, old, new) for old, new in zip(one, other, strict=True)]
        keys = np.arange(1000)
        found.append(
            differences(Rows(*one, keys), Rows(*other, keys), paired=paired, metrics=COMPARABLE)
        )
    for key in found[0]:
        spread = np.std([each[key].after - each[key].before for each in found])
        assert np.mean([each[key].deviation for each in found]) == pytest.approx(spread, rel=0.2), (
            key
        )


def test_three_questions_that_all_turned_wrong_prove_nothing():
    def p_value(count):
        sides = (
            Rows(np.ones(count), np.full(count, right), np.arange(count)) for right in (True, False)
        )
        return differences(*sides, paired=True)["accuracy"].two_sided_p_value

    assert p_value(3) > 0.05
    assert p_value(25) < 0.001


def test_identical_attempts_do_not_lower_the_noise_floor():
    drawn = stated(0).draw(np.random.default_rng(4), 800)
    tenfold = measured(*(np.tile(column, 10) for column in (*drawn, np.arange(800))))
    assert tenfold.noise_floor == pytest.approx(measured(*drawn).noise_floor)


def unpaired(model, rng, *sizes, **options):
    return differences(
        *(Rows(*model.draw(rng, n), np.arange(n)) for n in sizes), paired=False, **options
    )


def test_a_smaller_runs_larger_error_is_discounted():
    rng = np.random.default_rng(5)
    found = [unpaired(stated(0), rng, 20_000, 60)["calibration_error"] for _ in range(100)]
    assert np.mean([each.after - each.before for each in found]) > 0.05
    assert sum(each.p_value(1) < 0.05 for each in found) <= 5


def test_a_small_run_with_no_wrong_answer_is_not_taken_as_certain():
    before = Rows(np.ones(5000), np.arange(5000) < 4900, np.arange(5000))
    after = Rows(np.ones(40), np.ones(40, dtype=bool), np.arange(40))
    # At 98%, forty right in a row happens 45% of the time.
    assert differences(before, after, paired=False)["accuracy"].two_sided_p_value > 0.2


@pytest.mark.parametrize("rows", [3, 9, 20])
def test_a_handful_of_calibrated_answers_is_not_called_miscalibrated(rows):
    rng = np.random.default_rng(rows)
    runs = [measurement(*stated(0).draw(rng, rows)) for _ in range(200)]
    assert coverage(runs, "calibration_error", 0) >= 0.9


@pytest.mark.parametrize("key", ["ece", "adaptive_ece"])
def test_a_smaller_runs_larger_ece_is_discounted(key):
    model, rng = MODELS["continuous, calibrated"], np.random.default_rng(6)
    found = [unpaired(model, rng, 3000, 100, metrics=[METRICS[key]])[key] for _ in range(100)]
    assert np.mean([each.after - each.before for each in found]) > 0.05
    assert sum(each.p_value(1) < 0.02 for each in found) <= 5
