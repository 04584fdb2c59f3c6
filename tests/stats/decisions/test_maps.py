import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from calibreport.stats.bins import equal_count_edges
from calibreport.stats.calibration import bins_of, calibration_error
from calibreport.stats.decisions import held_out, maps
from calibreport.stats.decisions.tally import Tally
from calibreport.stats.sample import Sample
from tests.simulated import MODELS, STATED, USUAL, Model

STEPPED = Model(STATED, USUAL, np.array([0.1, 0.1, 0.15, 0.2, 0.5, 0.5, 0.55, 0.9, 0.95]))


def fitted(confidence, correct, keys=None):
    sample = Sample.of(confidence, correct, keys)
    return held_out.recalibrate(sample, Tally.of_sample(sample).coarsened())


def regret(model, said):
    """What a map adds to the best possible Brier score."""
    return model.weights @ (said - model.chance) ** 2


@st.composite
def runs(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, shape = draw(st.sampled_from([30, 200, 20_000])), draw(st.sampled_from([0.02, 0.5, 5]))
    confidence = rng.beta(1, shape, rows).round(draw(st.sampled_from([0, 1, 2, 9])))
    chances = [0, 1, 0.5, confidence, 1 - confidence, confidence > 0.9, np.sin(20 * confidence) > 0]
    return confidence, rng.random(rows) < chances[draw(st.integers(0, 6))]


@given(runs())
def test_a_map_spans_every_confidence_never_falls_and_is_never_certain(run):
    stated, corrected, error, brier = fitted(*run)
    assert (stated[0], stated[-1]) == (0, 1)
    assert (np.diff(stated) > 0).all()
    assert (np.diff(corrected) >= 0).all()
    assert 0 < corrected[0] <= corrected[-1] < 1
    assert np.interp(run[0], stated, corrected).mean() == pytest.approx(run[1].mean(), abs=0.05)
    assert 0 <= error <= 1
    assert 0 <= brier < 0.35


@pytest.mark.parametrize("model", [STEPPED, MODELS["continuous, overconfident"]])
def test_a_large_run_gives_the_true_map_and_its_true_score(model):
    fit = fitted(*model.draw(np.random.default_rng(0), 200_000))
    assert regret(model, np.interp(model.levels, fit.stated, fit.corrected)) < 0.006**2
    assert fit.brier == pytest.approx(model.weights @ (model.chance * (1 - model.chance)), abs=2e-3)


def test_small_runs_give_better_maps_than_scikit_learn():
    rng, regrets = np.random.default_rng(0), []
    for model in [STEPPED, MODELS["overconfident"], MODELS["continuous, overconfident"]] * 25:
        confidence, correct = model.draw(rng, 200)
        fit = fitted(confidence, correct)
        isotonic = IsotonicRegression(out_of_bounds="clip").fit(confidence, correct)
        sigmoid = LogisticRegression(C=1e6).fit(confidence[:, None], correct)
        said = (
            np.interp(model.levels, fit.stated, fit.corrected),
            isotonic.predict(model.levels),
            sigmoid.predict_proba(model.levels[:, None])[:, 1],
        )
        regrets.append([regret(model, each) for each in said])
    ours, *theirs = np.mean(regrets, axis=0)
    assert ours < 0.9 * min(theirs)


@pytest.mark.parametrize("attempts", [1, 4])
def test_the_held_out_score_is_not_flattered_even_by_repeated_questions(attempts):
    rng, scores = np.random.default_rng(1), []
    for _ in range(300):
        confidence, correct = rng.choice(STATED, 40), rng.random(40) < 0.5
        rows = (np.tile(each, attempts) for each in (confidence, correct, np.arange(40)))
        scores.append(fitted(*rows).brier)
    # On a coin's tosses, nothing that is truly held out can beat a quarter.
    assert 0.253 < np.mean(scores) < 0.28


@given(runs())
def test_the_held_out_error_is_the_headline_figure(run):
    said, correct = run[0][:200], run[1][:200]
    sample, each = Sample.of(said, correct), np.ones(len(said), dtype=int)
    edges = equal_count_edges(len(said), len(said))
    error = held_out._calibration_error(said, each, correct * each, edges)
    assert error == pytest.approx(calibration_error(sample, bins_of(sample)), abs=1e-9)


@given(runs())
def test_more_steps_would_hardly_change_the_map(run):
    usual = fitted(*run)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(maps, "_NEWTON_STEPS", 30)
        settled = fitted(*run)
    gaps = np.interp(run[0], usual.stated, usual.corrected - settled.corrected)
    assert np.sqrt((gaps**2).mean()) < 0.003


def test_sorting_power_is_centred_on_auroc_and_covers_a_half_for_noise():
    rng = np.random.default_rng(2)
    confidence, correct = STEPPED.draw(rng, 500)
    interval = maps.sorting_power(Tally.of(confidence, correct), 500)
    assert np.mean(interval) == pytest.approx(roc_auc_score(correct, confidence))
    noise = (Tally.of(confidence, rng.permutation(correct)) for _ in range(600))
    intervals = (maps.sorting_power(tally, 500) for tally in noise)
    assert 0.92 < np.mean([low < 0.5 < high for low, high in intervals]) < 0.98
