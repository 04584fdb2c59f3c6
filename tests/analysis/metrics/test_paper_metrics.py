"""The metrics that papers report, against libraries or a slow and obvious version."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import relplot
from hypothesis import given
from hypothesis import strategies as st
from model_diagnostics.scoring import SquaredError, decompose
from sklearn.calibration import calibration_curve
from sklearn.metrics import average_precision_score, log_loss

from calibreport.answers import Labels, RunName
from calibreport.stats.sample import Sample
from calibreport.stats.scores import risk_coverage
from tests.simulated import MODELS, answers_of, measured, report_of

confidences = st.sampled_from([0, 0.2, 0.6, 0.95, 1]) | st.integers(0, 1000).map(lambda n: n / 1000)
rows = st.lists(st.tuples(confidences, st.booleans()), min_size=1, max_size=80).map(
    lambda pairs: tuple(map(np.array, zip(*pairs, strict=True)))
)


@given(rows, st.sampled_from([1, 3, 10, 15, 100]))
def test_binned_errors_and_aurc_agree_with_a_row_by_row_version(drawn, bins):
    run, count = measured(*drawn, bins=bins), len(drawn[0])
    frame = pd.DataFrame({"says": drawn[0], "right": drawn[1] * 1.0}).sort_values("says")
    shared = frame.groupby("says").right.transform("mean")
    gap = frame.says - shared
    width = np.minimum(np.round(frame.says * 1000).astype(int) * bins // 1000, bins - 1)
    place = np.searchsorted(np.arange(bins) * count // bins, np.arange(count), side="right")
    for key, groups in ("ece", width), ("adaptive_ece", place):
        assert getattr(run, key) == pytest.approx(
            gap.groupby(groups).sum().abs().sum() / count, abs=1e-8
        )
    worst = gap.groupby(width).agg(gap=lambda gaps: round(abs(gaps.mean()), 9), rows="size")
    assert (run.mce, run.mce_rows) == pytest.approx(max(worst.itertuples(index=False)), abs=1e-8)
    assert run.aurc == pytest.approx((1 - shared[::-1]).expanding().mean().mean(), abs=1e-8)
    assert [(part.lower, part.rows) for part in run.curve] == [
        (pytest.approx(index / bins), size) for index, size in worst.rows.items()
    ]
    assert sum(run.histogram[5:]) == pytest.approx((frame.says >= 0.5).mean())


def test_of_equally_bad_bins_the_worst_is_the_one_with_most_answers():
    run = measured([0.25, 0.75, 0.75, 0.75], [False, True, True, True])
    assert (run.mce, run.mce_rows) == (0.25, 3)


def test_aurcs_score_is_how_far_one_more_such_answer_moves_it():
    says, right = MODELS["overconfident"].draw(np.random.default_rng(0), 5000)
    sample = Sample.of(says, right)
    area, score = risk_coverage(sample)
    for (outcome, level), own in np.ndenumerate(score):
        more = Sample.of(np.append(says, sample.levels[level]), np.append(right, outcome == 1))
        assert 5001 * (risk_coverage(more)[0] - area) == pytest.approx(own - area, abs=0.02)


@given(rows)
def test_log_loss_and_auprc_agree_with_scikit_learn(drawn):
    (says, right), run = drawn, measured(*drawn)
    expected = log_loss(right, says.clip(1e-6, 1 - 1e-6), labels=[False, True])
    assert run.log_loss == pytest.approx(expected, abs=1e-8)
    assert run.log_loss_clipped == (says == ~right).sum()
    precision = None if right.all() else average_precision_score(~right, -says)
    assert run.auprc == pytest.approx(precision, abs=1e-8)


@pytest.mark.parametrize("count", [60, 3000])
@pytest.mark.parametrize("name", MODELS)
def test_smooth_ece_and_the_decomposition_agree_with_their_authors_libraries(name, count):
    says, right = MODELS[name].draw(np.random.default_rng(count), count)
    right[:2] = True, False
    run = measured(says, right)
    assert run.smooth_ece == pytest.approx(relplot.smECE(says, right * 1.0), abs=0.001)
    parts = decompose(y_obs=right * 1.0, y_pred=says, scoring_function=SquaredError())
    expected = parts["miscalibration"][0], parts["discrimination"][0]
    assert (run.brier_miscalibration, run.brier_discrimination) == pytest.approx(expected, abs=1e-8)


def test_with_no_ties_the_curves_are_scikit_learns():
    rng = np.random.default_rng(0)
    says = np.round(rng.beta(4, 2, 1500), 9)
    right = rng.random(1500) < says**2
    run = measured(says, right, bins=15)
    for curve, strategy in (run.curve, "uniform"), (run.adaptive_curve, "quantile"):
        accuracy, confidence = calibration_curve(right, says, n_bins=15, strategy=strategy)
        assert [part.accuracy for part in curve] == pytest.approx(accuracy)
        assert [part.mean_confidence for part in curve] == pytest.approx(confidence)
    assert run.adaptive_ece == pytest.approx(np.abs(accuracy - confidence).mean())


def test_the_curve_of_equal_counts_never_splits_a_tie():
    says = np.repeat([0.1, 0.2, 0.3, 0.4, 0.9, 1.0], [3, 3, 4, 10, 78, 2])
    curve = measured(says, np.ones(100)).adaptive_curve
    expected = [(0.1, 0.3, 10), (0.4, 0.4, 10), (0.9, 0.9, 78), (1, 1, 2)]
    assert [(part.lower, part.upper, part.rows) for part in curve] == expected


def test_simpleqas_figures_are_given_on_a_benchmark_where_any_run_declined():
    declined, right = np.arange(200) >= 80, np.arange(200) < 60
    halves = {"half": Labels(np.arange(200, dtype=np.int32) // 100, ("first", "second"))}
    shy = answers_of(np.where(declined, np.nan, 0.9), right, name=RunName("shy", "qa"))
    others = (answers_of(np.ones(200), right, name=RunName("bold", b)) for b in ("qa", "quiz"))
    shy, bold, elsewhere = report_of([replace(shy, declined=declined, slices=halves), *others]).runs

    def figures(run):
        return run.declined, run.attempt_rate, run.accuracy_when_attempted, run.f_score

    assert figures(shy) == pytest.approx((120, 0.4, 0.75, 2 / (1 / 0.3 + 1 / 0.75)))
    assert figures(bold) == (0, 1, 0.3, 0.3)
    assert figures(elsewhere) == (None,) * 4
    assert figures(shy.slices[1]) == (100, 0, None, 0)
