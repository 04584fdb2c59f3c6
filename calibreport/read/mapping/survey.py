"""What the one pass over a file keeps: each field that could serve a role, as a compact array.

Fields are chosen only afterwards, because a run often starts with failures that lack them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from calibreport.read.formats.hints import Hints
from calibreport.read.values.columns import Array, filled
from calibreport.read.values.numbers import STATED

Kind = Literal["grade", "confidence", "reply", "label", "id", "attempt", "name", "text", "kept"]
"""How a field was read. One field may be read in several ways."""

TYPES: dict[Kind, np.dtype] = {
    "grade": np.dtype(np.uint8),
    "confidence": STATED,
    "reply": STATED,
    "label": np.dtype(np.uint64),
    "id": np.dtype(np.uint64),
    "attempt": np.dtype(np.uint32),
    "name": np.dtype(np.uint16),
}
KINDS: dict[str, Kind] = {
    "correct": "grade",
    "confidence": "confidence",
    "recorded_confidence": "confidence",
    "response": "reply",
    "id": "id",
    "attempt": "attempt",
    **dict.fromkeys(("model", "benchmark", "variant"), "name"),
}
TOO_MANY = "\0too many"
"""It stands for every further name in a field that has had too many to keep."""


@dataclass(frozen=True)
class Survey:
    format: str
    size: int
    broken: int
    """Rows that could not be read, and are not among the `size`."""
    fields: tuple[str, ...]
    hints: Hints
    arrays: Mapping[tuple[Kind, str], Array]
    """A field with no values has none."""
    names: Sequence[str]
    """What the codes of the kind "name" stand for."""
    id_blocks: Mapping[str, Sequence[bytes]]

    def has(self, kind: Kind, field: str) -> bool:
        return (kind, field) in self.arrays

    def column(self, kind: Kind, *spellings: str) -> Array:
        """Each row's value from the first of these fields that has one."""
        arrays = [self.arrays[kind, field] for field in spellings if self.has(kind, field)]
        column, *others = arrays or [np.zeros(self.size, TYPES[kind])]
        for other in others:
            column = np.where(filled(column), column, other)
        return column
