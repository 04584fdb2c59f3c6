"""Colours, type and the fitting of labels. The page's stylesheet remaps the greys for dark mode."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import cycle

INK = "#1c2330"
MUTED = "#5b6577"
GUIDE = "#a3abb9"
BAND = "#d5dae3"
PANEL = "#f3f5f8"
PAPER = "#ffffff"

# Each has at least 3:1 contrast on both the light page and the dark one.
PALETTE = (
    "#3572d8",
    "#d9701a",
    "#16956f",
    "#d6455d",
    "#8b62d9",
    "#1592b5",
    "#a8860b",
    "#cf56ab",
    "#6f8f23",
    "#97735f",
)
SHAPES = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down")

# The renderer carries Liberation Sans, and Arial has the same widths.
FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
LABEL_SIZE = 12
SMALL_SIZE = 11
WIDTH = 1080

CONFIG = {
    "font": FONT,
    "aria": False,
    "view": {"stroke": None},
    "axis": {
        "domain": False,
        "ticks": False,
        "gridColor": BAND,
        "gridWidth": 0.7,
        "labelColor": MUTED,
        "labelFontSize": SMALL_SIZE,
        "labelPadding": 6,
        "titleColor": MUTED,
        "titleFontSize": LABEL_SIZE,
        "titleFontWeight": "normal",
        "titlePadding": 8,
    },
    "legend": {"labelColor": INK, "labelFontSize": LABEL_SIZE, "labelLimit": 320},
}


def model_colours(models: Sequence[str]) -> dict[str, str]:
    return dict(zip(models, cycle(PALETTE)))


def text_width(text: str) -> float:
    """Roughly, in pixels, for a bold label. Measuring exactly would cost more than drawing."""
    return LABEL_SIZE * sum(map(_ems, text))


def fit(text: str, width: float) -> str:
    """Shorten in the middle, since model names tend to differ at their ends."""
    # A control character in a label aborts the renderer.
    text = "".join(char if char.isprintable() else " " for char in text)
    if text_width(text) <= width:
        return text
    keep = min(len(text), int(width / 3)) // 2
    while keep > 1 and text_width(f"{text[:keep]}…{text[-keep:]}") > width:
        keep -= 1
    return f"{text[:keep]}…{text[-keep:]}"


def two_lines(text: str, width: float) -> list[str]:
    """Break a long name at the separator nearest its middle."""
    if text_width(text) <= width:
        return [fit(text, width)]
    middle = len(text) // 2
    breaks = [found.end() for found in re.finditer(r"[ /:_-]", text[:-1])]
    split = min(breaks, key=lambda at: abs(at - middle), default=middle)
    if abs(split - middle) > len(text) / 4:
        split = middle
    return [fit(text[:split].rstrip(), width), fit(text[split:], width)]


def _ems(char: str) -> float:
    if char in " .,:;'|/!()-·ijltfrI":
        return 0.34
    if char in "mwMW@%…" or unicodedata.east_asian_width(char) in "WF":
        return 1.0
    return 0.72 if char.isupper() else 0.59
