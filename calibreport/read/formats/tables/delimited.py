"""CSV and TSV, with any usual separator."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from calibreport.read.formats.chunk import Chunk
from calibreport.read.formats.tables.headers import TOP_ROWS, Row, find_header, table_chunks
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import BLOCK_BYTES, Input, UnreadableError, row_too_long

NAME = "CSV"

_ENCODINGS = ["utf-8", "cp1252", "cp1251", "cp932", "cp949", "gb18030", "big5hkscs"]
"""What Excel saves in most of the world. UTF-16 is UTF-8 by the time that it gets here."""
_CELL_ENDS = re.compile(rb"[,;\t\r\n]")
_SEPARATORS = ",\t;|"


def recognises(file: Input, head: bytes) -> bool:
    """Any text may be a table. Binary files have NULs all through, and text at most a stray few."""
    return bool(head.strip()) and head.count(0) < max(len(head) // 300, 3)


def read(file: Input) -> Iterator[Chunk]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_BYTES))
    named, encoding = file.options.named_fields, _encoding(file)
    head = file.head().decode(encoding, "replace")
    separators = [separator for separator in _SEPARATORS if separator in head] or [","]
    separator = max(separators, key=lambda each: find_header(_top(head, each), named)[1])
    with file.open() as stream, io.TextIOWrapper(stream, encoding, newline="") as text:
        yield from table_chunks(_rows(_lines(text), separator), named)


def _encoding(file: Input) -> str:
    """Going by the first cells that are not plain ASCII, which is all that can tell."""
    with file.open() as stream:
        while not file.options.encoding and (block := stream.read(BLOCK_BYTES)):
            if not block.isascii():
                import chardet

                cells = _CELL_ENDS.split(block + stream.readline(limits.ROW_BYTES))
                telling = b" ".join(dict.fromkeys(cell for cell in cells if not cell.isascii()))
                return chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    return "utf-8"


def _top(head: str, separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(UnreadableError):
        rows.extend(islice(_rows(io.StringIO(head, newline=""), separator), TOP_ROWS))
    return rows


def _lines(text: IO[str]) -> Iterator[str]:
    readline, most = text.readline, limits.ROW_BYTES
    while line := readline(most):
        if len(line) == most:
            raise csv.Error("row larger than the limit")
        yield line


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    # Without `strict`, a quote that is never closed would swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except UnicodeError:
        raise UnreadableError(
            "the text is not all in one encoding. Save it as UTF-8, or name it with --encoding."
        ) from None
    except csv.Error as error:
        if "limit" in str(error):
            raise row_too_long(line) from None
        raise UnreadableError(
            "a cell's opening quote is not closed at the end of that cell. "
            'Close it, write each quote inside it as "", or remove the row.',
            line,
        ) from None
