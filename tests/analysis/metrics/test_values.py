"""Each figure against scikit-learn, SciPy, a slow and obvious version, or simulation."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss, roc_auc_score

from calibreport.analysis.measuring import measure
from calibreport.analysis.metrics import CALIBRATION_ERROR, METRICS, RANDOM_BASELINE
from calibreport.analysis.options import ReportOptions
from calibreport.stats.calibration import versus_random
from calibreport.stats.proportions import wald
from tests.simulated import MODELS, measured, measurement

confidences = st.sampled_from([0, 0.3, 0.6, 0.7, 0.95, 1]) | st.integers(0, 1000).map(
    lambda thousandths: thousandths / 1000
)
rows = st.lists(st.tuples(confidences, st.booleans()), min_size=1, max_size=80).map(
    lambda pairs: tuple(map(np.array, zip(*pairs, strict=True)))
)


def error_row_by_row(confidence, correct, size):
    frame = pd.DataFrame({"confidence": confidence, "correct": correct.astype(float)})
    frame["gap"] = frame.confidence - frame.groupby("confidence").correct.transform("mean")
    frame = frame.sort_values("confidence")
    frame["bin"] = np.minimum(np.arange(len(frame)) // size, len(frame) // size - 1)
    return np.sqrt((frame.groupby("bin").gap.transform("mean") ** 2).mean())


@given(rows)
def test_small_runs_agree_with_independent_answers(drawn):
    confidence, correct = drawn
    run = measured(confidence, correct)
    size = max(1, len(correct) // 5)
    assert run.calibration_error == pytest.approx(error_row_by_row(*drawn, size), abs=1e-8)
    assert run.brier == pytest.approx(
        brier_score_loss(correct, confidence, pos_label=True), abs=1e-8
    )
    both = 0 < correct.sum() < len(correct)
    assert run.auroc == (
        pytest.approx(roc_auc_score(correct, confidence), abs=1e-8) if both else None
    )
    tenth = np.minimum(np.round(confidence * 1000).astype(int) // 100, 9)
    gaps = np.bincount(tenth, confidence - correct)
    assert run.ece == pytest.approx(np.abs(gaps).sum() / len(correct), abs=1e-8)
    assert [part.rows for part in run.curve] == [n for n in np.bincount(tenth) if n]
    for step in run.thresholds + run.selective_curve:
        reached = correct[confidence >= step.threshold]
        assert step.rows == len(reached)
        assert step.accuracy == (pytest.approx(reached.mean(), abs=1e-8) if len(reached) else None)


@pytest.mark.parametrize("model", ["overconfident", "continuous, overconfident"])
@pytest.mark.parametrize(
    ("count", "attempts", "size"),
    [(499, 1, 99), (500, 1, 100), (2684, 1, 100), (23_456, 1, 234), (3000, 5, 500), (2000, 5, 400)],
)
def test_bins_grow_with_rows_and_attempts(model, count, attempts, size):
    drawn = MODELS[model].draw(np.random.default_rng(count), count)
    run = measured(*drawn, np.arange(count) // attempts)
    assert run.calibration_error == pytest.approx(error_row_by_row(*drawn, size), abs=1e-8)
    assert run.auroc == pytest.approx(roc_auc_score(drawn[1], drawn[0]), abs=1e-8)


@given(rows, st.randoms(), st.integers(1, 3))
def test_row_order_changes_nothing_and_ids_change_only_intervals(drawn, random, attempts):
    question = np.arange(len(drawn[0])) // attempts
    order = random.sample(range(len(question)), len(question))
    run = measured(*drawn, question)
    assert measured(drawn[0][order], drawn[1][order], question[order]) == run
    renamed = measured(*drawn, question + 1000)
    assert [renamed.value(m) for m in METRICS.values()] == list(map(run.value, METRICS.values()))


def test_row_order_does_not_matter_in_a_large_run_with_no_ids():
    rng = np.random.default_rng(0)
    run = MODELS["continuous, overconfident"].run(rng, 3000, ids=False)
    shuffled = replace(run.take(rng.permutation(3000)), question=run.question)
    assert measure(run, ReportOptions()) == measure(shuffled, ReportOptions())


@given(rows)
def test_every_interval_is_in_bounds_and_holds_its_estimate(drawn):
    run = measured(*drawn)
    for metric in METRICS.values():
        if interval := run.interval(metric):
            least, most = {"overconfidence": (-1, 1), "log_loss": (0, 14)}.get(metric.key, (0, 1))
            assert least <= interval[0] <= run.value(metric) <= interval[1] <= most, metric.key
    assert run.calibration_error >= abs(run.overconfidence) - 1e-8


@pytest.mark.parametrize(("count", "accuracy"), [(100, 0.5), (333, 0.1), (1200, 0.9)])
def test_the_random_baseline_is_what_random_confidences_score(count, accuracy):
    rng = np.random.default_rng(count)
    correct = np.arange(count) < accuracy * count
    runs = [measurement(rng.random(count), correct) for _ in range(300)]
    errors = np.array([run.value(CALIBRATION_ERROR) for run in runs])
    assert np.sqrt((errors**2).mean()) == pytest.approx(runs[0].value(RANDOM_BASELINE), abs=0.008)
    low, high = runs[0].interval(RANDOM_BASELINE)
    verdicts = [versus_random(run.interval(CALIBRATION_ERROR), (low, high)) for run in runs]
    assert verdicts.count("indistinguishable") >= 0.95 * len(runs)
    if count > 100:
        assert 0.9 <= ((low <= errors) & (errors <= high)).mean() <= 0.99


@pytest.mark.parametrize("confidence", [np.full(200, 0.7), np.linspace(0.1, 0.9, 1000)])
def test_the_noise_floor_is_what_a_calibrated_model_scores(confidence):
    rng = np.random.default_rng(0)
    runs = [measurement(confidence, rng.random(len(confidence)) < confidence) for _ in range(400)]
    mean = np.mean([run.value(CALIBRATION_ERROR) for run in runs])
    assert mean == pytest.approx(runs[0].value(METRICS["noise_floor"]), rel=0.08)
    for metric in METRICS["ece"], METRICS["adaptive_ece"]:
        mean = np.mean([run.value(metric) for run in runs])
        assert mean == pytest.approx(metric.floor(runs[0]), rel=0.08)


def test_the_share_answered_counts_the_questions_that_had_no_confidence():
    run = measured(np.where(np.arange(1000) < 408, 0.9, np.nan), np.arange(1000) < 300)
    assert [step.share for step in run.thresholds] == [0.408, 0.408, 0.408, 0]
    assert [step.share for step in run.selective_curve] == [0.408]


def test_verdicts_and_skill():
    correct = np.arange(1000) < 100
    assert measured(np.full(1000, 0.95), correct).versus_random == "worse"
    coin = measured(np.full(1000, 0.4), correct)
    assert (coin.versus_random, coin.beats_random_without_skill) == ("better", True)
    assert coin.brier_skill == pytest.approx(1 - (0.1 * 0.36 + 0.9 * 0.16) / 0.09)
    assert not measured(np.where(correct, 0.9, 0.05), correct).beats_random_without_skill
    assert measured(np.ones(29), np.zeros(29, dtype=bool)).versus_random is None
    assert measured(np.ones(30), np.zeros(30, dtype=bool)).versus_random == "worse"


def test_wald_bars_are_drawn_when_asked_for():
    assert wald(0.5, 100) == pytest.approx((0.402, 0.598), abs=1e-4)
    sure = np.ones(50), np.ones(50, dtype=bool)
    assert measured(*sure, error_bars="wald").curve[0].accuracy_interval == (1, 1)
    assert measured(*sure).curve[0].accuracy_interval[0] == pytest.approx(0.9287, abs=1e-4)


@pytest.mark.parametrize("model", ["overconfident", "continuous, overconfident"])
@pytest.mark.parametrize("attempts", [1, 3])
def test_a_run_that_is_worked_through_in_chunks_has_the_same_figures(model, attempts, monkeypatch):
    run = MODELS[model].run(np.random.default_rng(0), 3000)
    run = replace(run, question=run.question[np.arange(3000) // attempts])
    at_once = measure(run, ReportOptions())
    monkeypatch.setattr("calibreport.stats.sample._CHUNK", 7)
    assert measure(run, ReportOptions()) == at_once
