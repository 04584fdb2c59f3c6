"""The most extreme of many runs looks striking by chance, so a sentence must allow for them."""

from calibreport.analysis.metrics import Metric
from calibreport.analysis.results import Figures
from calibreport.stats.proportions import Z95, normal_cut
from calibreport.stats.sample import Interval


def plausible(figures: Figures, metric: Metric, among: int) -> Interval:
    """The metric's interval, stretched so that `among` of them all hold together (Bonferroni)."""
    value, (low, high) = figures.known(metric)
    stretch = normal_cut(0.025 / max(among, 1)) / Z95
    return value - stretch * (value - low), value + stretch * (high - value)
