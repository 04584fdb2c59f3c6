"""Question ids, and the 64-bit keys that stand for them in every later stage."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from calibreport.text import as_text

Keys = NDArray[np.uint64]

ROW_KEYS = 1 << 48
"""Keys below this stand for rows with no id. A hash falls there once in 65,536 times."""

_TIDY_BYTES = b"\n" + bytes(range(ord("$"), ord("~") + 1))
_HASHED_ID = re.compile(rb"#[0-9a-f]{16}")
_SAFE_ID = re.compile(r"[\w.:/@+-]{1,64}", re.ASCII)


@dataclass(frozen=True)
class QuestionIds:
    """The text of ids. It stays in blocks of lines, which cost little, until it is asked for."""

    blocks: frozenset[bytes] = frozenset()

    def of(self, keys: Keys) -> list[str | None]:
        """The id for each key, or None where the row had none."""
        return list(map(self.by_key.get, keys.tolist()))

    @cached_property
    def by_key(self) -> dict[int, str]:
        found: dict[int, str] = {}
        for block in sorted(self.blocks):
            found.update(zip(keys_of(block).tolist(), block.decode().split("\n"), strict=True))
        found.pop(0, None)
        return found


def id_lines(ids: Sequence[Any]) -> bytes:
    """The ids as clean text, one a line."""
    with suppress(TypeError, UnicodeError):
        texts = map(str, ids) if type(ids[0]) is int and set(map(type, ids)) == {int} else ids
        block = "\n".join(texts).encode()
        has_floats = b"." in block and b".0\n" in block + b"\n"
        is_tidy = not (has_floats or block.translate(None, _TIDY_BYTES))
        if is_tidy and block.count(b"\n") == len(ids) - 1:
            return block
    return "\n".join(map(as_text, ids)).encode()


def keys_of(block: bytes) -> Keys:
    """The key of each line: its hash, or 0 if it is empty. `convert` writes a key as #hex."""
    lines = block.split(b"\n")
    key = xxh3_64_intdigest if b"#" not in block and all(lines) else _key
    return np.fromiter(map(key, lines), np.uint64, len(lines))


def _key(line: bytes) -> int:
    return (
        int(line[1:], 16) if _HASHED_ID.fullmatch(line) else len(line) and xxh3_64_intdigest(line)
    )


def publishable_id(text: str | None, key: int) -> str:
    """An id that is read back as the same key, and that cannot be question text."""
    return text if text and _SAFE_ID.fullmatch(text) else f"#{key:016x}"
