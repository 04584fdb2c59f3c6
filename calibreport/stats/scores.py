"""How well confidence puts right answers above wrong ones."""

import numpy as np

from calibreport.stats.intervals import FEW_ANSWERS
from calibreport.stats.proportions import wilson
from calibreport.stats.resample import TINY, Resampled
from calibreport.stats.sample import OUTCOMES, Floats, Integers, Interval, Sample, chunks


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


def average_precision(sample: Sample) -> float | None:
    """At finding the wrong answers, from the least confident up; None if there are none.

    >>> average_precision(Sample.of(np.array([0.2, 0.9, 0.9]), np.array([True, False, True])))
    0.3333333333333333
    """
    if sample.accuracy == 1:
        return None
    precision = sample.wrong.cumsum(dtype=float)
    precision /= sample.count.cumsum()
    return float(precision @ sample.wrong / sample.wrong.sum())


def risk_coverage(sample: Sample) -> tuple[float, Floats]:
    """The mean over k of the error rate of the k most confident answers, with ties shared
    (Geifman et al., 2019). Also a score, by outcome and level, whose mean tracks it in a draw.

    >>> risk_coverage(Sample.of(np.array([0.9, 0.5]), np.array([True, False])))[0]
    0.25
    """
    score, total = np.empty((2, len(sample.levels))), np.zeros((2, 1))
    area, places = 0.0, sample.rows
    for part in chunks(len(sample.levels)):
        count, right = sample.count[part], sample.right[part]
        whole, passed = _reciprocal_places(count, places)
        places -= int(count.sum())
        # One more answer also pushes each less confident one down, so only its surprise counts.
        surprise = right / count - OUTCOMES
        # For an answer at each level, Σ surprise / k over its own place k and every later one.
        total = total[:, -1:] + (surprise * whole).cumsum(axis=1)
        if_wrong, if_right = score[:, part] = total - surprise * passed
        area += float((if_wrong - if_right) @ (count - right)) / sample.rows
    score += area - sample.mean(lambda *_: score)
    return area, score


def _reciprocal_places(count: Integers, last: int) -> tuple[Floats, Floats]:
    """Σ 1/k over each level's places k from the top, and the mean of that sum over the places
    that lie above one of its answers. The first level's places end at `last`."""
    above = last - count.cumsum()
    whole = np.add.reduceat(1 / np.arange(above[-1] + 1, last + 1), above[::-1] - above[-1])[::-1]
    return whole, whole * (1 + above / count) - 1


def _share_below(per_level: Integers) -> Floats:
    """The share of these answers that lie below each level, with ties counting half."""
    below = per_level.cumsum(dtype=float)
    below -= per_level / 2
    below /= max(int(per_level.sum()), 1)
    return below
