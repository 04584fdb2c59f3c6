"""JSON as Python really writes it: with bare NaN and Infinity, and halves of emoji."""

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


def cause_of(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if isinstance(error, UnicodeError):
        return "the text is not UTF-8"
    if "truncated" in str(error):
        return "the JSON is cut off"
    detail = re.sub(r"JSON is malformed: | \(byte \d+\)", "", str(error))
    return f"this is not valid JSON ({detail[:100]})"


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
