"""Measure one run."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from calibreport.analysis.metrics import METRICS
from calibreport.analysis.metrics.definition import Measurement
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
from calibreport.analysis.selection import graded_rows, keep, scored_rows
from calibreport.answers import NO_VALUE, RIGHT, RunAnswers
from calibreport.stats import curves, proportions
from calibreport.stats.calibration import versus_random
from calibreport.stats.sample import Flags, Floats, Sample, distinct, take

SELECTIVE_POINTS = 20


def measure(answers: RunAnswers, options: ReportOptions) -> Run:
    found = measurements(answers)
    figures = _figures(answers, found)
    graded, sample = figures["graded"], found["scored"].sample if "scored" in found else None
    return Run(
        **answers.name._asdict(),
        **figures,
        curve=tuple(_curve(sample, options.error_bars)) if sample else (),
        thresholds=tuple(_thresholds(sample, graded, options.threshold)) if sample else (),
        selective_curve=tuple(_selective_curve(sample, graded)) if sample else (),
        slices=tuple(_slices(answers)),
        examples=answers.examples,
    )


def measurements(answers: RunAnswers) -> dict[str, Measurement]:
    """Of the "scored" rows and of the "graded" ones, where there are any."""
    scored, graded, found = scored_rows(answers), graded_rows(answers), {}
    if scored.any():
        found["scored"] = found["graded"] = _measurement(answers, scored, answers.confidence)
    if not np.array_equal(scored, graded):
        found["graded"] = _measurement(answers, graded, np.zeros(len(graded)))
    return found


def _measurement(answers: RunAnswers, rows: Flags, confidence: Floats) -> Measurement:
    correct, keys = take(answers.grade, rows) == RIGHT, take(answers.question, rows)
    return Measurement(Sample.of(take(confidence, rows), correct, keys), answers)


def _figures(answers: RunAnswers, found: Mapping[str, Measurement]) -> dict[str, Any]:
    """The fields of `Figures`."""
    measured: dict[str, Any] = {}
    for key, metric in METRICS.items():
        value = found[metric.rows].value(metric) if metric.rows in found else None
        measured[key] = None if value is None else rounded(value)
        if metric.draws or metric.interval:
            measured[f"{key}_interval"] = (
                None if value is None else rounded_interval(found[metric.rows].interval(metric))
            )
    counts = {"graded": 0, "scored": 0} | {rows: m.sample.rows for rows, m in found.items()}
    questions = found["scored"].sample.questions if "scored" in found else 0
    is_whole = counts["scored"] == len(answers.grade)
    ranges = measured["calibration_error_interval"], measured["random_baseline_interval"]
    return counts | {
        "rows": len(answers.grade),
        "questions": questions if is_whole else len(distinct(answers.question)),
        "scored_questions": questions,
        "presumed_wrong": 0 if (wrong := answers.presumed_wrong) is None else int(wrong.sum()),
        "versus_random": versus_random(*ranges) if questions >= ENOUGH_QUESTIONS else None,
        "measured": measured,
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
            own = keep(answers, named[label])
            part = Slice(field=field, label=label, **_figures(own, measurements(own)))
            # Absent questions belong to no slice that is known.
            if label != NO_VALUE or part.presumed_wrong < part.rows:
                yield part
