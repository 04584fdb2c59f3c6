"""Measure one run."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from calibreport.analysis.options import ReportOptions
from calibreport.analysis.ordering import natural_key
from calibreport.analysis.results import (
    ENOUGH_QUESTIONS,
    Bin,
    Run,
    Slice,
    Threshold,
    rounded,
    rounded_interval,
)
from calibreport.analysis.selection import graded_rows, keep, scored_rows, take
from calibreport.answers import RIGHT, RunAnswers
from calibreport.read.runs.slices import NO_VALUE
from calibreport.stats import calibration, curves, intervals, proportions, scores
from calibreport.stats.bins import equal_count_edges
from calibreport.stats.hle import hle_figures
from calibreport.stats.resample import deal, resample
from calibreport.stats.sample import Sample, distinct, number_questions

SELECTIVE_POINTS = 20


def measure(answers: RunAnswers, options: ReportOptions) -> Run:
    hle = _hle(answers)
    figures, sample = _figures(answers)
    graded = figures["graded"]
    return Run(
        **answers.name._asdict(),
        **figures,
        **hle,
        curve=tuple(_curve(sample, options.error_bars)) if sample else (),
        thresholds=tuple(_thresholds(sample, graded, options.threshold)) if sample else (),
        selective_curve=tuple(_selective_curve(sample, graded)) if sample else (),
        slices=tuple(_slices(answers)),
        examples=answers.examples,
    )


def _figures(answers: RunAnswers) -> tuple[dict[str, Any], Sample | None]:
    """The fields of `Figures`, and the scored rows that most of them come from."""
    graded, scored = graded_rows(answers), scored_rows(answers)
    correct = answers.grade == RIGHT
    figures: dict[str, Any] = {
        "rows": len(graded),
        "graded": int(graded.sum()),
        "scored": int(scored.sum()),
        "questions": len(distinct(answers.question)),
        "presumed_wrong": 0
        if answers.presumed_wrong is None
        else int(answers.presumed_wrong.sum()),
    }
    repeats = figures["questions"] < figures["rows"]
    if figures["graded"]:
        question = number_questions(take(answers.question, graded)) if repeats else None
        figures["accuracy"] = float(correct.sum() / figures["graded"])
        figures["accuracy_interval"] = proportions.accuracy_interval(correct[graded], question)
    sample = None
    if figures["scored"]:
        keys = take(answers.question, scored) if repeats else None
        sample = Sample.of(take(answers.confidence, scored), take(correct, scored), keys)
        figures |= _calibration(sample)
    return {key: _tidy(value) for key, value in figures.items()}, sample


def _calibration(sample: Sample) -> dict[str, Any]:
    bins = calibration.bins_of(sample)
    draws = resample(sample, bins, *deal([sample], [sample.question]))
    accuracy, confidence = sample.accuracy, sample.mean_confidence
    plausible = proportions.accuracy_interval(sample.correct, sample.question)
    error = calibration.calibration_error(sample, bins)
    floor = calibration.noise_floor(sample, bins)
    error_interval = intervals.calibration_interval(error, draws, sample, plausible, floor)
    edges = equal_count_edges(sample.rows, sample.questions)
    baseline = calibration.random_baseline(accuracy, sample.rows, edges)
    random = calibration.random_range(baseline, sample.questions)
    verdict = calibration.versus_random(error_interval, random)
    brier, auroc = scores.brier(sample), scores.auroc(sample)
    return {
        "scored_questions": sample.questions,
        "scored_accuracy": accuracy,
        "mean_confidence": confidence,
        "mean_confidence_interval": intervals.mean_interval(confidence, draws.mean_confidence),
        "overconfidence": confidence - accuracy,
        "overconfidence_interval": intervals.overconfidence_interval(draws, sample, plausible),
        "calibration_error": error,
        "calibration_error_interval": error_interval,
        "random_baseline": baseline,
        "random_baseline_interval": random,
        "versus_random": verdict if sample.questions >= ENOUGH_QUESTIONS else None,
        "random_margin": error - baseline,
        "noise_floor": floor,
        "ece": curves.ece(curves.deciles(sample)),
        "brier": brier,
        "brier_interval": intervals.brier_interval(brier, draws, sample, plausible),
        "brier_skill": scores.brier_skill(brier, accuracy),
        "auroc": auroc,
        "auroc_interval": None if auroc is None else intervals.auroc_interval(auroc, draws, sample),
    }


def _tidy(value: object) -> object:
    if isinstance(value, tuple):
        return rounded_interval(value)
    return rounded(value) if isinstance(value, float) else value


def _hle(answers: RunAnswers) -> dict[str, Any]:
    graded = graded_rows(answers)
    if answers.presumed_wrong is not None:
        graded &= ~answers.presumed_wrong  # The script counts these in its accuracy only.
    recorded = answers.recorded_confidence
    confidence = take(answers.confidence if recorded is None else recorded, graded)
    figures = hle_figures(confidence, take(answers.grade, graded) == RIGHT)
    if figures is None:
        return {}
    return {
        "hle_calibration_error": rounded(figures[0]),
        "hle_random_baseline": rounded(figures[1]),
    }


def _curve(sample: Sample, error_bars: str) -> Iterator[Bin]:
    bars = proportions.wald if error_bars == "wald" else proportions.wilson
    edges = [*curves.LOWER_EDGES.tolist(), np.inf]
    totals = zip(*(total.tolist() for total in curves.deciles(sample)), strict=True)
    for index, (rows, right, confidence) in enumerate(totals):
        if rows:
            size = curves.effective_rows(sample, rows, edges[index], edges[index + 1])
            interval = rounded_interval(bars(right / rows, size))
            yield Bin(
                edges[index], rows, rounded(confidence / rows), rounded(right / rows), interval
            )


def _thresholds(sample: Sample, graded: int, thresholds: Sequence[float]) -> Iterator[Threshold]:
    answered, correct = curves.at_or_above(sample, thresholds)
    for threshold, rows, right in zip(thresholds, answered.tolist(), correct.tolist(), strict=True):
        if not rows:
            yield Threshold(threshold, 0, 0.0, None)
            continue
        interval = proportions.wilson(right / rows, curves.effective_rows(sample, rows, threshold))
        share, accuracy = rounded(rows / graded), rounded(right / rows)
        yield Threshold(threshold, rows, share, accuracy, rounded_interval(interval))


def _selective_curve(sample: Sample, graded: int) -> Iterator[Threshold]:
    thresholds = curves.spaced_thresholds(sample, SELECTIVE_POINTS)
    rows, right = curves.at_or_above(sample, thresholds)
    shares, accuracies = map(rounded, rows / graded), map(rounded, right / rows)
    return map(Threshold, thresholds.tolist(), rows.tolist(), shares, accuracies)


def _slices(answers: RunAnswers) -> Iterator[Slice]:
    for field, labels in answers.slices.items():
        order = np.argsort(labels.codes, kind="stable")
        parts = np.split(order, np.flatnonzero(np.diff(labels.codes[order])) + 1)
        named = {labels.values[labels.codes[rows[0]]]: rows for rows in parts if len(rows)}
        for label in sorted(named, key=natural_key):
            part = Slice(field=field, label=label, **_figures(keep(answers, named[label]))[0])
            # Absent questions belong to no slice that is known.
            if label != NO_VALUE or part.presumed_wrong < part.rows:
                yield part
