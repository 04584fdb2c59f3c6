"""What reading gives to the later stages: each run's rows, and an account of each file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from calibreport.ids import QuestionIds

RIGHT, WRONG, UNGRADED = 1, 0, -1
UNNAMED_BENCHMARK = "results"
NO_VALUE = "(none)"
"""The slice of the rows that lack the field."""
OWN_OUTPUT = "calibreport's own output"
EMPTY, NO_ROWS, LEFT_OUT = "empty", "no rows", "left out by --where"
"""Some of the reasons to pass over a file."""


class Wants(NamedTuple):
    """What a job needs beyond grades and confidences. Reading is one pass, so it says so first."""

    by: Sequence[str] = ()
    """The fields to slice by."""
    ids: bool = False
    text: bool = False
    examples: int = 0
    """How many of each run's most confident wrong answers to give. They bring ids and text."""
    keep: Sequence[str] = ()
    """Further fields, whose values are given as they are."""


NO_WANTS = Wants()


class RunName(NamedTuple):
    model: str
    benchmark: str
    variant: str | None = None


@dataclass(frozen=True)
class Labels:
    """A column of text, stored as indices into its distinct values."""

    codes: NDArray[np.int32]
    values: tuple[str, ...]


@dataclass(frozen=True)
class Example:
    """A confident wrong answer. Its text is read only when the user asks for examples."""

    id: str
    confidence: float
    question: str
    answer: str
    expected: str


@dataclass(frozen=True)
class RunAnswers:
    """One run's rows in file order, with repeats settled. Every array has one item a row."""

    name: RunName
    grade: NDArray[np.int8]
    """RIGHT, WRONG or UNGRADED. A declined answer is WRONG, with no confidence."""
    confidence: NDArray[np.float64]
    """From 0 to 1, rounded to nine places; NaN where there is none."""
    question: NDArray[np.uint64]
    """A hash of the question's id, equal across runs, files and attempts. A row with no id
    has a key of its own, which only the variants made from that same row share."""
    has_ids: bool
    recorded_confidence: NDArray[np.float64] | None = None
    """The confidence as a judge stored it (NaN for none), if that differs anywhere."""
    slices: Mapping[str, Labels] = field(default_factory=dict)
    examples: tuple[Example, ...] = ()
    presumed_wrong: NDArray[np.bool_] | None = None
    """Rows that are WRONG only by `--ungraded wrong` or `--questions`, if there are any.
    The HLE script counts them in its accuracy and leaves them out of its calibration error."""
    declined: NDArray[np.bool_] | None = None
    """Rows that are WRONG because the model did not attempt them, if there are any."""
    skipped: int = 0
    """Unreadable rows that were left out, and that were or may have been this run's."""
    attempt: NDArray[np.int32] | None = None
    """Each row's attempt at its question, or -1. None if the rows have no attempts."""
    texts: Mapping[str, NDArray[np.object_]] = field(default_factory=dict)
    """On request, the "question", the "answer" and the "expected" one, each cut short."""
    kept: Mapping[str, NDArray[np.object_]] = field(default_factory=dict)
    """The further fields that were asked for."""
    origin: str = ""
    """A mark of the name as it was read, if a path or a credential has been cut from it."""

    def take(self, rows: NDArray[Any] | slice) -> Self:
        """Some of the rows, chosen by a mask, by their positions or by a slice."""

        def cut(column: Any) -> Any:
            if isinstance(column, Mapping):
                return {name: cut(each) for name, each in column.items()}
            if isinstance(column, Labels):
                return replace(column, codes=column.codes[rows])
            return column[rows] if isinstance(column, np.ndarray) else column

        return replace(self, **cut(vars(self)))


@dataclass(frozen=True)
class Source:
    """How one file was understood. It is published, so it holds no text from the rows."""

    path: str
    """Relative to the input, with forward slashes."""
    format: str
    fields: Mapping[str, str]
    """The field that served each role."""
    rows: int
    ungraded: int
    without_confidence: int
    repeated: int
    skipped: int
    notes: tuple[str, ...] = ()
    """Plain sentences on choices made, such as other fields that were candidates."""


@dataclass(frozen=True)
class ModelFacts:
    """What calibreport.toml says of one model."""

    organisation: str | None = None
    released: date | None = None
    open: bool | None = None
    url: str | None = None
    """An http or https address."""


@dataclass(frozen=True)
class Presentation:
    """What calibreport.toml says about the report rather than about reading."""

    title: str | None = None
    notes: str = ""
    """The user's own Markdown."""
    names: Mapping[str, str] = field(default_factory=dict)
    """Display names for models, benchmarks and variants."""
    models: Mapping[str, ModelFacts] = field(default_factory=dict)
    """By the model's own name or its display name."""
    url: str | None = None
    """Where the site is published."""


@dataclass(frozen=True)
class Answers:
    runs: tuple[RunAnswers, ...]
    """Sorted by name."""
    sources: tuple[Source, ...]
    passed_over: Mapping[str, str] = field(default_factory=dict)
    """Files that held no results, by relative path, each with the reason."""
    presentation: Presentation = field(default_factory=Presentation)
    hollow: tuple[str, ...] = ()
    """Those of the files passed over that are of a format for results and have no rows, as
    a crashed run leaves them. No gate can vouch for them."""
    ids: QuestionIds = field(default_factory=QuestionIds)
    """It is empty unless ids were asked for."""
