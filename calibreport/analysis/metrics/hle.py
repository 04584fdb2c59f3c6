"""The figures of the Humanity's Last Exam script."""

from calibreport.analysis.metrics.definition import Measurement, Metric
from calibreport.answers import RIGHT, UNGRADED
from calibreport.stats.hle import hle_figures
from calibreport.stats.sample import take


def _figures(m: Measurement) -> tuple[float | None, float | None]:
    assert m.answers
    run, rows = m.answers, m.answers.grade != UNGRADED
    if run.presumed_wrong is not None:
        rows &= ~run.presumed_wrong  # The script counts these in its accuracy only.
    recorded = run.confidence if run.recorded_confidence is None else run.recorded_confidence
    return hle_figures(take(recorded, rows), take(run.grade, rows) == RIGHT) or (None, None)


HLE_ERROR = Metric(
    "hle_calibration_error",
    "HLE script's error",
    "The figure from the Humanity's Last Exam script, for matching published results. It leaves "
    "out the most confident bin and counts a missing confidence as 100%.",
    unit="points",
    direction=-1,
    rows="graded",
    estimate=lambda m: m.once(_figures)[0],
)
HLE_BASELINE = Metric(
    "hle_random_baseline",
    "HLE script's baseline",
    "The random baseline over that script's bins.",
    unit="points",
    direction=0,
    rows="graded",
    estimate=lambda m: m.once(_figures)[1],
)
