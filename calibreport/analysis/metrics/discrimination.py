"""How well confidence sorts right answers from wrong ones, whatever its scale."""

from calibreport.analysis.metrics.definition import Measurement, Metric
from calibreport.stats import scores
from calibreport.stats.intervals import of_loss
from calibreport.stats.sample import Floats

WEAK_AUROC, BACKWARD_AUROC = 0.6, 0.45
"""Under these, confidence tells next to nothing, and is higher on the wrong answers."""


def _risk_coverage(m: Measurement) -> tuple[float, Floats]:
    """The area and its draws. The score behind them is too large to keep."""
    area, score = scores.risk_coverage(m.sample)
    return area, m.resampled.mean(lambda *_: score)


AUROC = Metric(
    "auroc",
    "AUROC",
    "The chance that a right answer is more confident than a wrong one. At 0.5, confidence says "
    "nothing about which answers to trust, however low the error.",
    unit="score",
    direction=1,
    estimate=lambda m: scores.auroc(m.sample),
    draws=lambda m: scores.drawn_auroc(m.resampled),
    interval=lambda m, metric: scores.auroc_interval(m.known(metric), m.draws(metric), m.sample),
    leverage=lambda m: m.sample.questions / m.sample.rarer_outcomes / 2,
    shown="leaderboard",
    tested=True,
)
AURC = Metric(
    "aurc",
    "AURC",
    "The area under the risk-coverage curve: the error rate of the most confident answers, "
    "averaged over how many are kept. Lower is better.",
    unit="score",
    direction=-1,
    estimate=lambda m: m.once(_risk_coverage)[0],
    draws=lambda m: m.once(_risk_coverage)[1],
    interval=lambda m, metric: of_loss(m.known(metric), m.draws(metric), m.sample, 1, most=1),
    leverage=lambda _: 1.5,  # The most confident answers count for more than the rest.
)
AUPRC = Metric(
    "auprc",
    "AUPRC",
    "Average precision at finding the wrong answers by their low confidence. Guessing scores the "
    "share that are wrong.",
    unit="score",
    direction=1,
    estimate=lambda m: scores.average_precision(m.sample),
)
