"""The parts of a document that Markdown cannot say in one way for both GitHub and the page."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import Literal, NamedTuple

from calibreport.charts.figure import Figure

Tone = Literal["good", "bad", "warn", "faint", ""]


class Column(NamedTuple):
    label: str
    help: str = ""
    kind: Literal["number", "name", "text", "spark"] = "number"


class Cell(NamedTuple):
    text: str
    detail: str = ""
    sort: float | None = None
    tone: Tone = ""
    strong: bool = False
    bar: float | None = None
    """From 0 to 1: the length of a bar under the text."""
    heat: float | None = None
    """From 0 to 1: the depth of the cell's shading."""


class Line(NamedTuple):
    cells: Sequence[Cell]
    model: str | None = None


class Table(NamedTuple):
    title: str
    columns: Sequence[Column]
    lines: Sequence[Line]


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str


class Picture(NamedTuple):
    name: str
    description: str
    figure: Figure
    svg: Future[str]


class Overlay(NamedTuple):
    """The page's picker of curves, which has no place in Markdown."""

    figure: Figure
    groups: Sequence[tuple[str, Sequence[str]]]
    """Each benchmark with its runs' labels, in the order of the figure's rows."""


class Fold(NamedTuple):
    """Starts a part that opens with a click or, with no summary, ends it."""

    summary: str | None


class Notes(NamedTuple):
    """The user's own Markdown, kept apart so that an unclosed fence cannot swallow the rest."""

    markdown: str


Block = str | Table | Heading | Picture | Overlay | Fold | Notes
"""A string is Markdown prose."""
