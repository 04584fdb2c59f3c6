"""Accuracy by confidence: in bins, and above a threshold."""

from collections.abc import Sequence

import numpy as np

from calibreport.stats.proportions import effective_size
from calibreport.stats.sample import Floats, Integers, Sample, distinct


def totals(sample: Sample, starts: Integers) -> tuple[list[int], list[int], list[float]]:
    """The answers, right answers and confidence in bins that begin at these levels."""
    per_level = sample.count, sample.right, sample.levels * sample.count
    rows, right, confidence = (np.add.reduceat(each, starts).tolist() for each in per_level)
    return rows, right, confidence


def equal_count_starts(sample: Sample, bins: int) -> Integers:
    """The first level of each of up to `bins` bins, as equal as they can be with no tie split."""
    middles = sample.count.cumsum() - sample.count / 2
    starts = distinct(middles.searchsorted(np.arange(bins) * sample.rows / bins))
    return starts[starts < len(middles)]


def effective_rows(sample: Sample, rows: int, low: float, high: float = np.inf) -> float:
    """What the `rows` answers with low ≤ confidence < high are worth, given repeated attempts."""
    if sample.question is None:
        return rows
    first, last = sample.levels.searchsorted([low, high])
    inside = (sample.level >= first) & (sample.level < last)
    return effective_size(sample.correct[inside], sample.question[inside])


def at_or_above(sample: Sample, thresholds: Sequence[float] | Floats) -> tuple[Integers, Integers]:
    """The answers, and the right answers, whose confidence reaches each threshold."""
    reaching = len(sample.levels) - sample.levels.searchsorted(thresholds)

    def from_the_top(per_level: Integers) -> Integers:
        return np.where(reaching > 0, np.cumsum(per_level[::-1])[reaching - 1], 0)

    return from_the_top(sample.count), from_the_top(sample.right)


def spaced_thresholds(sample: Sample, most: int) -> Floats:
    """Up to `most` stated confidences, spaced by the share of answers that reach them."""
    if len(sample.levels) <= most:
        return sample.levels
    marks = np.arange(most) * sample.rows / most
    reached = np.searchsorted(sample.count.cumsum(), marks, side="right")
    thresholds: Floats = sample.levels[distinct(reached)]
    return thresholds
