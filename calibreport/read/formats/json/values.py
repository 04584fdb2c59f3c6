"""JSON as Python really writes it: with bare NaN and Infinity, and halves of emoji."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

JSON_FAULTS = (msgspec.DecodeError, UnicodeError, RecursionError)
NULL = msgspec.Raw(b"null")

_LONE_SURROGATE = re.compile(
    rb"\\u[dD](?:[89abAB]\w\w(?!\\u[dD][c-fC-F])|(?<!\\u[dD][89abAB]\w\w\\u[dD])[c-fC-F]\w\w)"
)
_CHECKER = json.JSONDecoder(object_pairs_hook=len, parse_int=len)  # It keeps nothing.
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_UNFINISHED = re.compile(r'"(?:[^"\\]++|\\.?)*+|\\?[\w.+-]{0,5}')
_CONSTANTS = {b"NaN": b"null", b"-Infinity": b'"-inf"', b"Infinity": b'"inf"'}
decode_any = msgspec.json.Decoder().decode
items_of = msgspec.json.Decoder(list[msgspec.Raw]).decode
members_of = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def leniently(decode: Callable[[Any], T], data: bytes | memoryview) -> T:
    """Decode, and if that fails mend what msgspec is stricter about than Python is."""
    try:
        return decode(data)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        return decode(mended(bytes(data)))


def decode_raw(raw: msgspec.Raw) -> Any:
    """A value that was skipped, and whose text and numbers are therefore still unchecked."""
    try:
        return decode_any(raw)
    except JSON_FAULTS:
        return bytes(raw).decode(errors="replace")


def is_object(raw: msgspec.Raw) -> bool:
    return memoryview(raw)[0] == ord("{")


def is_array(raw: msgspec.Raw) -> bool:
    return memoryview(raw)[0] == ord("[")


def damage_in(data: bytes, error: Exception) -> tuple[str, int | None]:
    """Why decoding raised this error, and on which line. Only Python's own decoder tells where."""
    if isinstance(error, UnicodeError):
        return "the text is not UTF-8", None
    text, ends = data.decode("latin-1").rstrip(" \t\r\n"), [0]
    try:
        while start := _NOT_SPACE.search(text, ends[-1]):  # Documents may follow one another.
            ends.append(_CHECKER.raw_decode(text, start.start())[1])
    except RecursionError:
        return "the JSON is nested too deeply", None
    except json.JSONDecodeError as fault:
        if start and fault.pos > start.start() and _UNFINISHED.fullmatch(text, fault.pos):
            return "the JSON is cut off", text.count("\n") + 1
        return f"this is not valid JSON ({re.sub('( starting)? at$', '', fault.msg)})", fault.lineno
    if ends[2:]:
        return "one JSON value runs into another", text.count("\n", 0, ends[1]) + 1
    return f"this JSON cannot be used ({str(error)[:100]})", None


def mended(data: bytes) -> bytes:
    """The same JSON, on the same lines, in the form that the standard allows."""
    data = _LONE_SURROGATE.sub(rb"\\ufffd", data)
    for constant, replacement in _CONSTANTS.items():
        *pieces, last = data.split(constant)
        parts, in_string = [], 0
        for piece in pieces:
            in_string ^= piece.replace(b"\\\\", b"").replace(b'\\"', b"").count(b'"') % 2
            parts += [piece, constant if in_string else replacement]
        data = b"".join([*parts, last])
    return data
