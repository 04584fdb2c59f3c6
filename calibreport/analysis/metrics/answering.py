"""How often a model is right, and how often it expects to be."""

from calibreport.analysis.metrics.definition import Measurement, Metric
from calibreport.stats.intervals import around
from calibreport.stats.sample import Interval

ACCURACY = Metric(
    "accuracy",
    "Accuracy",
    "The share of graded answers that are right.",
    unit="percent",
    direction=1,
    rows="graded",
    estimate=lambda m: m.sample.accuracy,
    draws=lambda m: m.resampled.accuracy,
    interval=lambda m, _: m.plausible_accuracy,
    shown="leaderboard",
    tested=True,
    gated=True,
)
SCORED_ACCURACY = Metric(
    "scored_accuracy",
    "Accuracy when scored",
    "The share that are right of the answers that have a confidence.",
    unit="percent",
    direction=1,
    estimate=lambda m: m.sample.accuracy,
    shown=None,
)
MEAN_CONFIDENCE = Metric(
    "mean_confidence",
    "Mean confidence",
    "How often the model expects to be right.",
    unit="percent",
    direction=0,
    estimate=lambda m: m.sample.mean_confidence,
    draws=lambda m: m.resampled.mean(lambda confidence, _: confidence),
    shown="leaderboard",
    tested=True,
)


def _overconfidence_interval(m: Measurement, metric: Metric) -> Interval:
    low, high = around(m.known(metric), m.draws(metric))
    most, least = (m.sample.mean_confidence - end for end in m.plausible_accuracy)
    return min(low, least), max(high, most)


OVERCONFIDENCE = Metric(
    "overconfidence",
    "Overconfidence",
    "Mean confidence minus accuracy, in points. Below zero, the model is underconfident.",
    unit="points",
    direction=0,
    estimate=lambda m: m.sample.mean_confidence - m.sample.accuracy,
    draws=lambda m: m.draws(MEAN_CONFIDENCE) - m.resampled.accuracy,
    interval=_overconfidence_interval,
)
