"""CSV and TSV, with any usual separator."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from calibreport.read.formats.chunk import Chunk
from calibreport.read.formats.tables.headers import TOP_ROWS, Row, find_header, header_of
from calibreport.read.formats.tables.parsing import Parser
from calibreport.read.refusals import UnreadableError
from calibreport.read.sources import limits
from calibreport.read.sources.blocks import line_blocks
from calibreport.read.sources.inputs import Input

NAME = "CSV"

_ENCODINGS = [
    *("utf-8", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
]
"""What Excel saves in most of the world. UTF-16 is UTF-8 by the time that it gets here."""
_CONTEXT = b"model,question,answer,correct,confidence,category "
"""Tables of results are mostly English. With no words around it, a lone é passes for Cyrillic."""
_CELL_ENDS = re.compile(rb"[,;\t\r\n]")
_SEPARATORS = ",\t;|"


def recognises(file: Input, head: bytes) -> bool:
    """Any text may be a table. Binary files have NULs all through, and text at most a stray few."""
    return bool(head.strip()) and head.count(0) < max(len(head) // 300, 3)


def has_a_row_a_line(file: Input) -> bool:
    """Whether spans are worth trying. One that ends within a quoted cell is a fault."""
    *lines, _ = file.head().split(b"\n")
    return bool(lines) and not any(line.count(b'"') % 2 for line in lines)


def read(file: Input, span: range | None = None) -> Iterator[Chunk]:
    """The rows that start within a span of bytes, or all. Lines count from the span's start."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_BYTES))
    text, named = _Text(file), file.options.named_fields
    separator, *others = [each for each in _SEPARATORS if each in text.head] or [","]
    if others:
        separator = max(separator, *others, key=lambda each: _fit(text.top(each), named))
    if not (top := list(islice(Parser(text.blocks(), separator).rows(), TOP_ROWS))):
        return
    header, parser = header_of(top, named), Parser(text.blocks(span), separator)
    if not (span and span.start):
        parser.skip_to(header.line)
    yield from parser.chunks(header)


def _fit(top: Sequence[Row], named: Sequence[str]) -> tuple[int, bool, int]:
    """How well a separator has split the first rows: into known names, alike, and finely."""
    known, width = find_header(top, named)[1]
    widths = {len(cells) for _, cells in top[:-1] or top}  # The last may be cut short.
    return known, len(widths) == 1 and width > 1, width


class _Text:
    """A file's text. Its encoding is settled only if some of it is not ASCII."""

    def __init__(self, file: Input) -> None:
        head = file.head()
        self._file, self._end = file, b"\r" if b"\r" in head and b"\n" not in head else b"\n"
        self.head = head.decode("ascii" if head.isascii() else self._encoding, "replace")

    @cached_property
    def _encoding(self) -> str:
        """Going by the first cells that are not ASCII, which is all that can tell."""
        if self._file.options.encoding:
            return "utf-8"  # The file was turned into that as it was opened.
        import chardet

        blocks = line_blocks(self._file, end=self._end)
        cells = _CELL_ENDS.split(next((each for each in blocks if not each.isascii()), b""))
        telling = b" ".join(dict.fromkeys(cell for cell in cells if not cell.isascii()))
        found = chardet.detect(_CONTEXT + telling, include_encodings=_ENCODINGS)
        return found["encoding"] or "utf-8"

    def blocks(self, span: range | None = None) -> Iterator[str]:
        for block in line_blocks(self._file, span, self._end):
            yield block.decode("ascii" if block.isascii() else self._encoding)

    def top(self, separator: str) -> list[Row]:
        """As many of the first rows as can be read with a separator."""
        rows: list[Row] = []
        with suppress(UnreadableError):
            rows.extend(islice(Parser(iter([self.head]), separator).rows(), TOP_ROWS))
        return rows
