"""Saved fits on fresh results, and one benchmark's fits on another."""

import numpy as np
import pytest

from calibreport.analysis.decisions.checking import check_saved
from calibreport.analysis.decisions.fitting import run_decisions
from calibreport.analysis.decisions.saved import SavedGuarantee, SavedRun
from calibreport.analysis.measuring import measurements
from tests.simulated import MODELS, STATED, USUAL, Model, gathered, report_of

SHARP = Model(STATED, USUAL, np.array([0.2, 0.3, 0.4, 0.5, 0.7, 0.9, 0.99, 0.99, 0.995]))
FLAT = SHARP._replace(chance=np.full(9, USUAL @ SHARP.chance))


def saved(model, rng, rows):
    run = model.run(rng, rows)
    found = run_decisions(run, measurements(run)["scored"], rows, [0.05, 0.1])
    return SavedRun(
        **run.name._asdict(),
        questions=rows,
        stated=found["map"].stated,
        corrected=found["map"].corrected,
        guarantees=tuple(
            SavedGuarantee(g.risk, g.threshold, g.share, g.error) for g in found["guarantees"]
        ),
    )


def alarms(before, after, fitted_on, fresh, trials=150):
    rng = np.random.default_rng(0)
    checks = (
        check_saved([saved(before, rng, fitted_on)], gathered([after.run(rng, fresh)]))
        for _ in range(trials)
    )
    return np.mean([bool(check.failures) for check in checks])


@pytest.mark.parametrize("model", [SHARP, FLAT, MODELS["continuous, overconfident"]])
@pytest.mark.parametrize("sizes", [(40, 5000), (300, 300), (5000, 60)])
def test_a_model_that_has_not_changed_seldom_fails(model, sizes):
    assert alarms(model, model, *sizes) <= 0.05


def test_thresholds_exactly_at_their_risks_seldom_fail():
    rng, edge = np.random.default_rng(1), SHARP._replace(chance=np.full(9, 0.95))
    promise = (SavedGuarantee(0.05, 0.5, 1, 0),)
    runs = [
        SavedRun(model=name, benchmark="b", stated=(1,), corrected=(0.95,), guarantees=promise)
        for name in "abcd"
    ]
    fresh = (gathered(edge.run(rng, 800, name) for name in "abcd") for _ in range(800))
    failed = [bool(check_saved(runs, each, only="thresholds").failures) for each in fresh]
    assert 0.02 < np.mean(failed) <= 0.05


@pytest.mark.parametrize(
    "after", [FLAT, SHARP._replace(chance=SHARP.chance - 0.1)], ids=["same accuracy", "worse"]
)
def test_a_model_that_has_changed_is_caught(after):
    assert alarms(SHARP, after, 1000, 500, trials=40) > 0.8


def test_a_map_that_is_right_only_on_average_is_caught():
    rng = np.random.default_rng(2)
    (trial,) = check_saved(
        [saved(SHARP, rng, 2000)], gathered([FLAT.run(rng, 2000)]), only="map"
    ).trials
    assert trial.outcome == "broken"
    assert "where it says about" in trial.text


@pytest.mark.parametrize("at_once", [2, 64])
def test_transfer_says_where_a_threshold_and_a_map_fail(at_once, monkeypatch):
    monkeypatch.setattr("calibreport.analysis.decisions.transfer._AT_ONCE", at_once)
    rng, hard = np.random.default_rng(3), SHARP._replace(chance=SHARP.chance / 2)
    models = {"easy": SHARP, "alike": SHARP, "hard": hard}
    runs = {name: model.run(rng, 2000, benchmark=name) for name, model in models.items()}
    report = report_of([*runs.values(), hard.run(rng, 2000, "another model", "easy")])
    breaches = report.decisions.breaches
    assert {(b.model, b.kind, b.benchmark, b.failures) for b in breaches} == {
        *(("m", kind, source, 1) for kind in ("threshold", "map") for source in ("easy", "alike")),
        ("m", "map", "hard", 2),
    }
    worst = breaches[0]
    through = runs["hard"].confidence >= worst.threshold
    assert (worst.fails_on, worst.tried) == ("hard", 2)
    assert worst.found == pytest.approx(1 - runs["hard"].grade[through].mean())
    assert any("but on hard they are" in f.text for f in report.findings)


def test_transfer_finds_nothing_among_many_benchmarks_that_are_alike():
    rng = np.random.default_rng(4)
    runs = [SHARP.run(rng, rows, benchmark=f"b{n}") for n, rows in enumerate([40, 300, 4000] * 15)]
    assert report_of(runs).decisions.breaches == ()
