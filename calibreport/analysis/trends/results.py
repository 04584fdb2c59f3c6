"""A trend, as a figure and metrics.json show it."""

from datetime import date
from typing import Literal

from msgspec import Struct

from calibreport.stats.sample import Interval

Direction = Literal["better", "worse", "unclear"]


class Point(Struct, frozen=True):
    model: str
    variant: str | None
    label: str
    x: date | float
    calibration_error: float
    calibration_error_interval: Interval
    accuracy: float
    """Of the scored answers, as the mean confidence is."""
    mean_confidence: float
    auroc: float | None


class Trend(Struct, frozen=True):
    axis: Literal["date", "number"]
    by: Literal["release", "variant"]
    benchmark: str | None
    """None for the mean over all of them."""
    model: str | None
    """Whose variants these are."""
    title: str
    """What `x` is."""
    points: tuple[Point, ...]
    """Three or more, in order of `x`."""
    finding: str
    direction: Direction
    """Of the calibration error, from the first points to the last."""
