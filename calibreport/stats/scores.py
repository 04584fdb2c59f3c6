"""How well confidence puts right answers above wrong ones."""

import numpy as np

from calibreport.stats.intervals import FEW_ANSWERS
from calibreport.stats.proportions import wilson
from calibreport.stats.resample import TINY, Resampled
from calibreport.stats.sample import Floats, Integers, Interval, Sample


def auroc(sample: Sample) -> float | None:
    """The chance that a right answer is more confident than a wrong one; None without both.

    >>> auroc(Sample.of(np.array([0.9, 0.9, 0.2]), np.array([True, False, False])))
    0.75
    """
    if not 0 < sample.accuracy < 1:
        return None
    return float(_share_below(sample.wrong) @ sample.right / sample.right.sum())


def drawn_auroc(drawn: Resampled) -> Floats:
    """To first order, AUROC moves with the mean placement of each outcome: the share of the
    other kind that an answer is properly ordered against (DeLong et al., 1988)."""
    sample, area = drawn.sample, auroc(drawn.sample) or 0.0
    right = drawn.mean(lambda _, correct: correct * (_share_below(sample.wrong) - area))
    wrong = drawn.mean(lambda _, correct: (1 - correct) * (1 - _share_below(sample.right) - area))
    return (
        area
        + right / np.maximum(drawn.accuracy, TINY)
        + wrong / np.maximum(1 - drawn.accuracy, TINY)
    )


def auroc_interval(estimate: float, draws: Floats, sample: Sample) -> Interval:
    """Wilson's interval at the size that has the draws' variance, so it stays within 0 and 1."""
    if len(sample.levels) == 1:
        return estimate, estimate
    rarer, variance = sample.rarer_outcomes, float(draws.var())
    if not 0 < estimate < 1 or variance == 0:
        return wilson(estimate, rarer)
    size = estimate * (1 - estimate) / variance
    # A few answers of the rarer kind understate their own spread. Pure noise has size 3·rarer.
    return wilson(estimate, min(size, 3 * rarer) if rarer < FEW_ANSWERS else size)


def _share_below(per_level: Integers) -> Floats:
    """The share of these answers that lie below each level, with ties counting half."""
    below = np.cumsum(per_level, dtype=float)
    below -= per_level / 2
    below /= max(int(per_level.sum()), 1)
    return below
