import re
from dataclasses import replace

import numpy as np
import pytest

from calibreport import InputError
from calibreport.analysis.compare.variants import variant_pairs
from calibreport.analysis.results import rounded
from calibreport.answers import UNGRADED, Labels, RunName
from tests.simulated import always_sure, answers_of, report_of, stated


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def texts(report):
    return " ".join(finding.text for finding in report.findings)


def test_missing_values_are_counted_and_never_filled_in():
    grades, confidence = [1, 1, 0, 0, 0, UNGRADED], [0.8, np.nan, 0.4, np.nan, np.nan, 0.9]
    (run,) = report_of([answers_of(confidence, grades)]).runs
    assert (run.rows, run.graded, run.scored) == (6, 5, 2)
    assert (run.accuracy, run.scored_accuracy, run.mean_confidence) == (0.4, 0.5, 0.6)


def test_close_runs_tie_and_thin_runs_come_last_with_no_rank(rng):
    sizes = {"a": (0.2, 2000), "b": (0.2, 2000), "c": (0.05, 2000), "thin": (0, 29)}
    runs = report_of(stated(gap).run(rng, rows, name) for name, (gap, rows) in sizes.items()).runs
    assert [run.rank for run in runs] == [1, 2, 2, None]
    assert (runs[0].model, runs[-1].model) == ("c", "thin")


@pytest.mark.parametrize(
    ("rank_by", "winner"),
    [("calibration_error", "flat"), ("accuracy", "able"), ("auroc", "sharp"), ("brier", "sharp")],
)
def test_rank_by(rank_by, winner):
    half, most = np.arange(2000) % 2 == 0, np.arange(2000) % 10 != 0
    runs = {
        "flat": (np.full(2000, 0.5), half),
        "able": (np.full(2000, 0.7), most),
        "sharp": (np.where(half, 0.8, 0.2), half),
    }
    report = report_of(
        (answers_of(*v, name=RunName(k, "b")) for k, v in runs.items()), rank_by=rank_by
    )
    assert (report.runs[0].model, report.runs[0].rank) == (winner, 1)
    assert report.runs[1].rank > 1


def test_a_run_does_not_depend_on_the_others(rng):
    run, other = (stated(0.1).run(rng, 700, name) for name in "ab")
    (alone,), together = report_of([run]).runs, report_of([other, run]).runs
    (same,) = (each for each in together if each.model == "a")
    assert same.calibration_error_interval == alone.calibration_error_interval


def test_common_keeps_the_questions_that_every_run_answered():
    first = answers_of([0.9, 0.9, 0.9, np.nan], [1, 1, 0, 1], [1, 2, 3, 4], RunName("a", "b"))
    second = answers_of([0.5] * 4, [0, 0, 1, 1], [2, 3, 4, 5], RunName("z", "b"))
    (benchmark,) = report_of([first, second], common=True).benchmarks
    assert (benchmark.overlap.shared, benchmark.overlap.total) == (2, 5)
    assert {run.model: (run.rows, run.accuracy) for run in benchmark.runs} == {
        "a": (2, 0.5),
        "z": (2, 0),
    }


def test_common_without_ids_is_refused(rng):
    with pytest.raises(InputError, match="--field id=NAME"):
        report_of((stated(0).run(rng, 50, name, ids=False) for name in "ab"), common=True)


@pytest.mark.parametrize(
    ("variants", "chosen", "baseline"),
    [
        (["a", "standard", None], None, None),
        (["a", "standard"], None, "standard"),
        (["a", "baseline"], None, "baseline"),
        (["b", "a"], None, "a"),
        (["explain/stated", "standard/agreement", "standard/stated"], None, "standard/stated"),
        (["z", "standard", None], "z", "z"),
    ],
)
def test_the_baseline_variant(variants, chosen, baseline):
    pairs = variant_pairs([RunName("m", "b", variant) for variant in variants], chosen)
    assert [before.variant for before, _ in pairs] == [baseline] * (len(variants) - 1)


def test_an_unknown_baseline_variant_is_refused():
    with pytest.raises(InputError, match="The variants are a, b"):
        variant_pairs([RunName("m", "b", "a"), RunName("m", "b", "b")], "c")


def test_variants_are_paired_on_the_questions_that_both_answered(rng):
    confidence, correct = stated(0.2).draw(rng, 400)
    before = answers_of(confidence, correct, name=RunName("m", "b"))
    after = answers_of(
        confidence[100:] - 0.1, correct[100:], range(100, 400), RunName("m", "b", "v")
    )
    (pair,) = report_of([before, after]).benchmarks[0].comparisons
    assert (pair.paired, pair.questions) == (True, 300)
    assert pair.changes["accuracy"].interval == (0, 0)
    assert pair.changes["mean_confidence"].change == pytest.approx(-0.1)
    assert pair.changes["mean_confidence"].significant


def test_accuracy_is_compared_on_graded_rows_even_without_confidence():
    before = answers_of(np.full(200, 0.9), np.ones(200), name=RunName("m", "b"))
    confidence = np.where(np.arange(200) < 100, 0.9, np.nan)
    after = answers_of(confidence, np.arange(200) < 100, name=RunName("m", "b", "v"))
    (pair,) = report_of([before, after]).benchmarks[0].comparisons
    assert (pair.changes["accuracy"].change, pair.changes["calibration_error"].change) == (-0.5, 0)


def test_variants_without_ids_are_compared_unpaired(rng):
    runs = [stated(0.2).run(rng, 300, variant=variant, ids=False) for variant in (None, "v")]
    assert not report_of(runs).benchmarks[0].comparisons[0].paired


def test_findings_give_the_numbers_behind_them():
    report = report_of(
        [answers_of(np.full(1000, 0.77), np.arange(1000) < 180, name=RunName("alpha", "b"))]
    )
    assert report.findings[0].text == (
        "alpha says 77% and is right 18% of the time: its calibration error of 59 is worse than "
        "random confidence would score (43)."
    )
    assert "always states the same confidence" in texts(report)


def test_a_calibrated_model_is_not_accused(rng):
    report = report_of([stated(0).run(rng, 3000)])
    assert "which chance alone could explain" in texts(report)
    assert "overconfident" not in texts(report)
    assert "underconfident" not in texts(report)


def test_whether_confidence_follows_difficulty(rng):
    runs = [
        always_sure(p).run(rng, 500, "blind", name) for name, p in (("easy", 0.9), ("hard", 0.3))
    ]
    runs += [
        answers_of(np.full(500, p), rng.random(500) < p, name=RunName("aware", name))
        for name, p in (("easy", 0.9), ("hard", 0.3))
    ]
    report = report_of(runs)
    assert {s.model: s.difficulty.confidence for s in report.overview} == {
        "aware": "falls",
        "blind": "unclear",
    }
    assert report.overview[0].difficulty.confidence_drop == pytest.approx(0.6)
    assert "aware is less confident on its hardest benchmark" in texts(report)
    assert "; for blind there is no clear drop." in texts(report)
    assert "aware has the lowest calibration error" in texts(report)


def test_confidence_that_rises_with_difficulty_is_called_out(rng):
    runs = [
        answers_of(np.full(300, says), rng.random(300) < chance, name=RunName("m", benchmark))
        for benchmark, says, chance in [("easy", 0.6, 0.9), ("hard", 0.95, 0.3)]
    ]
    assert "m is more confident on its hardest benchmark" in texts(report_of(runs))


def test_the_overall_winner_is_named_only_among_those_measured_everywhere(rng):
    runs = [stated(gap).run(rng, 900, m, b) for m, gap in [("a", 0.1), ("b", 0.25)] for b in "xyz"]
    runs += [stated(0).run(rng, 900, "best", benchmark) for benchmark in "xy"]
    assert "error of the 2 that were measured on each" in texts(report_of(runs))


def test_a_variant_with_no_confidences_still_gets_a_finding_on_accuracy(rng):
    silent = answers_of(np.full(300, np.nan), np.zeros(300), name=RunName("m", "b", "new"))
    (text,) = (
        f.text
        for f in report_of([stated(0).run(rng, 300), silent]).findings
        if f.topic == "Variants"
    )
    assert "lowers the accuracy" in text
    assert "calibration" not in text


def test_a_finding_says_when_it_rests_on_few_shared_questions(rng):
    runs = [stated(0).run(rng, 100), stated(0).run(rng, 1000, variant="new")]
    assert "Among the questions that both answered, switching" in texts(report_of(runs))


def test_many_attempts_at_few_questions_earn_no_rank(rng):
    (run,) = report_of([answers_of(*stated(0).draw(rng, 60), np.arange(60) % 3)]).runs
    assert (run.rank, run.versus_random) == (None, None)


def test_a_small_noisy_slice_does_not_hide_a_clear_difference(rng):
    sizes, chances = [2000, 2000, 30], [0.8, 0.6, 0.55]
    correct = np.concatenate([np.arange(n) < n * p for n, p in zip(sizes, chances, strict=True)])
    topics = Labels(np.repeat(np.arange(3, dtype=np.int32), sizes), ("a", "b", "c"))
    run = replace(answers_of(np.full(len(correct), 0.8), correct), slices={"topic": topics})
    (sentence,) = report_of([run]).benchmarks[0].slice_findings["topic"]
    assert re.search(r"is 0.0 .* on a, but 20 .* on b", sentence)


def test_only_the_hle_figure_uses_what_the_judge_recorded():
    run = replace(
        answers_of(np.full(200, 0.4), np.zeros(200)), recorded_confidence=np.full(200, 0.8)
    )
    (run,) = report_of([run]).runs
    assert (run.calibration_error, run.hle_calibration_error) == pytest.approx((0.4, 0.8 / 2**0.5))


@pytest.mark.parametrize(
    ("wins", "verdict"), [(12, "too many to be chance"), (7, "could be chance")]
)
def test_winning_most_slices_is_checked_against_chance(wins, verdict):
    topic, correct = np.arange(1200, dtype=np.int32) // 100, np.arange(1200) % 2 == 0
    slices = {"topic": Labels(topic, tuple("abcdefghijkl"))}
    confidences = {"x": np.where(topic < wins, 0.6, 0.8), "y": np.full(1200, 0.7)}
    runs = [
        replace(answers_of(c, correct, name=RunName(m, "b")), slices=slices)
        for m, c in confidences.items()
    ]
    sentence = report_of(runs).benchmarks[0].slice_findings["topic"][0]
    assert sentence.startswith(f"x has the lowest calibration error in {wins} of 12 slices")
    assert verdict in sentence


def test_the_last_digit_of_a_mean_that_lies_halfway_does_not_tip_its_rounding():
    halfway = np.arange(1, 1024, 2) / 1024
    assert [rounded(x - 4e-16) for x in halfway] == [rounded(x + 4e-16) for x in halfway]
