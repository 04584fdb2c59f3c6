"""The Brier score and AUROC."""

import numpy as np

from calibreport.stats.sample import Floats, Sample


def brier(sample: Sample) -> float:
    """mean((confidence − outcome)²), from Brier (1950).

    >>> round(brier(Sample.of(np.array([0.8, 0.6]), np.array([True, False]))), 6)
    0.2
    """
    misses = sample.levels**2 @ (sample.count - sample.right)
    return float(misses + (1 - sample.levels) ** 2 @ sample.right) / sample.rows


def brier_skill(score: float, accuracy: float) -> float | None:
    """1 − Brier / (a·(1 − a)): above 0 where confidence beats always stating the accuracy a."""
    return 1 - score / (accuracy * (1 - accuracy)) if 0 < accuracy < 1 else None


def placements(sample: Sample, *, correct: bool) -> Floats:
    """For a right (or wrong) answer at each level, the share of the other kind that it is
    properly ordered against, with ties counting half (DeLong et al., 1988)."""
    others = sample.count - sample.right if correct else sample.right
    below = np.cumsum(others, dtype=float)
    below -= others / 2
    below /= max(int(others.sum()), 1)
    return below if correct else 1 - below


def auroc(sample: Sample) -> float | None:
    """The chance that a right answer is more confident than a wrong one; None without both.

    >>> auroc(Sample.of(np.array([0.9, 0.9, 0.2]), np.array([True, False, False])))
    0.75
    """
    if not 0 < sample.accuracy < 1:
        return None
    return float(placements(sample, correct=True) @ sample.right / sample.right.sum())
