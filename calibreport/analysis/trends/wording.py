"""Whether calibration moved, and what moved it, in sentences."""

from collections.abc import Sequence
from statistics import fmean

from calibreport.analysis.trends.results import Point
from calibreport.analysis.wording import from_to, whole

_STEADY = "no clear change in telling right from wrong"


def errors(early: Sequence[Point], late: Sequence[Point]) -> str:
    return from_to(*_means(early, late, "calibration_error"))


def cause(early: Sequence[Point], late: Sequence[Point], way: int, separation: int) -> str:
    """Why the error went `way`: 1 for the better. `separation` is the same verdict on AUROC."""
    error, says, scores = (
        _means(early, late, key) for key in ("calibration_error", "mean_confidence", "accuracy")
    )
    skill = f"{'better' if separation > 0 else 'worse'} at telling right answers from wrong"
    # The overall gap must account for much of the change before it is named as the cause.
    closed = abs(says[0] - scores[0]) - abs(says[1] - scores[1])
    if way * closed < abs(error[1] - error[0]) / 2:
        return f"Confidence gets {skill}." if separation else f"There is {_STEADY}."
    if abs(says[1] - says[0]) >= abs(scores[1] - scores[0]):
        how, figures = f"stating {'lower' if says[1] < says[0] else 'higher'} numbers", says
    else:
        how, figures = f"being right {'more' if scores[1] > scores[0] else 'less'} often", scores
    rest = f"with {_STEADY}"
    if separation:
        rest = f"{'and from' if separation == way else 'while'} getting {skill}"
    return f"That comes from {how} ({whole(figures[0])}% to {whole(figures[1])}%), {rest}."


def _means(early: Sequence[Point], late: Sequence[Point], key: str) -> list[float]:
    return [fmean(getattr(point, key) for point in side) for side in (early, late)]
