"""One JSON document: an array of rows or an object keyed by id, perhaps inside a wrapper."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import islice, pairwise
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Raw

from calibreport.read.formats.chunk import Chunk, chunk_of
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.json import jsonl
from calibreport.read.formats.json.rows import RowDecoder, decode_one_by_one
from calibreport.read.formats.json.values import (
    JSON_FAULTS,
    NULL,
    cause_of,
    decode_raw,
    is_array,
    is_object,
    leniently,
    mended,
)
from calibreport.read.mapping.patterns import bindings
from calibreport.read.mapping.roles import OBJECT_KEY, RUN_ROLES, candidates, roles_in
from calibreport.read.mapping.summaries import is_summary
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import (
    BLOCK_BYTES,
    Document,
    Input,
    UnreadableError,
    row_too_long,
)
from calibreport.text import as_name, listed

T = TypeVar("T")

NAME = "JSON"

_START = re.compile(rb"\s*+(?:(?://|```).*+\s*+)*+(?=\{\s*[\"'}/]|\[\s*[\[{\]/]|[\[{]\s*\Z)")
_SAMPLE_ROWS = 100
_MOST_MEMBERS = 40
_WRAPPER_DEPTH = 3
_SMALL_BYTES = 1 << 18
_open = msgspec.json.Decoder(list[Raw] | dict[str, Raw]).decode
_split = msgspec.json.Decoder(Raw).decode_lines


@dataclass
class _Table:
    """Something in the document that may be its rows."""

    path: str
    rows: Sequence[Raw]
    named: Sequence[str]
    keys: Sequence[str] = ()
    names: dict[str, str] = field(default_factory=dict)

    @cached_property
    def promise(self) -> int:
        """How many of a grade and a confidence it seems to hold."""
        sample = self.rows[:: len(self.rows) // _SAMPLE_ROWS + 1]
        small = [row for row in sample if len(row) < _SMALL_BYTES]
        rows = map(decode_raw, small if 2 * len(small) >= len(sample) else sample[:2])
        fields = chunk_of([row for row in rows if type(row) is dict], list).fields
        if is_summary(fields, len(self.rows)):
            return 0
        roles = roles_in(fields)
        is_named = any(bindings(name, fields) for name in self.named)
        return ("correct" in roles or is_named) + bool(roles & {"confidence", "response"})


def recognises(file: Input, head: bytes) -> bool:
    return _START.match(head) is not None


def read_any_json(file: Input) -> Iterator[Chunk]:
    return jsonl.read(file) if jsonl.recognises(file, file.head()) else read(file)


def read(file: Input) -> Iterator[Chunk]:
    data = _without_remarks(file.read_whole())
    root = decode_document(_open_or_split, data)
    if isinstance(root, dict) and (chunk := _by_columns(root)):
        yield chunk
        return
    named = file.options.named_fields
    table = _best(_tables(root, "", named))
    if isinstance(root, dict):
        small = {key: value for key, value in root.items() if len(value) < _SMALL_BYTES}
        own = {k: v for k, v in small.items() if not (is_object(v) or is_array(v))}
        lone = _Table("", [Raw(msgspec.json.encode(own))], named)
        if table is None or lone.promise > table.promise:
            if len(data) > limits.ROW_BYTES:
                raise row_too_long(1)
            chunk = decode_one_by_one([bytes(data)], [1])
            chunk.hints = Hints(is_summary=".jsonl" not in file.path.suffixes)
            yield chunk
            return
    if table:
        yield from _chunks(table, cache(partial(lines_of, table.rows, data)))


def decode_document(decode: Callable[[Any], T], data: Document) -> T:
    try:
        return leniently(decode, data)
    except JSON_FAULTS as error:
        data = mended(bytes(data))
        at = re.search(r"\(byte (\d+)\)", str(error))
        end = int(at[1]) if at else len(data.rstrip()) * ("truncated" in str(error))
        line = data.count(b"\n", 0, end) + 1
        raise UnreadableError(f"{cause_of(error)}. Mend it, or export it again.", line) from None


def lines_of(rows: Sequence[Raw], document: Document) -> list[int]:
    """The line on which each row starts."""
    data = mended(bytes(document))
    lines, line, start, end = [], 1, 0, 0
    for row in rows:
        text = mended(bytes(row))
        if (found := data.find(text, end)) >= 0:
            line += data.count(b"\n", start, found)
            start, end = found, found + len(text)
        lines.append(line)
    return lines


def _without_remarks(data: Document) -> Document:
    """The document without a comment or code fence around it, and with its lines in place."""
    start = _START.match(data)
    if not start or not bytes(start[0]).strip():
        return data
    return b"\n" * bytes(start[0]).count(b"\n") + bytes(data[start.end() :]).rstrip().removesuffix(
        b"```"
    )


def _open_or_split(data: bytes) -> list[Raw] | dict[str, Raw]:
    """The document's members, or the documents themselves if several follow one another."""
    try:
        opened: list[Raw] | dict[str, Raw] = _open(data)
    except msgspec.DecodeError as error:
        if "trailing characters" not in str(error):
            raise
        return _split(data)
    return opened


def _by_columns(root: dict[str, Raw]) -> Chunk | None:
    """A table stored a column at a time, as pandas does by default."""
    if len(roles_in(islice(root, _SAMPLE_ROWS)) & {"correct", "confidence", "response"}) < 2:
        return None
    columns = {name: decode_raw(value) for name, value in root.items()}
    first = next(iter(columns.values()))
    if not isinstance(first, list | dict) or any(
        type(column) is not type(first) or len(column) != len(first) for column in columns.values()
    ):
        return None
    if isinstance(first, dict):
        columns = {name: [column.get(key) for key in first] for name, column in columns.items()}
    return Chunk(len(first), columns, lambda: range(1, len(first) + 1), list(columns))


def _tables(node: list[Raw] | dict[str, Raw], path: str, named: Sequence[str]) -> list[_Table]:
    if isinstance(node, list):
        return [_Table(path, node, named)] if any(map(is_object, node)) or not path else []
    inner = []
    if path.count("/") < _WRAPPER_DEPTH:
        for key, value in islice(node.items(), _MOST_MEMBERS):
            with suppress(*JSON_FAULTS):
                if is_object(value) or is_array(value):
                    inner += _tables(_open(value), f"{path}/{key.replace('/', ' ')}", named)
    rows = {key: value for key, value in node.items() if is_object(value) or value == NULL}
    own = _Table(path, list(rows.values()), named, list(rows))
    is_keyed = len(rows) > 2 * (len(node) - len(rows))
    if is_keyed and not any(_outweighs(table, own) for table in inner):
        inner = [own]
    if inner:
        rest = {key: value for key, value in node.items() if inner[0] is not own or key not in rows}
        for table in inner:
            table.names = _names_in(rest, table.path.removeprefix(path)) | table.names
    return inner


def _outweighs(inner: _Table, outer: _Table) -> bool:
    """Whether an object of objects is a wrapper around `inner`, rather than keyed rows."""
    if len(inner.rows) > len(outer.rows):
        return bool(inner.promise) or not outer.promise
    if len(outer.rows) > _MOST_MEMBERS or not inner.promise:
        return False
    members = (_Table("", [row], outer.named) for row in outer.rows)
    return sum(member.promise >= inner.promise for member in members) < 2


def _names_in(wrapper: dict[str, Raw], path_to_rows: str) -> dict[str, str]:
    holder = path_to_rows.lstrip("/").partition("/")[0]
    members = islice(wrapper.items(), _MOST_MEMBERS)
    small = {k: decode_raw(v) for k, v in members if k != holder and len(v) < _SMALL_BYTES}
    chunk = chunk_of([small], list)
    names: dict[str, str] = {}
    for role in RUN_ROLES:
        for name in candidates(tuple(chunk.fields))[role]:
            value = chunk.values(name)[0]
            if isinstance(value, str) and 0 < len(as_name(value)) <= limits.LABEL_CHARACTERS:
                names.setdefault(role, as_name(value))
    return names


def _best(tables: list[_Table]) -> _Table | None:
    if len(tables) < 2:
        return next(iter(tables), None)
    best = max(tables, key=lambda table: (table.promise, len(table.rows)))
    rivals = [table.path[1:] for table in tables if table.promise == best.promise > 0]
    if len(rivals) > 1:
        raise UnreadableError(
            f"there are several sets of results, under {listed(rivals, 4)}. "
            "Put them in one list with a field that tells them apart, or in a file each."
        )
    return best


def _chunks(table: _Table, lines: Callable[[], list[int]]) -> Iterator[Chunk]:
    def lines_in(part: slice) -> list[int]:
        return lines()[part]

    decoder = RowDecoder()
    sizes = np.fromiter(map(len, table.rows), np.int64, len(table.rows))
    if sizes.max(initial=0) > limits.ROW_BYTES:
        raise row_too_long(lines()[sizes.argmax()])
    starts = np.flatnonzero(np.diff(sizes.cumsum() // BLOCK_BYTES, prepend=-1)).tolist()
    for start, stop in pairwise([*starts, len(sizes)]):
        part = slice(start, stop)
        rows, part_lines = table.rows[part], partial(lines_in, part)
        if table.keys:  # A null under a key is a question that got no answer.
            rows = [Raw(b"{}") if row == NULL else row for row in rows]
        chunk = decoder.decode(b"\n".join(rows), len(rows), part_lines)
        chunk = chunk or decode_one_by_one(list(map(bytes, rows)), part_lines())
        if table.keys and chunk.broken:
            line, cause = chunk.broken[0]
            raise UnreadableError(f"{cause}. Mend it, or export it again.", line)
        if table.keys:
            chunk.columns[OBJECT_KEY] = table.keys[part]
        chunk.hints = Hints(names=table.names)
        yield chunk
