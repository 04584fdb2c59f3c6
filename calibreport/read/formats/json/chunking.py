"""The sets of rows that were found in a document, as chunks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

import numpy as np
from msgspec import Raw

from calibreport.read.formats.chunk import Chunk, Columns
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.json.row_sets import RowSet, fields_of, section_field
from calibreport.read.formats.json.rows import RowDecoder, decode_one_by_one
from calibreport.read.formats.json.values import NULL, mended
from calibreport.read.formats.tables.headers import NO_HEADER
from calibreport.read.mapping.patterns import fields_named
from calibreport.read.mapping.roles import OBJECT_KEY, RUN_ROLES, plain, roles_in
from calibreport.read.refusals import UnreadableError, row_too_long
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import BLOCK_BYTES, Document
from calibreport.text import listed

_CHUNK_ROWS = 10_000


def chunks_of(sets: Sequence[RowSet], data: Document, named: Sequence[str]) -> Iterator[Chunk]:
    chunks = _column_chunks(sets) if sets[0].columns else _row_chunks(sets, data)
    return _labelled(chunks, sets, named)


def _lines_of(rows: Sequence[Raw], document: Document) -> list[int]:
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


def _row_chunks(sets: Sequence[RowSet], data: Document) -> Iterator[Chunk]:
    written = [row for each in sets for row in each.rows]
    lines, decoder = cache(partial(_lines_of, written, data)), RowDecoder()

    def lines_in(part: slice) -> list[int]:
        return lines()[part]

    sizes = np.fromiter(map(len, written), np.int64, len(written))
    if sizes.max(initial=0) > limits.ROW_BYTES:
        raise row_too_long(lines()[sizes.argmax()])
    starts = np.flatnonzero(np.diff(sizes.cumsum() // BLOCK_BYTES, prepend=-1)).tolist()
    # Keys go by position, so no row may be left out of a chunk that has them.
    has_keys = len(sets) > 1 or bool(sets[0].keys)
    for start, stop in pairwise([*starts, len(sizes)]):
        rows, own_lines = written[start:stop], partial(lines_in, slice(start, stop))
        if has_keys:  # A null is a question that got no answer.
            rows = [Raw(b"{}") if row == NULL else row for row in rows]
        chunk = decoder.decode(b"\n".join(rows), len(rows), own_lines)
        chunk = chunk or decode_one_by_one(list(map(bytes, rows)), own_lines())
        if has_keys and chunk.broken:
            line, cause = chunk.broken[0]
            raise UnreadableError(f"{cause}. Mend it, or export it again.", line)
        yield chunk


def _column_chunks(sets: Sequence[RowSet]) -> Iterator[Chunk]:
    """Messages give a row's position, from 1, as its line."""
    for each in sets:
        if len(set(map(len, each.columns.values()))) > 1:
            lengths = (f"{name} has {len(cells):,}" for name, cells in each.columns.items())
            raise UnreadableError(
                f"its fields differ in their numbers of values: {listed(lengths)}. "
                "Write null where a row has none."
            )
        for start in range(0, len(each), _CHUNK_ROWS):
            stop = min(start + _CHUNK_ROWS, len(each))
            columns: Columns = {name: cells[start:stop] for name, cells in each.columns.items()}
            yield Chunk(stop - start, columns, partial(range, start + 1, stop + 1), list(columns))


def _labelled(
    chunks: Iterator[Chunk], sets: Sequence[RowSet], named: Sequence[str]
) -> Iterator[Chunk]:
    """The chunks, with what the document says of each row from outside it."""
    fields, sizes = fields_of(sets), list(map(len, sets))
    by_set: dict[str, Sequence[str | None]] = {}
    for level in range(max(len(each.route) for each in sets)):
        name = section_field(level)
        name = f"outer_{name}" if name in map(plain, fields) else name
        keys = [next(iter(each.route[level:]), None) for each in sets]
        if len(set(keys)) > 1 or fields_named(named, (name,)):
            by_set[name] = keys
    sections = tuple(by_set)
    shared = {k: v for k, v in sets[0].names.items() if all(s.names.get(k) == v for s in sets)}
    for role in (role for role in RUN_ROLES if role not in {*shared, *roles_in(fields)}):
        if any(role in each.names for each in sets):
            by_set[role] = [each.names.get(role) for each in sets]
    by_row = {name: np.array(keys, object).repeat(sizes).tolist() for name, keys in by_set.items()}
    if any(each.keys for each in sets):
        by_row[OBJECT_KEY] = [key for each in sets for key in each.keys or [""] * len(each)]
    hints, start = Hints(names=shared, notes=[NO_HEADER] * sets[0].is_headless), 0
    for chunk in chunks:
        own = {name: cells[start : start + chunk.size] for name, cells in by_row.items()}
        yield replace(chunk, columns=chunk.columns | own, hints=hints, sections=sections)
        start += chunk.size
