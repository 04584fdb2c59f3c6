import re

import numpy as np
import pytest

from calibreport.answers import RunName
from tests.analysis.decisions.worst_cases import WORST_CASES, broken_promises
from tests.simulated import MODELS, STATED, USUAL, Model, answers_of, measured, report_of

SHARP = Model(STATED, USUAL, np.array([0.2, 0.3, 0.4, 0.5, 0.7, 0.9, 0.99, 0.99, 0.995]))


def texts(report, kind):
    found = [finding for benchmark in report.benchmarks for finding in benchmark.findings]
    return [finding.text for finding in found if finding.kind == kind]


@pytest.mark.parametrize("case", WORST_CASES)
def test_the_guarantee_breaks_at_most_5_percent_of_the_time_at_its_worst(case):
    rate = broken_promises(WORST_CASES[case], 300, 2000, np.random.default_rng(0))
    assert 0.01 < rate <= 0.05


@pytest.mark.parametrize("places", [2, 9])
def test_share_and_error_are_those_of_the_graded_rows_that_reach_the_threshold(places):
    rng = np.random.default_rng(0)
    confidence = rng.random(5000).round(places)
    correct = rng.random(5000) < np.minimum(1.4 * confidence, 0.995)
    confidence[:1000], correct[:1000] = np.nan, False
    guarantees = measured(confidence, correct).guarantees
    assert [each.risk for each in guarantees] == [0.02, 0.05, 0.1]
    for each in guarantees:
        through = confidence >= each.threshold
        assert each.share == pytest.approx(through.mean())
        assert each.error == pytest.approx(1 - correct[through].mean())
        assert each.risk / 3 < each.error < each.risk


def test_repeating_every_answer_proves_nothing_more():
    confidence, correct = SHARP.draw(np.random.default_rng(1), 300)
    once = measured(confidence, correct)
    often = measured(*(np.tile(each, 20) for each in (confidence, correct, np.arange(300))))
    assert once.guarantees[1].threshold in (0.85, 0.9)
    assert often.guarantees == once.guarantees
    assert often.map.corrected == pytest.approx(once.map.corrected, abs=2e-6)


def test_an_attempt_that_was_declined_counts_against_the_share():
    confidence, correct = np.tile([0.9, np.nan, np.nan, 0.9], 300), np.tile([1, 0, 0, 1], 300)
    # Each question with three attempts is answered in one, and each of the others always.
    question = np.repeat(np.arange(600), np.tile([3, 1], 300))
    found = measured(confidence, correct, question).guarantees[1]
    assert (found.threshold, found.share, found.error) == (0.9, pytest.approx(2 / 3), 0)


@pytest.mark.parametrize("attempts", [1, 3])
@pytest.mark.parametrize("model", [SHARP, MODELS["continuous, calibrated"]])
def test_the_order_of_the_rows_changes_nothing(model, attempts):
    rng = np.random.default_rng(2)
    rows = (*model.draw(rng, 3000), np.arange(3000) // attempts)
    order = rng.permutation(3000)
    first, second = measured(*rows), measured(*(column[order] for column in rows))
    for key in "guarantees", "map", "recalibrated_error", "recalibrated_brier":
        assert getattr(first, key) == getattr(second, key)


def test_it_says_how_many_questions_are_needed_only_where_more_would_help():
    def at_5_percent(rows, wrong):
        return measured(np.full(rows, 0.9), np.arange(rows) >= wrong, risk="5%").guarantees[0]

    assert at_5_percent(40, 0).questions_needed == 59
    assert at_5_percent(100, 20).questions_needed is None
    needed = at_5_percent(100, 3).questions_needed
    assert at_5_percent(needed, int(0.03 * needed)).threshold == 0.9
    assert at_5_percent(needed // 2, int(0.03 * needed / 2)).threshold is None


def test_a_map_is_put_in_words_and_a_small_run_gets_none():
    rng = np.random.default_rng(3)
    report = report_of([MODELS["overconfident"].run(rng, 50_000), SHARP.run(rng, 29, "few")])
    (text,) = texts(report, "recalibration")
    assert re.search("when it says 85%, read 6[456]%.* from 20 to [12]", text)
    assert [run.map is None for run in report.runs] == [False, True]


@pytest.mark.parametrize(
    ("chance", "weights", "expected"),
    [
        (np.full(9, 0.6), USUAL, (True, False)),
        (np.full(9, 0.6), np.eye(9)[8], (True, False)),
        (1.2 - STATED, USUAL, (True, True)),
        (STATED - 0.2, USUAL, (False, False)),
        (np.ones(9), USUAL, (False, False)),
        (0.6 * (STATED > 0.3), np.array([4, 0, 0, 0, 0, 0, 0, 0, 96]) / 100, (False, False)),
    ],
    ids=["noise", "constant", "backwards", "informative", "faultless", "a few telling doubts"],
)
def test_it_says_when_no_map_can_help(chance, weights, expected):
    report = report_of([Model(STATED, weights, chance).run(np.random.default_rng(4), 3000)])
    found = report.runs[0].map
    assert (found.tells_nothing, found.backwards) == expected
    assert bool(texts(report, "no_map_helps")) == found.tells_nothing


def test_the_finding_names_the_run_that_answers_most():
    rng = np.random.default_rng(5)
    report = report_of(
        [MODELS["calibrated"].run(rng, 4000, "plain"), SHARP.run(rng, 4000, "sharp")]
    )
    (text,) = texts(report, "most_answered")
    assert text.startswith("sharp can answer the most with errors under 5%: at least 54%")


def test_the_luckiest_of_many_unsafe_runs_is_not_recommended():
    rng = np.random.default_rng(6)
    runs = [
        answers_of(np.ones(300), rng.random(300) > 0.0501, name=RunName(f"m{number}", "b"))
        for number in range(100)
    ]
    report = report_of(runs, risk="5%")
    assert any(run.guarantees[0].threshold for run in report.runs)
    assert report.decisions.leaders == ()
