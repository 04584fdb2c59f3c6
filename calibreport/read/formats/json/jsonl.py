"""JSON Lines, streamed. Only a line feed ends a row."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import stringzilla
from msgspec import Raw

from calibreport.read.formats.chunk import Chunk
from calibreport.read.formats.json.rows import RowDecoder, decode_one_by_one
from calibreport.read.formats.json.search import Search
from calibreport.read.formats.json.values import JSON_FAULTS, members_of
from calibreport.read.mapping.roles import RUN_ROLES, roles_in
from calibreport.read.sources import limits
from calibreport.read.sources.blocks import line_blocks
from calibreport.read.sources.inputs import Input

NAME = "JSONL"

_REMARKS = (b"//", b"#", b"```")
_OBJECT_START = re.compile(rb"^[ \t]*+\{", re.MULTILINE)
_TWO_LINES = re.compile(rb"\s*+(?:(?://|#|```).*+\s*+)*+(.++)\n\s*+(.++)")


def recognises(file: Input, head: bytes) -> bool:
    """Whether one of the first two lines is a whole object."""
    if head.lstrip().startswith(b"[") or not _OBJECT_START.search(head):
        return False
    if found := _TWO_LINES.match(head):
        first, second = found[1].strip(), found[2].strip()
    else:
        with file.open() as stream:
            lines = iter(partial(stream.readline, limits.ROW_BYTES), b"")
            first, second, *_ = [*filter(None, map(bytes.strip, islice(lines, 3))), b"", b""]
    if not second:
        return file.path.suffix == ".jsonl" and _is_one_row(head)
    is_whole = [line.startswith(b"{") and line.endswith(b"}") for line in (first, second)]
    return any(is_whole) and not first.endswith(b"[") and not _is_a_whole_run(file, first)


def _is_a_whole_run(file: Input, line: bytes) -> bool:
    """A line for each model, with lists of its answers, is read as a document."""
    with suppress(*JSON_FAULTS):
        if b"[" in line and roles_in(members_of(line)) & set(RUN_ROLES):
            search = Search(file.options.named_fields, is_partner=False)
            return search.wraps_a_run(Raw(line), file.size // len(line))
    return False


def _is_one_row(line: bytes) -> bool:
    """A lone line may also be a whole document of rows."""
    row = decode_one_by_one([line], [1]).columns
    is_flat = not any(isinstance(values[0], list | dict) for values in row.values())
    return bool(row) and is_flat


def read(file: Input, span: range | None = None) -> Iterator[Chunk]:
    """The rows that start within a span of bytes, or all. Lines count from the span's start."""
    decoder, line = RowDecoder(), 1
    for block in line_blocks(file, span):
        count = stringzilla.count(block, b"\n") + (not block.endswith(b"\n"))
        if not block.isspace():
            yield _decode(decoder, block, range(line, line + count))
        line += count


def _decode(decoder: RowDecoder, block: bytes, lines: range) -> Chunk:
    if chunk := decoder.decode(block, len(lines), lambda: lines):
        return chunk
    # Joining files puts byte order marks in the middle.
    texts = [text.removeprefix(BOM_UTF8).strip() for text in block.split(b"\n")]
    kept = [n for n, text in enumerate(texts) if text and not text.startswith(_REMARKS)]
    texts, numbers = [texts[n] for n in kept], [lines[n] for n in kept]
    chunk = decoder.decode(b"\n".join(texts), len(texts), lambda: numbers)
    return chunk or decode_one_by_one(texts, numbers)
