"""Whether calibration moved, and what moved it, in sentences."""

from collections.abc import Sequence
from statistics import fmean

from calibreport.analysis.trends.results import Point
from calibreport.analysis.wording import from_to, whole


def errors(early: Sequence[Point], late: Sequence[Point]) -> str:
    return from_to(*(fmean(point.calibration_error for point in side) for side in (early, late)))


def cause(early: Sequence[Point], late: Sequence[Point], way: int, separation: int) -> str:
    """Why the error went `way`: 1 for the better. `separation` is the same verdict on AUROC."""
    says, scores = (
        [fmean(getattr(point, key) for point in side) for side in (early, late)]
        for key in ("mean_confidence", "accuracy")
    )
    first, last = (fmean(point.calibration_error for point in side) for side in (early, late))
    closed = abs(says[0] - scores[0]) - abs(says[1] - scores[1])
    skill = {1: "better", -1: "worse", 0: "not clearly better"}[separation]
    skill += " at telling right answers from wrong"
    if separation:
        areas = (fmean(point.auroc or 0.5 for point in side) for side in (early, late))
        skill += " (AUROC {:.2f} to {:.2f})".format(*areas)
    # The overall gap must account for much of the change before it is named as the cause.
    if way * closed < abs(first - last) / 2:
        return f"Confidence gets {skill}.".replace("gets not", "is not")
    if abs(says[1] - says[0]) >= abs(scores[1] - scores[0]):
        how = f"stating {'lower' if says[1] < says[0] else 'higher'} numbers"
        figures = f"{whole(says[0])}% to {whole(says[1])}%"
    else:
        how = f"being right {'more' if scores[1] > scores[0] else 'less'} often"
        figures = f"{whole(scores[0])}% to {whole(scores[1])}%"
    joint = "and from getting" if separation == way else "while getting" if separation else ""
    if not separation:
        return (
            f"That comes from {how} ({figures}), with no clear change in telling right from wrong."
        )
    return f"That comes from {how} ({figures}), {joint} {skill}."
