"""Turn a column of cells into an array, in which 0 always stands for no value."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
import numpy as np
from numpy.typing import DTypeLike, NDArray
from xxhash import xxh3_64_intdigest

from calibreport.read.formats.chunk import Column
from calibreport.read.values.numbers import STATED
from calibreport.text import as_text, quoted

Array = NDArray[Any]


def per_distinct(values: Column, rule: Callable[[Any], Any], dtype: DTypeLike) -> NDArray[Any]:
    """Apply a rule to a column, calling it once for each distinct value."""
    first, size = values[0], len(values)
    if type(first) is str and values[-1] == first and values.count(first) == size:
        return np.array([rule(first)], dtype).repeat(size)
    if type(first) is bool:
        with suppress(TypeError, ValueError, IndexError):  # Some other value is among them.
            flags = np.frombuffer(bytearray(values), np.uint8)
            if 0 < np.count_nonzero(flags) < size:
                return np.array([rule(False), rule(True)], dtype).take(flags)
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
    if type(first := values[0]) is bool or (type(first) is str and first.isalpha()):
        return None
    with suppress(msgspec.ValidationError, UnicodeError):
        # This takes numbers as JSON spells them, in quotes or not, and is the quickest.
        return np.fromiter(msgspec.convert(values, list[float], strict=False), np.float64)
    kinds = set(map(type, values))
    if str in kinds and "" in values:
        values = [None if value == "" else value for value in values]
    with suppress(ValueError, OverflowError):
        if kinds <= {float, int, str, type(None)}:
            return np.array(values, np.float64)
    return None


def attempt_number(value: object) -> int:
    """One more than the attempt's number, or a checksum if it has a name instead."""
    text = as_text(value)
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text) + 1
    return zlib.crc32(text.encode()) % 999_999_999 + 1 if text else 0


def hashed(text: str) -> int:
    return xxh3_64_intdigest(text.encode()) if text else 0


def filled(array: Array) -> NDArray[np.bool_]:
    mask: NDArray[np.bool_] = (array["form"] if array.dtype == STATED else array) != 0
    return mask


def codes_in(codes: Array) -> list[int]:
    """The small codes that an array holds, found without sorting."""
    if (low := codes.min()) == (high := codes.max()):
        return [int(low)]
    used = np.zeros(int(high) + 1, bool)
    used[codes] = True
    return np.flatnonzero(used).tolist()


def mixed(keys: Array, *others: Array) -> Array:
    """One key for each combination of values. Where the others are all 0, it is the key itself."""
    for power, other in enumerate(others, 1):
        keys = keys + other * np.uint64(pow(0x9E3779B97F4A7C15, power, 1 << 64))
    return keys
