"""Some consecutive rows of a file, as columns: what every format hands to the rules."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec import Raw

from calibreport.read.formats.cells import reach, structure_of
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.json.values import decode_raw, is_object
from calibreport.read.mapping.patterns import PLACEHOLDER
from calibreport.read.mapping.roles import NAMES, matches, role_of
from calibreport.read.sources import limits
from calibreport.text import clean

Column = Sequence[Any]
Columns = dict[str, Column]

_FEW_KEYS, _MANY_KEYS, _MOST_KEYS = 30, 500, 2000
_ROLE_NAMES = frozenset(chain.from_iterable(NAMES.values()))
_MOST_CELLS = 1_000_000
_EMPTY: dict[str, Any] = {}


class Broken(NamedTuple):
    """A row that cannot be read."""

    line: int
    cause: str


class Deferred(Sequence[Any]):
    """A column in a library's own form, whose cells become Python's only if they are asked for."""

    def __init__(self, size: int, convert: Callable[[Sequence[int] | None], list[Any]]) -> None:
        self._size = size
        self.convert = convert
        """It gives the cells in some rows, or in all."""

    @cached_property
    def cells(self) -> list[Any]:
        return self.convert(None)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        return self.cells[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.cells)


def picked(column: Column, rows: Sequence[int] | None) -> Column:
    """A column's cells in some rows or all. Those that are msgspec.Raw stay so."""
    if isinstance(column, Deferred):
        return column.cells if rows is None else column.convert(rows)
    if rows is None:
        return column
    return list(itemgetter(*rows)(column)) if len(rows) > 1 else [column[row] for row in rows]


@dataclass
class Chunk:
    size: int
    columns: Columns
    """Top-level fields. A column of msgspec.Raw is decoded only if it is asked for."""
    lines: Callable[[], Sequence[int]]
    """The line of each row, which is worked out only for a message."""
    nested: Sequence[str] = ()
    """The columns that may hold objects."""
    broken: Sequence[Broken] = ()
    hints: Hints = field(default_factory=Hints)
    sections: Sequence[str] = ()
    """The columns that say which of a file's several sets of rows each row is from."""
    texts_in_use: set[str] = field(default_factory=set)
    """The undecoded columns that have been asked for whole. A file's chunks may share the set."""
    _wholes: Columns = field(default_factory=dict, init=False)
    _opened: Columns = field(default_factory=dict, init=False)

    @cached_property
    def fields(self) -> Columns:
        """Every column by its dotted name, with nested objects spread out."""
        fields = {clean(name): column for name, column in self.columns.items()}
        waiting = deque((clean(name), 1) for name in self.nested)
        while waiting:
            name, depth = waiting.popleft()
            if depth >= limits.FIELD_DEPTH or not _holds_objects(fields[name]):
                continue
            self._wholes[name] = column = _decoded(fields[name])
            if set(map(type, column)) == {dict}:
                objects, fields[name] = column, [None] * self.size
            else:
                objects = [value if type(value) is dict else _EMPTY for value in column]
                fields[name] = [None if type(value) is dict else value for value in column]
            for key, inner in columns_of(objects, len(fields), is_nested=True).items():
                fields[inner_name := f"{name}.{clean(str(key))}"] = inner
                waiting.append((inner_name, depth + 1))
        return fields

    def with_fields(self, more: Columns, hints: Hints) -> "Chunk":
        """The same rows, with the fields that a format has worked out from them."""
        chunk = copy(self)
        chunk.fields, chunk.hints = self.fields | more, hints
        return chunk

    def values(self, name: str | None, rows: Sequence[int] | None = None) -> Column:
        """A field's values in some rows or all, with None where a row lacks it."""
        column = self.fields[name] if name in self.fields else self._reached(name or "")
        if name and rows is None and _is_raw(column):
            self.texts_in_use.add(name)
        return _decoded(picked(column, rows))

    def whole(self, name: str) -> Column:
        """Like `values`, but with the objects that have been spread out."""
        is_spread = name in self.fields and name in self._wholes
        return self._wholes[name] if is_spread else self.values(name)

    def within_cells(self, wanted: str) -> list[str]:
        """The values inside cells that a name reaches, as probs.0 or runs.{attempt}.ok do."""
        start, *rest = PLACEHOLDER.split(wanted, maxsplit=1)
        if not rest:
            cells = self._reached(wanted) if "." in wanted else ()
            return [wanted] if any(cell is not None for cell in cells) else []
        if not start.endswith(".") or PLACEHOLDER.search(rest[1]):
            return []
        holder = next(iter(matches(start[:-1], self.fields)), start[:-1])
        held = map(structure_of, self.values(holder))
        longest = max(len(cell) if isinstance(cell, list) else 0 for cell in held)
        return [f"{start}{place}{rest[1]}" for place in range(min(longest, _MOST_KEYS))]

    def _reached(self, name: str) -> Column:
        steps = name.split(".")
        for depth in range(len(steps) - 1, 0, -1):
            for holder in matches(".".join(steps[:depth]), self.fields)[:1]:
                if holder not in self._opened:
                    self._opened[holder] = list(map(structure_of, self.whole(holder)))
                return [reach(cell, steps[depth:]) for cell in self._opened[holder]]
        return [None] * self.size

    def fields_at(self, index: int) -> dict[str, Any]:
        """One row's value of every field."""
        return {name: self.values(name, [index])[0] for name in self.fields}

    def record(self, index: int) -> dict[str, Any]:
        cells = {name: _decoded([column[index]])[0] for name, column in self.columns.items()}
        return {name: value for name, value in cells.items() if value is not None}


def columns_of(
    rows: Sequence[dict[str, Any]], taken: int = 0, *, is_nested: bool = False
) -> Columns:
    """Rows as columns. Where keys are too many to be fields, only those with a role are kept."""
    room = max(min(_MOST_CELLS // max(len(rows), 1), _MOST_KEYS) - taken, 0)
    if rows and len(rows[0]) <= min(room, _FEW_KEYS) and len(set(map(len, rows))) == 1:
        with suppress(KeyError):  # Most objects all have the same few keys.
            return {key: list(map(itemgetter(key), rows)) for key in rows[0]}
    keys = list(dict.fromkeys(chain.from_iterable(rows)))
    if len(keys) > (_FEW_KEYS if is_nested else _MANY_KEYS):
        # An object keyed by data, such as the documents retrieved, has few keys that recur.
        uses, holders = Counter(chain.from_iterable(rows)), sum(map(bool, rows))
        fewest = max(holders / (5 if is_nested else 100), 1) if holders > 1 else 0
        keys = [k for k in keys if uses[k] > fewest or (not is_nested and k in _ROLE_NAMES)]
    keys = keys[:room] + [key for key in keys[room:] if role_of(str(key)).role][:_FEW_KEYS]
    return {key: [row.get(key) for row in rows] for key in keys}


def chunk_of(rows: Sequence[dict[str, Any]], lines: Callable[[], Sequence[int]]) -> Chunk:
    columns = columns_of(rows)
    return Chunk(len(rows), columns, lines, nested=list(columns))


def _is_raw(column: Column) -> bool:
    return bool(column) and type(column[0]) is Raw


def _holds_objects(column: Column) -> bool:
    return any(map(is_object, column)) if _is_raw(column) else dict in map(type, column)


def _decoded(column: Column) -> Column:
    return list(map(decode_raw, column)) if _is_raw(column) else column
