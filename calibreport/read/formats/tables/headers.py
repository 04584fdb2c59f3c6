"""Rows of cells as people keep them: under titles, among blank rows, above a total."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from calibreport.read.formats.chunk import Broken, Chunk, Columns
from calibreport.read.formats.hints import Hints
from calibreport.read.mapping.patterns import bindings
from calibreport.read.mapping.roles import role_of, roles_in
from calibreport.read.refusals import repeated_column
from calibreport.text import as_text, as_word, cut, quoted

Row = tuple[int, Sequence[Any]]
"""A line number and the cells that start there."""

TOP_ROWS = 40
NO_HEADER = "It has no header, so its columns are called column1, column2 and so on."
_CHUNK_ROWS = 2000
_FRACTION = re.compile(r"-?0[.,]\d+|\d+ ?%")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?(?:e-\d+)? ?%?")
_FILLERS = frozenset({"", "-", "%"})
_TOTALS = frozenset({"total", "totals", "grand total", "average", "mean"})


def find_header(top: Sequence[Row], named: Sequence[str]) -> tuple[int, tuple[int, int]]:
    """Which of the top rows is the header, and its numbers of known and of filled cells."""
    widths = []
    for index, (_, cells) in enumerate(top):
        names = [cut(as_text(cell), 200) for cell in cells[:2000] if cell != ""]
        roles = roles_in(name for name in names if len(name) < 60)
        known = sum(bool(bindings(name, names)) for name in named)
        is_data = index and any(map(_FRACTION.fullmatch, names))
        if len(roles) + known > 1 and (known or roles & {"correct", "confidence"}) and not is_data:
            return index, (len(roles) + known, len(names))
        widths.append(0 if _is_remark(names) else len(names))
    usual = sorted(widths)[len(widths) // 2] if widths else 0
    index = next((n for n, width in enumerate(widths) if width >= max(usual * 0.7, 1)), 0)
    return index, (0, min(widths[index], usual) if widths else 0)


def positional_names(count: int) -> list[str]:
    return [f"column{number}" for number in range(1, count + 1)]


def header_of(top: Sequence[Row], named: Sequence[str]) -> "Header":
    index, (known, _) = find_header(top, named)
    line, cells = top[index]
    if not known and _is_like_a_row(list(map(as_text, cells))):
        return Header(line - 1, positional_names(len(cells)), [NO_HEADER])
    return Header(line, cells)


def table_chunks(rows: Iterator[Row], named: Sequence[str]) -> Iterator[Chunk]:
    if top := list(islice(rows, TOP_ROWS)):
        header = header_of(top, named)
        body = chain((row for row in top if row[0] > header.line), rows)
        while batch := list(islice(body, _CHUNK_ROWS)):
            yield header.chunk(batch)


class Header:
    def __init__(self, line: int, cells: Sequence[Any], notes: Sequence[str] = ()) -> None:
        self.line, self._notes = line, notes
        self.cells = list(map(as_text, cells))
        self.places: dict[str, int] = {}
        for place, name in enumerate(self.cells):
            if name in self.places and role_of(name)[0]:
                raise repeated_column(name, line)
            if name:
                self.places.setdefault(name, place)
        self.needed = max(self.places.values(), default=0) + 1
        # Only a row with nothing, or the header's own word, in this column needs a closer look.
        by_role = {role_of(name).role: n for name, n in reversed(self.places.items())}
        self.telltale = by_role.get("correct", by_role.get("confidence", 0))
        self.doubtful = {*_FILLERS, " ", *cells[self.telltale : self.telltale + 1]}

    def chunk(self, batch: list[Row]) -> Chunk:
        broken: list[Broken] = []
        width, telltale, doubtful = len(self.cells), self.telltale, self.doubtful
        rows = [
            row
            for row in batch
            if (len(row[1]) == width > 0 and row[1][telltale] not in doubtful)
            or self._is_data(*row, broken)
        ]
        notes = list(self._notes)
        if len(rows) > 1 and _is_total(rows[-1][1], rows[-2][1]):
            notes.append(f"Line {rows.pop()[0]} holds totals and was left out.")
        cells = list(zip(*(row[1] for row in rows), strict=False))
        columns: Columns = {name: cells[n] if rows else () for name, n in self.places.items()}
        return Chunk(
            len(rows), columns, lambda: [row[0] for row in rows], (), broken, Hints(notes=notes)
        )

    def chunk_of_columns(self, columns: Sequence[Sequence[Any]], lines: Sequence[int]) -> Chunk:
        """The same as `chunk`, and much quicker where every row is plainly data."""
        doubts = [] if self.doubtful.isdisjoint(columns[self.telltale]) else columns[self.telltale]
        rows = (
            (lines[n], [c[n] for c in columns]) for n, v in enumerate(doubts) if v in self.doubtful
        )
        if not all(self._is_data(*row, []) for row in rows) or (
            len(lines) > 1 and _is_total(*([column[n] for column in columns] for n in (-1, -2)))
        ):
            return self.chunk(list(zip(lines, zip(*columns, strict=True), strict=True)))
        named: Columns = {name: columns[n] for name, n in self.places.items()}
        return Chunk(len(lines), named, lambda: lines, hints=Hints(notes=self._notes))

    def _is_data(self, line: int, cells: Sequence[Any], broken: list[Broken]) -> bool:
        if cells.count("") == len(cells):
            return False
        texts = list(map(as_text, cells))
        if _FILLERS.issuperset(texts) or texts == self.cells or _is_remark(texts):
            return False
        if len(texts) >= self.needed and not any(texts[len(self.cells) :]):
            return True
        cause = f"the header has {len(self.cells)} cells and this row has {len(texts)}"
        broken.append(Broken(line, f"{cause}: {quoted(', '.join(texts[:20]))}"))
        return False


def _is_like_a_row(texts: Sequence[str]) -> bool:
    """Whether cells are values. Names may be numbers too, as in 0,1,2 or id,0.5,0.7."""
    numbers = [text for text in texts if _NUMBER.fullmatch(text)]
    if any(text.lower() in ("true", "false") for text in texts):
        return bool(numbers)
    if len(numbers) < 2 or numbers == list(map(str, range(len(numbers)))):
        return False
    return not roles_in(texts) and (len(numbers) == len(texts) or "0" in numbers or "1" in numbers)


def _is_remark(texts: Sequence[str]) -> bool:
    return bool(texts) and texts[0].startswith(("# ", "```", "sep=")) and not any(texts[1:])


def _is_total(cells: Iterable[Any], above: Iterable[Any]) -> bool:
    """Whether a row starts with a word such as "Total", and has gaps that the one above lacks."""
    texts, others = list(map(as_text, cells)), list(map(as_text, above))
    first = next(filter(None, texts), "")
    return (
        as_word(first).rstrip(":") in _TOTALS
        and first not in others
        and (texts.count("") > others.count(""))
    )
