"""A text file in blocks of whole lines."""

import io
import os
from collections.abc import Iterator
from functools import partial
from itertools import islice, takewhile
from typing import IO, cast

from calibreport.read.refusals import row_too_long
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import BLOCK_BYTES, Input

_BLOCK_LINES = 2500


def line_blocks(file: Input, span: range | None = None, end: bytes = b"\n") -> Iterator[bytes]:
    """The lines that start within a span of bytes, or all."""
    passed = 0
    with file.open() as stream:
        size = _block_size(cast(io.BufferedReader, stream).peek(), end)
        if span and span.start:
            stream.seek(span.start - 1)
            _rest_of_line(stream, end)
        while block := _block(stream, min(size, span.stop - stream.tell()) if span else size, end):
            if len(block) > limits.ROW_BYTES:
                start = block.rfind(end, 0, -1) + 1
                if len(block) - start >= limits.ROW_BYTES:
                    raise row_too_long(_line_at(file, passed + start, end))
            passed += len(block)
            yield block


def _block_size(start: bytes, end: bytes) -> int:
    """Few enough lines for their cells to stay in the processor's cache."""
    return min(_BLOCK_LINES * max(len(start) // (start.count(end) + 1), 20), BLOCK_BYTES)


def _block(stream: IO[bytes], size: int, end: bytes) -> bytes:
    """So many bytes, and the rest of the last line."""
    if size <= 0:
        return b""
    if not stream.seekable():
        block = stream.read(size)
        return block if block[-1:] in (b"", end) else block + _rest_of_line(stream, end)
    # Looking ahead for the end spares a copy of the block.
    start = stream.tell()
    stream.seek(size - 1, os.SEEK_CUR)
    size += len(_rest_of_line(stream, end)) - 1
    stream.seek(start)
    return stream.read(size or 1)


def _line_at(file: Input, offset: int, end: bytes) -> int:
    with file.open() as stream:
        sizes = (min(BLOCK_BYTES, offset - start) for start in range(0, offset, BLOCK_BYTES))
        return sum(stream.read(size).count(end) for size in sizes) + 1


def _rest_of_line(stream: IO[bytes], end: bytes) -> bytes:
    if end == b"\n":
        return stream.readline(limits.ROW_BYTES)
    singly = islice(iter(partial(stream.read, 1), b""), limits.ROW_BYTES)
    return b"".join(takewhile(end.__ne__, singly)) + end
