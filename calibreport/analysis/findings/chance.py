"""The most extreme of many runs looks striking by chance, so a sentence must allow for them."""

from functools import cache
from statistics import NormalDist

from calibreport.analysis.metrics import Metric
from calibreport.analysis.results import Figures
from calibreport.stats.proportions import Z95
from calibreport.stats.sample import Interval


def plausible(figures: Figures, metric: Metric, among: int) -> Interval:
    """The metric's interval, stretched so that `among` of them all hold together (Bonferroni)."""
    value, (low, high) = figures.known(metric)
    return value - _stretch(among) * (value - low), value + _stretch(among) * (high - value)


@cache
def _stretch(among: int) -> float:
    return NormalDist().inv_cdf(1 - 0.025 / max(among, 1)) / Z95
