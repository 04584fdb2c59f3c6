"""How well confidence sorts right answers from wrong ones, whatever its scale."""

from calibreport.analysis.metrics.definition import Metric
from calibreport.stats import scores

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
    shown="leaderboard",
    tested=True,
)
