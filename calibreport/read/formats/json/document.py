"""One JSON document, whose rows may lie anywhere in it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import msgspec
from msgspec import Raw

from calibreport.read.formats.chunk import Chunk, Columns
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.json import jsonl
from calibreport.read.formats.json.chunking import chunks_of
from calibreport.read.formats.json.row_sets import SAMPLE_ROWS
from calibreport.read.formats.json.rows import decode_one_by_one
from calibreport.read.formats.json.search import Node, Search
from calibreport.read.formats.json.values import JSON_FAULTS, damage_in, decode_raw, leniently
from calibreport.read.mapping.roles import OBJECT_KEY, roles_in
from calibreport.read.refusals import UnreadableError, row_too_long
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import Document, Input

T = TypeVar("T")

NAME = "JSON"

_START = re.compile(rb"\s*+(?:(?://|```).*+\s*+)*+(?=\{\s*[\"'}/]|\[\s*[\[{\]/]|[\[{]\s*\Z)")
_FEWEST_LABELS = 10
_open = msgspec.json.Decoder(Node).decode
_split = msgspec.json.Decoder(Raw).decode_lines


def recognises(file: Input, head: bytes) -> bool:
    return _START.match(head) is not None


def read_any_json(file: Input) -> Iterator[Chunk]:
    return jsonl.read(file) if jsonl.recognises(file, file.head()) else read(file)


def read(file: Input) -> Iterator[Chunk]:
    data = _without_remarks(file.read_whole())
    root = decode_document(_open_or_split, data)
    search = Search(file.options.named_fields, is_partner=file.path in (file.options.join or ()))
    sets = search.results_in(root)
    if isinstance(root, dict) and (
        not sets or search.promise_as_row(root) > max(search.promise(*sets), 0)
    ):
        yield _lookup(root, file.stem) if _is_lookup(root, search) else _lone_row(file, data)
    elif sets:
        yield from chunks_of(sets, data, search.named)


def decode_document(decode: Callable[[Any], T], data: Document) -> T:
    try:
        return leniently(decode, data)
    except JSON_FAULTS as error:
        cause, line = damage_in(bytes(data), error)
        raise UnreadableError(f"{cause}. Mend it, or export it again.", line) from None


def _without_remarks(data: Document) -> Document:
    """The document without a comment or code fence around it, and with its lines in place."""
    start = _START.match(data)
    if not start or not bytes(start[0]).strip():
        return data
    body = bytes(data[start.end() :]).rstrip().removesuffix(b"```")
    return b"\n" * bytes(start[0]).count(b"\n") + body


def _open_or_split(data: bytes) -> Node:
    """The document's members, or the documents themselves if several follow one another."""
    try:
        opened: Node = _open(data)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        return _split(data)  # One damaged document fails here again, at the same place.
    return opened


def _is_lookup(root: dict[str, Raw], search: Search) -> bool:
    """Whether an object is a value for each id, such as the labels."""
    if search.is_partner:
        return True
    kinds = {type(decode_raw(raw)) for raw in islice(root.values(), SAMPLE_ROWS)}
    has_roles = roles_in(islice(root, SAMPLE_ROWS))
    return len(root) >= _FEWEST_LABELS and kinds in ({str}, {int}, {bool}) and not has_roles


def _lookup(root: dict[str, Raw], name: str) -> Chunk:
    columns: Columns = {OBJECT_KEY: list(root), name: list(root.values())}
    return Chunk(len(root), columns, partial(range, 1, len(root) + 1), hints=Hints(is_summary=True))


def _lone_row(file: Input, data: Document) -> Chunk:
    if len(data) > limits.ROW_BYTES:
        raise row_too_long(1)
    chunk = decode_one_by_one([bytes(data)], [1])
    chunk.hints = Hints(is_summary=".jsonl" not in file.path.suffixes)
    return chunk
