"""The expected calibration errors that papers report."""

import numpy as np

from calibreport.analysis.metrics.definition import Measurement, Metric
from calibreport.stats import calibration
from calibreport.stats.smooth import smooth_ece


def _worst_bin(m: Measurement) -> tuple[float, int]:
    """Its gap and its rows. Of equal gaps, the one with most rows."""
    rows = m.equal_width.totals(m.sample.count)
    gaps = np.abs(calibration.excess(m.sample, m.equal_width)) / rows
    return float(gaps.max()), int(rows[gaps > gaps.max() - 1e-12].max())


ECE = Metric(
    "ece",
    "ECE",
    "Expected calibration error: the mean absolute gap over bins of equal width, as most papers "
    "give it.",
    unit="points",
    direction=-1,
    estimate=lambda m: calibration.ece(m.sample, m.equal_width),
    draws=lambda m: calibration.drawn_ece(m.resampled, m.equal_width),
    floor=lambda m: calibration.ece_noise_floor(m.sample, m.equal_width, m.independent_rows),
)
ADAPTIVE_ECE = Metric(
    "adaptive_ece",
    "Adaptive ECE",
    "The mean absolute gap over bins that hold equal numbers of answers.",
    unit="points",
    direction=-1,
    estimate=lambda m: calibration.ece(m.sample, m.equal_count),
    draws=lambda m: calibration.drawn_ece(m.resampled, m.equal_count),
    floor=lambda m: calibration.ece_noise_floor(m.sample, m.equal_count, m.independent_rows),
)
SMOOTH_ECE = Metric(
    "smooth_ece",
    "Smooth ECE",
    "The mean absolute gap after smoothing, with no bins to choose.",
    unit="points",
    direction=-1,
    estimate=lambda m: smooth_ece(m.sample),
)
MCE = Metric(
    "mce",
    "MCE",
    "Maximum calibration error: the largest gap in any bin of equal width. A bin of very few "
    "answers often sets it.",
    unit="points",
    direction=-1,
    estimate=lambda m: m.once(_worst_bin)[0],
    note=("mce_rows", "bin of {:,}"),
)
MCE_ROWS = Metric(
    "mce_rows",
    "Answers in the worst bin",
    "The answers in the bin that sets the maximum calibration error.",
    unit="count",
    direction=0,
    estimate=lambda m: m.once(_worst_bin)[1],
    shown=None,
)
