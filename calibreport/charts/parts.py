"""Legends, axis ends and compact numbers, for any figure."""

import math
from collections.abc import Iterable, Sequence

from calibreport.charts.figure import Row
from calibreport.charts.theme import (
    MUTED,
    SHAPES,
    fit,
    text_width,
)

LABEL_WIDTH = 330


def entry(label: str, colour: str = MUTED, symbol: str = "circle", size: int = 64) -> Row:
    look = {"fill": colour, "stroke": colour, "shape": symbol, "size": size}
    return {"label": fit(label, LABEL_WIDTH), "number": "", "fillOpacity": 1, **look}


def key_width(key: Sequence[Row]) -> dict[str, float]:
    return {"keyWidth": round(max((text_width(row["label"]) for row in key), default=0)) + 36}


def shape(index: int) -> str:
    return SHAPES[index % len(SHAPES)]


def ceiling(values: Iterable[float], step: float = 0.1) -> float:
    """The end of an axis: the first multiple of `step` above zero that holds the values."""
    return round(max(math.ceil(max(values, default=0) / step - 1e-9), 1) * step, 2)


def short(values: Iterable[float], places: int = 4) -> list[float]:
    scale: int = 10**places
    return [round(value * scale) / scale for value in values]
