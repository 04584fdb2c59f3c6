"""The parts of a document that Markdown cannot say in one way for both GitHub and the page."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Tone = Literal["good", "bad", "warn", "faint", ""]


class Column(NamedTuple):
    label: str
    help: str = ""
    kind: Literal["number", "name", "text", "spark"] = "number"
    note: str = ""
    """A few words under the label, on the page."""
    direction: int = 0
    """1 where higher is better, so that sorting starts from the highest."""
    model: str | None = None
    benchmark: str | None = None
    """A column that is about one model or one benchmark links to it."""


MODEL = Column("Model", kind="name")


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
    whisker: tuple[float, float] | None = None
    """The bar's interval, on its scale."""


class Line(NamedTuple):
    cells: Sequence[Cell]
    model: str | None = None
    unranked: bool = False
    """It stays under the others, however the page sorts them."""


class Table(NamedTuple):
    title: str
    columns: Sequence[Column]
    lines: Sequence[Line]
    ordered_by: int | None = None
    """The column that sets the order of the lines."""


class Heading(NamedTuple):
    level: int
    text: str


class Picture(NamedTuple):
    path: str
    description: str


class Fold(NamedTuple):
    """Starts a part that opens with a click or, with no summary, ends it."""

    summary: str | None


class Notes(NamedTuple):
    """The user's own Markdown, kept apart so that an unclosed fence cannot swallow the rest."""

    markdown: str


Block = str | Table | Heading | Picture | Fold | Notes
"""A string is Markdown prose."""
