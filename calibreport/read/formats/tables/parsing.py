"""Delimited text as rows, or in bulk as columns where its lines are regular."""

import csv
import io
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from calibreport.read.formats.chunk import Chunk
from calibreport.read.formats.tables.headers import Header, Row
from calibreport.read.refusals import UnreadableError, row_too_long


class Parser:
    """Blocks of whole lines in, rows out. A quoted cell may run on into the next block."""

    def __init__(self, blocks: Iterator[str], separator: str) -> None:
        self._blocks, self._separator = blocks, separator
        self._unread = ""
        self._line = 1
        """The line on which what is unread starts."""

    def rows(self) -> Iterator[Row]:
        while block := self._next_block():
            yield from self._rows_in(block)

    def skip_to(self, line: int) -> None:
        """Pass the rows that start on this line or before it."""
        while self._line <= line and (block := self._next_block()):
            list(self._rows_in(block, last_line=line))

    def chunks(self, header: Header) -> Iterator[Chunk]:
        while block := self._next_block():
            if columns := _split(block, self._separator, len(header.cells)):
                first, self._line = self._line, self._line + len(columns[0])
                yield header.chunk_of_columns(columns, range(first, self._line))
            elif rows := list(self._rows_in(block)):
                yield header.chunk(rows)

    def _next_block(self) -> str:
        block, self._unread = self._unread, ""
        try:
            return block or next(self._blocks, "")
        except UnicodeError:
            raise UnreadableError(
                "the text is not all in one encoding. Save it as UTF-8, or name it with --encoding."
            ) from None

    def _rows_in(self, block: str, last_line: float = math.inf) -> Iterator[Row]:
        """The rows that start in a block. What follows the last of them is left unread."""
        first, text = self._line, io.StringIO(block, newline="")
        run_on = 0

        def further_lines() -> Iterator[str]:
            nonlocal text, run_on
            while following := self._next_block():
                text, run_on = io.StringIO(following, newline=""), run_on + len(following)
                yield from iter(text.readline, "")

        reader = _reader(chain(text, further_lines()), self._separator)
        try:
            for cells in reader:
                if cells:
                    yield self._line, cells
                self._line = first + reader.line_num
                if run_on or self._line > last_line or text.tell() == len(block):
                    break
        except csv.Error:
            if len(block) + run_on > csv.field_size_limit():
                raise row_too_long(self._line) from None
            raise UnreadableError(
                "a cell's opening quote is not closed at the end of that cell. "
                'Close it, write each quote inside it as "", or remove the row.',
                self._line,
            ) from None
        self._unread = text.read()


def _reader(lines: Iterable[str], separator: str) -> Any:
    # Without `strict`, a quote that is never closed would swallow the rows after it.
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _split(block: str, separator: str, width: int) -> list[list[str]] | None:
    """A block's columns, found in bulk, if each of its lines is a row of this width."""
    if "\r" in block and "\r" in (block := block.replace("\r\n", "\n")):
        return None
    block = block if block.endswith("\n") else f"{block}\n"
    if '"' in block or (" " in block and f"{separator} " in block):
        lines = block.split("\n")[:-1]
        with suppress(csv.Error):
            rows = list(_reader(lines, separator))
            if len(rows) == len(lines) and set(map(len, rows)) == {width}:
                cells = list(chain.from_iterable(rows))
                return [cells[n::width] for n in range(width)]
        return None
    # Each line's end becomes a cell, and so shows whether the line had the right number.
    marked = block.replace("\n", f"{separator}\n{separator}")
    count, cells = (len(marked) - len(block)) // 2, marked.split(separator)
    cells.pop()
    if len(cells) != count * (width + 1) or cells[width :: width + 1].count("\n") != count:
        return None
    return [cells[n :: width + 1] for n in range(width)]
