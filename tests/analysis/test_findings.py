"""Sentences that claim more than chance, held to simulated models with nothing to find."""

from dataclasses import replace

import numpy as np
import pytest

from calibreport.analysis.findings.slices import slice_findings
from calibreport.answers import Labels, RunName
from tests.simulated import STATED, USUAL, Model, answers_of, report_of, stated

SIZES = (30, 40, 60, 200)
UNSURE = Model(np.array([0.4, 0.6]), np.array([0.5, 0.5]), np.array([0.4, 0.6]))
SURE = Model(np.array([0.9, 0.99]), np.array([0.5, 0.5]), np.array([0.9, 0.99]))
BLIND = Model(STATED, USUAL, np.full(len(STATED), 0.5))
RANDOM = Model(np.linspace(0.005, 0.995, 100), np.full(100, 0.01), np.full(100, 0.2))


def sliced(model, rng, rows, name, slices):
    topic = Labels(np.arange(rows * slices, dtype=np.int32) // rows, tuple(map(str, range(slices))))
    return replace(model.run(rng, rows * slices, name), slices={"topic": topic})


def share_of_reports_that_say(words, make_runs, trials=20):
    rng, said = np.random.default_rng(0), np.zeros(len(words))
    for _ in range(trials):
        report = report_of(make_runs(rng))
        findings = [*report.findings, *(f for each in report.benchmarks for f in each.findings)]
        text = " ".join(finding.text for finding in findings)
        said += [word in text for word in words]
    return said / trials


@pytest.mark.parametrize(
    ("model", "claims"),
    [
        (stated(0), ["overconfident", "underconfident", "clearly ahead", "informative", "better"]),
        (BLIND, ["able to tell", "best at", "clearly ahead", "falls as"]),
        (RANDOM, ["worse than random"]),
    ],
)
def test_the_most_extreme_of_many_equal_runs_is_no_finding(model, claims):
    def runs(rng):
        return [model.run(rng, SIZES[n % 4], f"m{n}") for n in range(24)]

    assert max(share_of_reports_that_say(claims, runs)) <= 0.05


def test_confidence_that_ignores_difficulty_is_not_said_to_follow_it():
    easy = BLIND._replace(chance=np.full(len(STATED), 0.98))
    hard = BLIND._replace(chance=np.full(len(STATED), 0.05))

    def runs(rng):
        return [
            model.run(rng, rows, f"m{n}", name)
            for n in range(12)
            for model, rows, name in ((easy, 40, "easy"), (hard, SIZES[n % 4], "hard"))
        ]

    shares = share_of_reports_that_say(["wrong way", "points where", "not clearly less"], runs)
    assert shares[:2].sum() <= 0.05 < shares[2]


@pytest.mark.parametrize(
    "entrants",
    [
        [(stated(0), 200), (stated(0), 50)],
        [(stated(0.1), 400), (stated(0.1), 40)],
        [(SURE, 60), (UNSURE, 60)],
    ],
)
def test_equally_calibrated_runs_rarely_win_too_many_slices(entrants):
    rng, claims = np.random.default_rng(1), 0
    for _ in range(20):
        runs = [sliced(model, rng, rows, f"m{n}", 14) for n, (model, rows) in enumerate(entrants)]
        sentences = report_of(runs).benchmarks[0].slice_findings["topic"]
        claims += "too many" in sentences[0] or ", but" in sentences[-1]
    assert claims <= 1


def test_a_smaller_run_that_is_really_worse_still_loses_the_slices():
    rng = np.random.default_rng(2)
    runs = report_of([sliced(stated(0), rng, 200, "a", 12), sliced(stated(0.3), rng, 80, "b", 12)])
    assert slice_findings(runs.runs, "topic")[0] == (
        "a has the lowest calibration error in 12 of 12 slices, too many to be chance."
    )


@pytest.mark.parametrize("benchmarks", ["x", "xy"])
def test_a_winner_that_skipped_the_hard_questions_carries_a_warning(benchmarks):
    ids = np.arange(1000)
    correct = np.where(ids < 500, ids % 10 > 0, ids % 10 > 6)
    runs = [
        answers_of(np.full(rows, says), correct[:rows], name=RunName(model, benchmark))
        for benchmark in benchmarks
        for model, says, rows in (("choosy", 0.85, 500), ("thorough", 0.9, 1000))
    ]
    finding = next(each for each in report_of(runs).findings if "has the lowest" in each.text)
    assert "choosy has the lowest" in finding.text
    assert finding.caveat.endswith("thorough has the lowest calibration error.")
    assert finding.text.endswith(finding.caveat)
    assert not any(each.caveat for each in report_of(runs, common=True).findings)
