"""95% intervals from bootstrap draws, widened where few wrong answers make the draws agree."""

import math

import numpy as np

from calibreport.stats.proportions import wilson
from calibreport.stats.resample import Draws
from calibreport.stats.sample import Floats, Interval, Sample

_FEW_ANSWERS = 30


def percentiles(draws: Floats) -> Interval:
    ordered = np.sort(draws)
    tail = int(0.025 * len(ordered))
    return float(ordered[tail - 1]), float(ordered[-tail])


def mean_interval(estimate: float, draws: Floats) -> Interval:
    """For the mean of values between 0 and 1."""
    low, high = percentiles(draws)
    return min(low, estimate), max(high, estimate)


def calibration_interval(
    estimate: float, draws: Draws, sample: Sample, accuracy: Interval, noise_floor: float
) -> Interval:
    """Sampling noise adds to the squared error, once in the estimate and once more in a draw,
    so plain percentiles would never cover a true error of 0. Both ends are moved down."""
    squared = draws.calibration_error**2
    bias = max(float(squared.mean()) - estimate**2, 0)
    low, high = percentiles(squared)
    # The overall gap is part of the error, and is no better known than the accuracy is.
    confidence = sample.mean_confidence
    nearest = max(accuracy[0] - confidence, confidence - accuracy[1], 0)
    farthest = max(abs(confidence - end) for end in accuracy)
    low = min(low - 2 * bias, estimate**2 - (confidence - sample.accuracy) ** 2 + nearest**2)
    if sample.questions < _FEW_ANSWERS:
        # Draws cannot show the noise in bins of one or two rows.
        low = min(low, estimate**2 - 4 * noise_floor**2)
    high = max(high - bias, farthest**2, estimate**2)
    # A root would magnify what is left of a cancelled sum into digits that vary by processor.
    return min(math.sqrt(low), estimate) if low > 1e-12 else 0.0, math.sqrt(min(high, 1))


def overconfidence_interval(draws: Draws, sample: Sample, accuracy: Interval) -> Interval:
    low, high = percentiles(draws.mean_confidence - draws.accuracy)
    confidence = sample.mean_confidence
    return min(low, confidence - accuracy[1]), max(high, confidence - accuracy[0])


def brier_interval(estimate: float, draws: Draws, sample: Sample, accuracy: Interval) -> Interval:
    low, high = mean_interval(estimate, draws.brier)
    if min(sample.accuracy, 1 - sample.accuracy) * sample.questions >= _FEW_ANSWERS:
        return low, high
    # Draws cannot show outcomes that were hardly seen. Each one flipped moves the score by this:
    slope = 1 - 2 * sample.mean_confidence
    reach = [estimate + slope * (end - sample.accuracy) for end in accuracy]
    return max(min(low, *reach), 0), min(max(high, *reach), 1)


def auroc_interval(estimate: float, draws: Draws, sample: Sample) -> Interval:
    """Wilson's interval at the size that has the draws' variance, so it stays within 0 and 1."""
    if len(sample.levels) == 1:
        return estimate, estimate
    rarer = min(sample.accuracy, 1 - sample.accuracy) * sample.questions
    variance = float(draws.auroc.var())
    if not 0 < estimate < 1 or variance == 0:
        return wilson(estimate, rarer)
    size = estimate * (1 - estimate) / variance
    # A few answers of the rarer kind understate their own spread. Pure noise has size 3·rarer.
    return wilson(estimate, min(size, 3 * rarer) if rarer < _FEW_ANSWERS else size)
