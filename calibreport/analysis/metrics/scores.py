"""Proper scores, which reward both calibration and telling right from wrong."""

from calibreport.analysis.metrics.definition import Measurement, Metric
from calibreport.stats.intervals import FEW_ANSWERS, around
from calibreport.stats.sample import Floats, Interval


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
