"""The parts of a JSON document that may be its rows, in each of the forms that people write."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from msgspec import Raw

from calibreport.read.formats.chunk import Columns, chunk_of
from calibreport.read.formats.json.values import decode_raw
from calibreport.read.mapping.patterns import bindings
from calibreport.read.mapping.roles import candidates
from calibreport.read.mapping.summaries import is_summary

Route = tuple[str, ...]
"""The keys, or the positions from 1, that lead from the top of a document to a part of it."""

SAMPLE_ROWS = 100
SMALL_BYTES = 1 << 18


@dataclass(frozen=True)
class RowSet:
    """It has either `rows` or `columns`, and nothing in them is decoded yet."""

    route: Route
    rows: Sequence[Raw] = ()
    columns: Mapping[str, Sequence[Raw]] = field(default_factory=dict)
    keys: Sequence[str] = ()
    """Each row's key, if it has one."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The model, benchmark or variant that the objects around it give."""
    is_headless: bool = False

    def __len__(self) -> int:
        return len(self.rows) or max(map(len, self.columns.values()), default=0)

    @cached_property
    def shape(self) -> tuple[object, ...]:
        """Sets of one shape are judged together, since there may be one for each question."""
        first = decode_raw(self.rows[0]) if self.rows else self.columns
        return len(self.route), bool(self.rows), *(first if isinstance(first, dict) else ())

    def sample(self, size: int = SAMPLE_ROWS) -> list[dict[str, Any]]:
        places = range(0, len(self), len(self) // size + 1)
        if self.columns:
            return [
                {
                    name: decode_raw(cells[n])
                    for name, cells in self.columns.items()
                    if n < len(cells)
                }
                for n in places
            ]
        small = [n for n in places if len(self.rows[n]) < SMALL_BYTES]
        chosen = small if 2 * len(small) >= len(places) else places[:2]
        return [row for n in chosen if type(row := decode_raw(self.rows[n])) is dict]


def fields_of(sets: Sequence[RowSet]) -> Columns:
    """A sample of each field of some sets."""
    chosen = sets[:: len(sets) // SAMPLE_ROWS + 1]
    rows = [row for each in chosen for row in each.sample(SAMPLE_ROWS // len(chosen))]
    return chunk_of(rows, list).fields


def promise(sets: Sequence[RowSet], named: Sequence[str]) -> int:
    """How many of a grade and a confidence some sets seem to hold, or -1 for a summary."""
    fields = fields_of(sets)
    if is_summary(fields, sum(map(len, sets))):
        return -1
    found = candidates(tuple(fields))
    has_grade = found["correct"] or any(bindings(name, fields) for name in named)
    return bool(has_grade) + bool(found["confidence"] or found["response"])


def section_field(level: int) -> str:
    """The field that holds the keys at a level of the routes, counted from 0."""
    return f"section{level + 1}" if level else "section"
