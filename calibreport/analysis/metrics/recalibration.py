"""What is left after a map corrects the confidences, on questions that the map has not seen."""

from calibreport.analysis.metrics.definition import ENOUGH_QUESTIONS, Measurement, Metric
from calibreport.stats.decisions.held_out import Recalibration, recalibrate
from calibreport.stats.decisions.tally import Tally


def coarse_tally(m: Measurement) -> Tally:
    return Tally.of_sample(m.sample).coarsened()


def fitted(m: Measurement) -> Recalibration | None:
    has_enough = m.sample.questions >= ENOUGH_QUESTIONS
    return recalibrate(m.sample, m.once(coarse_tally)) if has_enough else None


RECALIBRATED_ERROR = Metric(
    "recalibrated_error",
    "Recalibrated error",
    "The calibration error after correction by a map that was fitted to other questions.",
    unit="points",
    direction=-1,
    estimate=lambda m: fit.error if (fit := m.once(fitted)) else None,
    sliced=False,
    shown=None,
)
RECALIBRATED_BRIER = Metric(
    "recalibrated_brier",
    "Recalibrated Brier",
    "The Brier score after correction by a map that was fitted to other questions.",
    unit="score",
    direction=-1,
    estimate=lambda m: fit.brier if (fit := m.once(fitted)) else None,
    sliced=False,
    shown=None,
)
