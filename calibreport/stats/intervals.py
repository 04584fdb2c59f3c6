"""95% intervals from bootstrap draws, widened where few wrong answers make the draws agree."""

import math

import numpy as np

from calibreport.stats.sample import Floats, Interval, Sample

FEW_ANSWERS = 30


def percentiles(draws: Floats) -> Interval:
    ordered = np.sort(draws)
    tail = int(0.025 * len(ordered))
    return float(ordered[tail - 1]), float(ordered[-tail])


def around(estimate: float, draws: Floats) -> Interval:
    """The draws' percentiles, stretched if need be to hold the estimate."""
    low, high = percentiles(draws)
    return min(low, estimate), max(high, estimate)


def noise_in_square(estimate: float, draws: Floats) -> float:
    """About what sampling noise adds to the square of a mean gap."""
    return max(float(draws @ draws) / len(draws) - estimate**2, 0)


def of_gap(
    estimate: float, draws: Floats, sample: Sample, accuracy: Interval, floor: float
) -> Interval:
    """For a mean gap between confidence and accuracy, of which noise could explain `floor`.

    Sampling noise adds to the squared gap, once in the estimate and once more in a draw, so
    plain percentiles would never cover a true gap of 0. Both ends are moved down.
    """
    bias = noise_in_square(estimate, draws)
    low, high = percentiles(draws**2)
    # The overall gap is part of the error, and is no better known than the accuracy is.
    confidence = sample.mean_confidence
    nearest = max(accuracy[0] - confidence, confidence - accuracy[1], 0)
    farthest = max(abs(confidence - end) for end in accuracy)
    unexplained = max((confidence - sample.accuracy) ** 2 - nearest**2, 4 * floor**2)
    low = min(low - 2 * bias, estimate**2 - unexplained)
    high = max(high - bias, farthest**2, estimate**2)
    # A root would magnify what is left of a cancelled sum into digits that vary by processor.
    return min(math.sqrt(low), estimate) if low > 1e-12 else 0.0, math.sqrt(min(high, 1))


def of_loss(
    estimate: float, draws: Floats, sample: Sample, leverage: float, most: float
) -> Interval:
    """For a loss from 0 to `most`, with room for two answers of a kind that the sample may lack.
    Each would move it by `leverage` over the number of questions."""
    low, high = around(estimate, draws)
    slack = 2 * leverage / sample.questions
    few_right = sample.accuracy * sample.questions < FEW_ANSWERS
    return max(low - slack * few_right, 0), min(high + slack, most)
