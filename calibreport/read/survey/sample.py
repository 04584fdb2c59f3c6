"""A few hundred rows of every field, by which to judge the fields that have no role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np
from msgspec import Raw

from calibreport.read.formats.chunk import Chunk, Column, picked
from calibreport.read.formats.json.values import decode_raw
from calibreport.read.values.columns import Array

_ROWS_OF_A_CHUNK, _CELLS_OF_A_CHUNK = 256, 100_000
_GOLDEN = 0.6180339887
_MOST_FIELDS = 400
_LONG_BYTES, _LONG_VALUES = 1000, 5


class Piece(NamedTuple):
    rows: Array
    columns: Mapping[str, Column]


@dataclass(frozen=True)
class Sample:
    pieces: Sequence[Piece] = ()
    borrowed: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Values from a joined file, which do not line up with the `rows`."""

    @cached_property
    def rows(self) -> Array:
        return np.concatenate([np.empty(0, np.intp), *(piece.rows for piece in self.pieces)])

    @cached_property
    def columns(self) -> dict[str, Sequence[Any]]:
        names = dict.fromkeys(name for piece in self.pieces for name in piece.columns)
        return {**self.borrowed, **{name: self.own(name) for name in list(names)[:_MOST_FIELDS]}}

    def own(self, name: str) -> list[Any]:
        """A field's value in each of the `rows`."""
        parts = (piece.columns.get(name, [None] * len(piece.rows)) for piece in self.pieces)
        return [decode_raw(cell) if type(cell) is Raw else cell for part in parts for cell in part]

    def take(self, keep: Array) -> Self:
        places, pieces = np.cumsum(keep) - 1, []
        for rows, columns in self.pieces:
            cells = {name: list(compress(column, keep[rows])) for name, column in columns.items()}
            pieces.append(Piece(places[rows[keep[rows]]], cells))
        return replace(self, pieces=pieces)


def piece_of(chunk: Chunk, first_row: int) -> Piece:
    """Rows from all over the chunk, picked so as not to fall in with any that take turns."""
    rows = np.arange(chunk.size)
    most = max(min(_ROWS_OF_A_CHUNK, _CELLS_OF_A_CHUNK // max(len(chunk.fields), 1)), 1)
    if chunk.size > most:
        rows = np.sort((np.arange(most) * _GOLDEN % 1 * chunk.size).astype(np.intp))
        rows = rows[np.diff(rows, prepend=-1) > 0]
    places = rows.tolist()
    columns = {name: picked(cells, places) for name, cells in chunk.fields.items()}
    for name, cells in columns.items():
        if type(cells[0]) is Raw or name in chunk.texts_in_use:
            columns[name] = [_detached(cell, n < _LONG_VALUES) for n, cell in enumerate(cells)]
    return Piece(rows + first_row, columns)


def _detached(cell: object, may_be_long: bool) -> object:
    """An undecoded cell would keep its whole block in memory. Of long ones, a few are enough."""
    if isinstance(cell, Raw | str) and len(cell) >= _LONG_BYTES and not may_be_long:
        return None
    return cell.copy() if type(cell) is Raw else cell
