"""Proper scores, which reward both calibration and telling right from wrong."""

import math

import numpy as np

from calibreport.analysis.metrics.definition import Measurement, Metric
from calibreport.stats.intervals import FEW_ANSWERS, around, of_loss
from calibreport.stats.isotonic import blocks
from calibreport.stats.sample import Floats, Interval

_CLIP = 1e-6


def _squared_gap(confidence: Floats, correct: Floats) -> Floats:
    return (confidence - correct) ** 2


def _brier_interval(m: Measurement, metric: Metric) -> Interval:
    estimate, sample = m.known(metric), m.sample
    low, high = around(estimate, m.draws(metric))
    if sample.rarer_outcomes >= FEW_ANSWERS:
        return low, high
    # Draws cannot show outcomes that were hardly seen. Each one flipped moves the score by this:
    slope = 1 - 2 * sample.mean_confidence
    reach = [estimate + slope * (end - sample.accuracy) for end in m.plausible_accuracy]
    return max(min(low, *reach), 0), min(max(high, *reach), 1)


def _brier_skill(m: Measurement) -> float | None:
    uncertainty = m.sample.accuracy * (1 - m.sample.accuracy)
    return 1 - m.known(BRIER) / uncertainty if uncertainty else None


def _isotonic_brier(m: Measurement) -> float:
    """After isotonic regression, which splits the score as in Dimitriadis et al. (2021)."""
    starts = blocks(m.sample.right, m.sample.count)
    right, count = (np.add.reduceat(each, starts) for each in (m.sample.right, m.sample.count))
    return float(right @ (1 - right / count)) / m.sample.rows


def _surprise(confidence: Floats, correct: Floats) -> Floats:
    score: Floats = 1 - correct - confidence.clip(_CLIP, 1 - _CLIP)
    np.log(np.abs(score, out=score), out=score)
    score *= -1
    return score


def _clipped(m: Measurement) -> int:
    levels, wrong, right = m.sample.levels, m.sample.wrong, m.sample.right
    return int(wrong[levels > 1 - _CLIP].sum() + right[levels < _CLIP].sum())


BRIER = Metric(
    "brier",
    "Brier score",
    "The mean squared gap between each confidence and its outcome. Lower is better.",
    unit="score",
    direction=-1,
    estimate=lambda m: m.sample.mean(_squared_gap),
    draws=lambda m: m.resampled.mean(_squared_gap),
    interval=_brier_interval,
    tested=True,
)
BRIER_SKILL = Metric(
    "brier_skill",
    "Brier skill",
    "Above zero, the confidences have a better Brier score than always stating the accuracy.",
    unit="score",
    direction=1,
    estimate=_brier_skill,
)
BRIER_MISCALIBRATION = Metric(
    "brier_miscalibration",
    "Brier miscalibration",
    "The part of the Brier score that the best rising map of the confidences would remove.",
    unit="score",
    direction=-1,
    estimate=lambda m: m.known(BRIER) - m.once(_isotonic_brier),
)
BRIER_DISCRIMINATION = Metric(
    "brier_discrimination",
    "Brier discrimination",
    "How far the Brier score, after that map, is below that of always stating the accuracy.",
    unit="score",
    direction=1,
    estimate=lambda m: m.sample.accuracy * (1 - m.sample.accuracy) - m.once(_isotonic_brier),
)
LOG_LOSS = Metric(
    "log_loss",
    "Log loss",
    "The mean of minus the natural log of the chance given to what happened. Confidence is clipped "
    "a millionth from either end, so a wrong answer at 100% costs 13.8. Lower is better.",
    unit="score",
    direction=-1,
    estimate=lambda m: m.sample.mean(_surprise),
    draws=lambda m: m.resampled.mean(_surprise),
    interval=lambda m, metric: of_loss(
        m.known(metric), m.draws(metric), m.sample, metric.leverage(m), most=-math.log(_CLIP)
    ),
    leverage=lambda m: -math.log(max(min(m.sample.levels[0], 1 - m.sample.levels[-1]), _CLIP)),
    note=("log_loss_clipped", "{:,} clipped"),
)
LOG_LOSS_CLIPPED = Metric(
    "log_loss_clipped",
    "Clipped answers",
    "The wrong answers at 100%, and right ones at 0%, whose log loss is set by the clip.",
    unit="count",
    direction=0,
    estimate=_clipped,
    shown=None,
)
