"""What the one pass over a file keeps: each field that could serve a role, as a compact array.

Fields are chosen only afterwards, because a run often starts with failures that lack them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np

from calibreport.read.formats.hints import Hints
from calibreport.read.sources.inputs import Input
from calibreport.read.survey.sample import Sample
from calibreport.read.values.columns import Array, filled
from calibreport.read.values.numbers import STATED

Kind = Literal[
    "grade",
    "confidence",
    "probability",
    "reply",
    "label",
    "class",
    "id",
    "hash",
    "attempt",
    "name",
    "text",
    "kept",
]
"""How a field was read. One field may be read in several ways.

A "class" is the label with the largest probability, and a "hash" stands for a question's input.
"""

TYPES: dict[Kind, np.dtype] = {
    "grade": np.dtype(np.uint8),
    "confidence": STATED,
    "probability": STATED,
    "reply": STATED,
    "label": np.dtype(np.uint64),
    "class": np.dtype(np.uint64),
    "id": np.dtype(np.uint64),
    "hash": np.dtype(np.uint64),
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
    words: Mapping[str, Mapping[int, str]]
    """The text of each field's first labels."""
    classes: Mapping[str, int]
    """How many probabilities each field's lists hold."""
    sample: Sample
    sections: Sequence[str] = ()
    """The fields that say which of the file's several sets of rows each row is from."""
    rows: Array | None = None
    """Each row's number in the file, if some have been left out."""
    borrowed: Mapping[str, tuple[Input, Array]] = field(default_factory=dict)
    """For each field that was joined on, its file and each row's number there."""

    def take(self, keep: Array) -> Self:
        """The rows for which `keep` is true."""
        numbers = np.flatnonzero(keep) if self.rows is None else self.rows[keep]
        arrays = {key: array[keep] for key, array in self.arrays.items()}
        return replace(
            self,
            size=len(numbers),
            arrays={k: a for k, a in arrays.items() if k[0] not in TYPES or filled(a).any()},
            sample=self.sample.take(keep),
            rows=numbers,
            borrowed={name: (file, rows[keep]) for name, (file, rows) in self.borrowed.items()},
        )

    def numbers_of(self, rows: slice | Array) -> Array:
        """Some rows' numbers in the file."""
        if self.rows is not None:
            return self.rows[rows].astype(np.uint32)
        if isinstance(rows, slice):
            return np.arange(*rows.indices(self.size), dtype=np.uint32)
        return rows.astype(np.uint32, copy=False)

    def place_of(self, file: Input, name: str, rows: Array) -> tuple[Input, Array]:
        """The file in which some rows have a field, and their numbers in it."""
        file, numbers = self.borrowed.get(name, (file, self.rows))
        return file, rows if numbers is None else numbers[rows]

    def labels_in(self, name: str) -> list[str]:
        """A field's labels in order, as far as their text was kept."""
        keys = np.array(list(self.words.get(name, ())), np.uint64)
        used = keys[np.isin(keys, self.column("label", name))]
        return sorted(self.words[name][key] for key in used.tolist())

    def has(self, kind: Kind, name: str) -> bool:
        return (kind, name) in self.arrays

    def column(self, kind: Kind, *spellings: str) -> Array:
        """Each row's value from the first of these fields that has one."""
        arrays = [self.arrays[kind, name] for name in spellings if self.has(kind, name)]
        column, *others = arrays or [np.zeros(self.size, TYPES[kind])]
        for other in others:
            column = np.where(filled(column), column, other)
        return column
