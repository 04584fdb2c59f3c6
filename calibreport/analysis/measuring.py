"""Measure one run."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from calibreport.analysis.decisions.fitting import run_decisions
from calibreport.analysis.metrics import HEADLINE, METRICS, Metric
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
from calibreport.analysis.selection import graded_rows, scored_rows
from calibreport.answers import NO_VALUE, RIGHT, RunAnswers
from calibreport.stats import curves, proportions
from calibreport.stats.bins import lower_edges
from calibreport.stats.calibration import versus_random
from calibreport.stats.intervals import noise_in_square
from calibreport.stats.ranks import Entry
from calibreport.stats.resample import Resampled, deal_by_id
from calibreport.stats.sample import Flags, Floats, Integers, Sample, distinct, take

SELECTIVE_POINTS = 20


class Measured(NamedTuple):
    run: Run
    entries: Mapping[str, Entry]
    """By key, for each contested metric on which it has enough answers to be ranked."""


def contested(options: ReportOptions) -> list[str]:
    """The metrics on which runs are tested against each other."""
    keys = [
        *(metric.key for metric in HEADLINE if metric.direction),
        options.rank_by,
        *options.columns,
    ]
    return [key for key in dict.fromkeys(keys) if METRICS[key].draws]


def measure(answers: RunAnswers, options: ReportOptions) -> Run:
    return measure_to_rank(answers, options).run


def measure_to_rank(answers: RunAnswers, options: ReportOptions) -> Measured:
    found = measurements(answers, options.bins)
    figures = _figures(answers, found)
    if "scored" in found:
        figures |= _curves(found["scored"], figures["graded"], options)
        figures |= run_decisions(answers, found["scored"], figures["questions"], options.risk)
    run = Run(
        **answers.name._asdict(),
        **figures,
        slices=tuple(_slices(answers, options)),
        examples=answers.examples,
    )
    enough = {"graded": run.has_enough_graded, "scored": run.has_enough_scored}
    entries = {
        key: entry(found[metric.rows], metric)
        for key in contested(options)
        if enough[(metric := METRICS[key]).rows] and run.value(metric) is not None
    }
    return Measured(run, entries)


def measurements(answers: RunAnswers, bins: int = ReportOptions.bins) -> dict[str, Measurement]:
    """Of the "scored" rows and of the "graded" ones, where there are any."""

    def of(rows: Flags, confidence: Floats) -> Measurement:
        correct, keys = take(answers.grade, rows) == RIGHT, take(answers.question, rows)
        sample = Sample.of(take(confidence, rows), correct, keys)
        dealt = Resampled(sample, deal_by_id(keys)) if answers.has_ids else None
        return Measurement(sample, answers, bins, dealt)

    scored, graded, found = scored_rows(answers), graded_rows(answers), {}
    if scored.any():
        found["scored"] = found["graded"] = of(scored, answers.confidence)
    if not np.array_equal(scored, graded):
        found["graded"] = of(graded, np.zeros(len(graded)))
    return found


def entry(m: Measurement, metric: Metric) -> Entry:
    value, draws, questions = m.known(metric), m.draws(metric), m.sample.questions
    bias = 0.0
    if metric.floor:  # The floor is only the mean of what noise gives, so more is allowed.
        bias = max(noise_in_square(value, draws), 2 * m.once(metric.floor) ** 2)
    squares = metric.by_bins(m)
    # Fewer bins would also have less noise, which the bias already allows for.
    spared = bias * np.arange(len(squares))[::-1] / len(squares)
    hidden = np.maximum(squares[-1] - squares - spared, 0)
    loss, step = metric.as_loss * rounded(value), metric.leverage(m) / questions
    return Entry(loss, metric.as_loss * draws, questions, bias, step, hidden)


def _figures(
    answers: RunAnswers, found: Mapping[str, Measurement], *, is_slice: bool = False
) -> dict[str, Any]:
    """The fields of `Figures`."""
    measured: dict[str, Any] = {}
    for key, metric in METRICS.items():
        applies = metric.rows in found and (metric.sliced or not is_slice)
        value = found[metric.rows].value(metric) if applies else None
        measured[key] = value if value is None or metric.unit == "count" else rounded(value)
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


def _curves(m: Measurement, graded: int, options: ReportOptions) -> dict[str, Any]:
    sample, edges = m.sample, lower_edges(options.bins)
    starts = m.equal_width.starts
    index = np.searchsorted(edges, sample.levels[starts], side="right")
    equal_width = _curve(sample, starts, edges[index - 1], index / options.bins, options)
    starts = curves.equal_count_starts(sample, options.bins)
    lasts = np.append(starts[1:], len(sample.levels)) - 1
    equal_count = _curve(sample, starts, sample.levels[starts], sample.levels[lasts], options)
    reaching, _ = curves.at_or_above(sample, lower_edges(10))
    return {
        "histogram": tuple(((reaching - np.append(reaching[1:], 0)) / sample.rows).tolist()),
        "curve": tuple(equal_width),
        "adaptive_curve": tuple(equal_count),
        "thresholds": tuple(_thresholds(sample, graded, options.threshold)),
        "selective_curve": tuple(_selective_curve(sample, graded)),
    }


def _curve(
    sample: Sample, starts: Integers, lower: Floats, upper: Floats, options: ReportOptions
) -> Iterator[Bin]:
    bars = proportions.wald if options.error_bars == "wald" else proportions.wilson
    lows = lower.tolist()
    columns = lows, upper.tolist(), [*lows[1:], np.inf], *curves.totals(sample, starts)
    for low, high, following, rows, right, confidence in zip(*columns, strict=True):
        accuracy, size = right / rows, curves.effective_rows(sample, rows, low, following)
        figures = rounded(confidence / rows), rounded(accuracy)
        yield Bin(
            rounded(low), rounded(high), rows, *figures, rounded_interval(bars(accuracy, size))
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
    shares, accuracies = (
        map(rounded, (rows / graded).tolist()),
        map(rounded, (right / rows).tolist()),
    )
    return map(Threshold, thresholds.tolist(), rows.tolist(), shares, accuracies)


def _slices(answers: RunAnswers, options: ReportOptions) -> Iterator[Slice]:
    for field, labels in answers.slices.items():
        order = np.argsort(labels.codes, kind="stable")
        parts = np.split(order, np.flatnonzero(np.diff(labels.codes[order])) + 1)
        named = {labels.values[labels.codes[rows[0]]]: rows for rows in parts if len(rows)}
        for label in sorted(named, key=natural_key):
            own = answers.take(named[label])
            figures = _figures(own, measurements(own, options.bins), is_slice=True)
            part = Slice(field=field, label=label, **figures)
            # Absent questions belong to no slice that is known.
            if label != NO_VALUE or part.presumed_wrong < part.rows:
                yield part
