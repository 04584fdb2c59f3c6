"""Decode many JSON objects at once into columns, leaving long text undecoded."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from operator import iadd
from typing import Any, Literal

import msgspec
from msgspec.structs import astuple

from calibreport.read.formats.chunk import Broken, Chunk, Columns, chunk_of
from calibreport.read.formats.json.values import JSON_FAULTS, NULL, damage_in, decode_any, leniently
from calibreport.read.mapping.roles import RUN_ROLES, role_of
from calibreport.text import quoted

Lines = Callable[[], Sequence[int]]
Shape = tuple[tuple[str, Any], ...]

_SCALAR = None | bool | int | float | str
_LONG_TEXT = 200
_FEW_ROWS, _MANY_ROWS = 20, 500
_MOST_KEYS = 200
_decode_objects = msgspec.json.Decoder(dict[str, Any]).decode_lines


class RowDecoder:
    """Decodes into structs of the shape seen so far, which is several times faster than dicts.

    A field that is new, or has a new kind of value, fails that. Its block is then decoded in
    full and the shape grows, so that no field is missed however late it comes.
    """

    def __init__(self) -> None:
        self._shape: dict[str, Any] = {}
        self._in_use: set[str] = set()
        self._are_guesses_good = True

    def decode(self, block: bytes, count: int, lines: Lines) -> Chunk | None:
        """The `count` objects in a block, or None if it holds anything else."""
        if not self._shape and count > _FEW_ROWS:
            self.decode(block[: block.find(b"\n")], 1, lines)
        if 0 < len(self._shape) <= _MOST_KEYS:
            if self._are_guesses_good and (guesses := self._guesses(block, count)):
                if chunk := self._decode_structs(block, count, lines, guesses):
                    return chunk
                self._are_guesses_good = False
            if chunk := self._decode_structs(block, count, lines, {}):
                return chunk
        with suppress(*JSON_FAULTS):
            if len(rows := leniently(_decode_objects, block)) == count:
                self._learn(chunk := chunk_of(rows, lines))
                return chunk
        return None

    def _guesses(self, block: bytes, count: int) -> dict[str, Any]:
        """Quicker types. Text that is in use is passed over once, and a constant is not copied."""
        constants = _constants(block) if count > _MANY_ROWS else {}
        texts = {key: Any for key in self._in_use if key in self._shape}
        return texts | {key: Literal[value] for key, value in constants.items()}

    def _decode_structs(
        self, block: bytes, count: int, lines: Lines, guesses: dict[str, Any]
    ) -> Chunk | None:
        shape = self._shape | guesses
        try:
            rows = leniently(_struct_decoder(tuple(shape.items())), block)
        except (*JSON_FAULTS, ValueError):
            return None
        if len(rows) != count:
            return None
        cells: list[Any] = reduce(iadd, map(astuple, rows), [])
        columns: Columns = {key: cells[n :: len(shape)] for n, key in enumerate(shape)}
        nested = [key for key, kind in shape.items() if kind in (Any, msgspec.Raw)]
        return Chunk(count, columns, lines, nested, texts_in_use=self._in_use)

    def _learn(self, chunk: Chunk) -> None:
        for key, column in chunk.columns.items():
            kinds = set(map(type, column))
            if dict in kinds:
                self._shape[key] = Any
            elif list in kinds or (str in kinds and any(map(_is_long_text, column[:_FEW_ROWS]))):
                self._shape[key] = msgspec.Raw
            else:
                self._shape.setdefault(key, _SCALAR)


def _is_long_text(value: object) -> bool:
    return type(value) is str and len(value) > _LONG_TEXT


def _constants(block: bytes) -> dict[str, str]:
    """The names of a run that a block starts and ends with."""
    with suppress(*JSON_FAULTS, ValueError):
        ends = block[: block.find(b"\n") + 1] + block[block.rfind(b"\n", 0, -1) :]
        first, last = _decode_objects(ends)
        return {
            key: value
            for key, value in first.items()
            if type(value) is str and value == last.get(key) and role_of(key).role in RUN_ROLES
        }
    return {}


@lru_cache(maxsize=32)
def _struct_decoder(shape: Shape) -> Callable[[bytes], list[Any]]:
    fields = [
        (f"f{n}", kind, msgspec.field(name=key, default=NULL if kind is msgspec.Raw else None))
        for n, (key, kind) in enumerate(shape)
    ]
    row = msgspec.defstruct("Row", fields, forbid_unknown_fields=True, gc=False)
    return msgspec.json.Decoder(row).decode_lines


def decode_one_by_one(texts: Sequence[bytes], lines: Sequence[int]) -> Chunk:
    """The slow way, which tells the rows that are broken from the rest."""
    rows, kept, broken = [], [], []
    for line, text in zip(lines, texts, strict=True):
        try:
            row = leniently(decode_any, text)
            cause = "" if type(row) is dict else "a row must be a JSON object"
        except JSON_FAULTS as error:
            cause, _ = damage_in(text, error)
        if cause:
            broken.append(Broken(line, f"{cause}: {quoted(text[:80].decode(errors='replace'))}"))
        else:
            rows.append(row)
            kept.append(line)
    chunk = chunk_of(rows, lambda: kept)
    chunk.broken = broken
    return chunk
