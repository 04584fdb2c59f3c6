"""The gap between confidence and accuracy, and the yardsticks that it is read against."""

from calibreport.analysis.metrics.definition import Measurement, Metric
from calibreport.stats import calibration, intervals
from calibreport.stats.bins import equal_count_edges


def _unseen_noise(m: Measurement) -> float:
    """Draws cannot show the noise in bins of one or two rows, or of outcomes hardly seen."""
    is_sparse = m.sample.questions < intervals.FEW_ANSWERS or m.sample.rarer_outcomes < 2.5
    return m.known(NOISE_FLOOR) if is_sparse else 0.0


CALIBRATION_ERROR = Metric(
    "calibration_error",
    "Calibration error",
    "The root mean square gap between confidence and accuracy, in points, over bins that hold "
    "equal numbers of answers. Lower is better.",
    unit="points",
    direction=-1,
    estimate=lambda m: calibration.calibration_error(m.sample, m.headline_bins),
    draws=lambda m: calibration.drawn_calibration_error(m.resampled, m.headline_bins),
    floor=_unseen_noise,
    by_bins=lambda m: calibration.squared_error_by_bins(m.sample),
    shown="leaderboard",
    tested=True,
    gated=True,
)
RANDOM_BASELINE = Metric(
    "random_baseline",
    "Random baseline",
    "The calibration error that the same answers would get with uniformly random confidences. "
    "Beating it is a low bar.",
    unit="points",
    direction=0,
    estimate=lambda m: calibration.random_baseline(
        m.sample.accuracy, m.sample.rows, equal_count_edges(m.sample.rows, m.sample.questions)
    ),
    interval=lambda m, metric: calibration.random_range(m.known(metric), m.sample.questions),
    shown="leaderboard",
)
RANDOM_MARGIN = Metric(
    "random_margin",
    "Error less random",
    "Calibration error minus the random baseline, in points.",
    unit="points",
    direction=-1,
    estimate=lambda m: m.known(CALIBRATION_ERROR) - m.known(RANDOM_BASELINE),
    shown=None,
)
NOISE_FLOOR = Metric(
    "noise_floor",
    "Noise floor",
    "The calibration error that a perfectly calibrated model would show by chance, with these "
    "confidences and this many answers.",
    unit="points",
    direction=0,
    estimate=lambda m: calibration.noise_floor(m.sample, m.headline_bins, m.independent_rows),
)
