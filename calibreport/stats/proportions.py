"""95% intervals for a share of right answers, with the question as the unit."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibreport.stats.sample import Flags, Integers, Interval

Z95 = 1.959963984540054
_QUESTIONS_TO_ESTIMATE_SPREAD = 10


def normal_cut(level: float) -> float:
    """The value that a standard normal variable passes with this chance."""
    return -NormalDist().inv_cdf(level)


def wilson(share: float, size: float) -> Interval:
    """Wilson's score interval, which keeps its width at 0% and 100%.

    >>> [round(end, 3) for end in wilson(1.0, 20)]
    [0.839, 1.0]
    """
    pull = Z95**2 / size
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return min(max(centre - half, 0.0), share), max(min(centre + half, 1.0), share)


def wald(share: float, size: float) -> Interval:
    """share ± 1.96·sqrt(share·(1 − share) / size), kept within 0 and 1."""
    half = Z95 * math.sqrt(share * (1 - share) / size)
    return max(share - half, 0.0), min(share + half, 1.0)


def effective_size(values: NDArray[Any], question: Integers | None) -> float:
    """How many independent rows would give the mean of `values` as precisely as these do.

    Identical attempts count as one row a question, and independent ones count in full.
    """
    rows = len(values)
    if question is None:
        return rows
    attempts = np.bincount(question).astype(float)
    if np.count_nonzero(attempts) < _QUESTIONS_TO_ESTIMATE_SPREAD or values.min() == values.max():
        return rows**2 / float(attempts @ attempts)
    deviation = values - values.mean()
    by_question = np.bincount(question, deviation)
    within, between = float(deviation @ deviation), float(by_question @ by_question)
    return rows * within / max(between, within)


def accuracy_interval(correct: Flags, question: Integers | None) -> Interval:
    return wilson(float(correct.mean()), effective_size(correct, question))
