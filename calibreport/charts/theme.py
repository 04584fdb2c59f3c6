"""Colours, type and the fitting of labels. The page's stylesheet remaps the greys for dark mode."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import cycle, takewhile
from typing import Protocol, TypeVar

T = TypeVar("T")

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
        "labelColor": MUTED,
        "labelFontSize": SMALL_SIZE,
        "labelPadding": 6,
        "titleColor": MUTED,
        "titleFontSize": LABEL_SIZE,
        "titleFontWeight": "normal",
        "titlePadding": 8,
    },
}


class Named(Protocol):
    @property
    def model(self) -> str: ...
    @property
    def variant(self) -> str | None: ...


class Colours:
    """A colour for each model or, where there is only one model, for each of its variants."""

    def __init__(self, runs: Iterable[Named]) -> None:
        names = {(run.model, run.variant) for run in runs}
        self.models = sorted({model for model, _ in names})
        keys = self.models if len(self.models) > 1 else sorted({v or "" for _, v in names})
        self._by_key = dict(zip(keys, cycle(PALETTE)))

    def __call__(self, run: Named) -> str:
        key = run.model if len(self.models) > 1 else run.variant or ""
        return self._by_key.get(key, PALETTE[0])

    def of_model(self, model: str) -> str | None:
        return self._by_key[model] if len(self.models) > 1 else None


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """Roughly, in pixels, for a bold label. Measuring exactly would cost more than drawing."""
    return LABEL_SIZE * sum(map(_ems, text))


@lru_cache(maxsize=4096)
def fit(text: str, width: float) -> str:
    """Shorten in the middle, since model names tend to differ at their ends."""
    # Reading removes control characters, but one that got through would abort the renderer.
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


def told_apart(texts: Iterable[str], shorten: Callable[[str], T]) -> dict[str, T]:
    """Shorten each text. Those that would look alike lose the start that they share."""
    left = {text: text for text in texts}
    for _ in range(3):
        alike = defaultdict(list)
        for text, rest in left.items():
            alike[str(shorten(rest))].append(text)
        if len(alike) == len(left):
            break
        for group in (group for group in alike.values() if len(group) > 1):
            columns = zip(*(left[text] for text in group), strict=False)
            shared = sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))
            left |= {text: "…" + left[text][max(shared - 4, 0) :] for text in group}
    return {text: shorten(rest) for text, rest in left.items()}


def _ems(char: str) -> float:
    if char in " .,:;'|/!()-·ijltfrI":
        return 0.34
    if char in "mwMW@%…" or unicodedata.east_asian_width(char) in "WF":
        return 1.0
    return 0.72 if char.isupper() else 0.59
