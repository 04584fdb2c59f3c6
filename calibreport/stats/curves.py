"""Accuracy by confidence: in ten equal-width bins, and above a threshold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibreport.stats.proportions import effective_size
from calibreport.stats.sample import Floats, Integers, Sample, distinct

# Dividing gives the very floats that "0.3" and "0.7" are read as; multiplying by 0.1 does not.
LOWER_EDGES = np.arange(10) / 10


class Deciles(NamedTuple):
    """Totals in each of ten bins, closed on the left, with 1.0 in the last."""

    rows: Integers
    right: Integers
    confidence: Floats


def deciles(sample: Sample) -> Deciles:
    starts = np.searchsorted(sample.levels, LOWER_EDGES)
    filled = np.diff(starts, append=len(sample.levels)) > 0
    totals = Deciles(np.zeros(10, dtype=int), np.zeros(10, dtype=int), np.zeros(10))
    per_level = sample.count, sample.right, sample.levels * sample.count
    for total, values in zip(totals, per_level, strict=True):
        total[filled] = np.add.reduceat(values, starts[filled])
    return totals


def ece(totals: Deciles) -> float:
    """Σ (n_b / n) · |mean confidence_b − accuracy_b|, as in Guo et al. (2017).

    >>> round(ece(deciles(Sample.of(np.array([0.3, 1.0]), np.array([False, True])))), 6)
    0.15
    """
    return float(np.abs(totals.confidence - totals.right).sum() / totals.rows.sum())


def effective_rows(sample: Sample, rows: int, low: float, high: float = np.inf) -> float:
    """What the `rows` answers with low ≤ confidence < high are worth, given repeated attempts."""
    if sample.question is None:
        return rows
    first, last = np.searchsorted(sample.levels, [low, high])
    inside = (sample.level >= first) & (sample.level < last)
    return effective_size(sample.correct[inside], sample.question[inside])


def at_or_above(sample: Sample, thresholds: Sequence[float] | Floats) -> tuple[Integers, Integers]:
    """The answers, and the right answers, whose confidence reaches each threshold."""
    reaching = len(sample.levels) - np.searchsorted(sample.levels, thresholds)

    def from_the_top(per_level: Integers) -> Integers:
        return np.where(reaching > 0, np.cumsum(per_level[::-1])[reaching - 1], 0)

    return from_the_top(sample.count), from_the_top(sample.right)


def spaced_thresholds(sample: Sample, most: int) -> Floats:
    """Up to `most` stated confidences, spaced by the share of answers that reach them."""
    if len(sample.levels) <= most:
        return sample.levels
    marks = np.arange(most) * sample.rows / most
    reached = np.searchsorted(np.cumsum(sample.count), marks, side="right")
    thresholds: Floats = sample.levels[distinct(reached)]
    return thresholds
