"""Turn a column of cells into an array, in which 0 always stands for no value."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from xxhash import xxh3_64_intdigest

from calibreport.read.formats.chunk import Column
from calibreport.text import as_text, quoted

ROW_KEYS = 1 << 48
"""Keys below this stand for rows with no id. A hash falls there once in 65,536 times."""

_TIDY_BYTES = b"\n" + bytes(range(ord("$"), ord("~") + 1))
_POINT_ZERO = re.compile(rb"\.0$", re.MULTILINE)
_HASHED_ID = re.compile(r"#[0-9a-f]{16}")
_SAFE_ID = re.compile(r"[\w.:/@+-]{1,64}", re.ASCII)


def per_distinct(values: Column, rule: Callable[[Any], Any], dtype: DTypeLike) -> NDArray[Any]:
    """Apply a rule to a column, calling it once for each distinct value."""
    if (
        type(values[0]) is str
        and values[-1] == values[0]
        and values.count(values[0]) == len(values)
    ):
        return np.array([rule(values[0])], dtype).repeat(len(values))
    try:
        results = dict.fromkeys(values)
    except TypeError:
        values = [quoted(v) if v.__hash__ is None else v for v in values]
        results = dict.fromkeys(values)
    for value in results:
        results[value] = rule(value)
    return np.fromiter(map(results.__getitem__, values), dtype, len(values))


def as_numbers(values: Column) -> NDArray[np.float64] | None:
    """A column that holds only plain numbers and gaps, which then needs no rule for each value."""
    if type(values[0]) is bool:
        return None
    kinds = set(map(type, values))
    if str in kinds and "" in values:
        values = [None if value == "" else value for value in values]
    with suppress(ValueError, OverflowError):
        if kinds <= {float, int, str, type(None)}:
            return np.array(values, np.float64)
    return None


def question_keys(ids: Column) -> NDArray[np.uint64]:
    """The hash of each id's text."""
    with suppress(TypeError, UnicodeError):
        texts = map(str, ids) if type(ids[0]) is int and set(map(type, ids)) == {int} else ids
        joined = "\n".join(texts).encode()
        # Most ids need no tidying, and can be hashed in bulk.
        if not joined.translate(None, _TIDY_BYTES) and not _POINT_ZERO.search(joined):
            parts = joined.split(b"\n")
            if len(parts) == len(ids) and all(parts):
                return np.fromiter(map(xxh3_64_intdigest, parts), np.uint64, len(ids))
    return np.fromiter(map(_question_key, ids), np.uint64, len(ids))


def _question_key(value: object) -> int:
    text = as_text(value)
    if _HASHED_ID.fullmatch(text):
        return int(text[1:], 16)
    return xxh3_64_intdigest(text.encode()) if text else 0


def publishable_id(value: object, key: int) -> int | str:
    """An id that is read back as the same key, and that cannot be question text."""
    if type(value) is int or (type(value) is str and _SAFE_ID.fullmatch(value)):
        return value
    return text if _SAFE_ID.fullmatch(text := as_text(value)) else f"#{key:016x}"


def attempt_number(value: object) -> int:
    """One more than the attempt's number, or a checksum if it has a name instead."""
    text = as_text(value)
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text) + 1
    return zlib.crc32(text.encode()) % 999_999_999 + 1 if text else 0
