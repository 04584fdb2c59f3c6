"""The first pass over a file: every field that could serve a role, as a compact array.

Fields are chosen only afterwards, because a run often starts with failures that lack them.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibreport.read.formats.chunk import Chunk, Column, Edition
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.mapping.roles import NAMES, RUN_ROLES, candidates, is_judges, matches
from calibreport.read.sources import limits
from calibreport.read.values.cells import attempt_number, per_distinct, question_keys
from calibreport.read.values.confidence import is_hundred, read_stated
from calibreport.read.values.grades import match_grades, read_grades
from calibreport.read.values.numbers import STATED, Form
from calibreport.read.values.replies import read_replies
from calibreport.text import as_name, as_text

Array = NDArray[Any]

SLICE = "slice"
MATCH = "--match"
TOO_MANY = 1
"""The code for every label of a field that has had too many to keep."""

_TOO_MANY_LABEL = "\0too many"
_MOST_FIELDS = 10_000
_JUDGES_OWN_FIELDS = ("model_answer", "extracted_final_answer")


class TooBrokenError(Exception):
    """So many rows cannot be read that there is no point in going on."""


def filled(array: Array) -> NDArray[np.bool_]:
    mask: NDArray[np.bool_] = (array["form"] if array.dtype == STATED else array) != 0
    return mask


class Scan:
    def __init__(self, format_name: str, options: ReadOptions, by: Sequence[str]) -> None:
        self.format, self.options, self.by = format_name, options, by
        self.size = self.broken = 0
        self.fields: dict[str, None] = {}
        self.pinned: dict[str, dict[str, None]] = {}
        self.names: dict[str, str] = {}
        self.notes: dict[str, None] = {}
        self.stem: str | None = None
        self.is_summary = False
        self.edition: Edition | None = None
        self.labels = {"": 0, _TOO_MANY_LABEL: TOO_MANY}
        self._label_counts: Counter[str] = Counter()
        self._columns: dict[tuple[str, str], tuple[np.dtype[Any], bytearray]] = {}
        self._has_confidence = False

    def candidates(self, role: str, fields: Iterable[str] | None = None) -> list[str]:
        """The fields that could serve a role, best first."""
        fields = tuple(self.fields if fields is None else fields)
        if named := self.by if role == SLICE else self.options.field.get(role):
            return list(dict.fromkeys(f for name in named for f in matches(name, fields)))
        if role in self.pinned:
            return [name for name in self.pinned[role] if name in fields]
        return candidates(fields).get(role, [])

    def is_judges(self, name: str) -> bool:
        """Whether a judge wrote this confidence: its name says so, or its neighbours do."""
        parent = name[: name.rfind(".") + 1]
        return (
            is_judges(name)
            or name.startswith("scores.")
            or any(parent + other in self.fields for other in _JUDGES_OWN_FIELDS)
        )

    def has_values(self, role: str, name: str) -> bool:
        return (role, name) in self._columns

    def take(self, role: str, name: str) -> Array:
        """A field's array for the whole file. The scan lets go of it, to save memory."""
        kind, data = self._columns.pop((role, name))
        data += bytes(self.size * kind.itemsize - len(data))
        return np.frombuffer(data, kind)

    def add(self, chunk: Chunk) -> None:
        self._add_fields(chunk.fields)
        for role, pinned in chunk.roles.items():
            self.pinned.setdefault(role, {}).update(dict.fromkeys(pinned))
        self.names.update(chunk.names)
        self.notes.update(dict.fromkeys(chunk.notes))
        self.stem, self.is_summary, self.edition = chunk.stem, chunk.is_summary, chunk.edition
        self.broken += len(chunk.broken)
        if self.broken > limits.BROKEN_ROWS and not self.options.skip_invalid:
            raise TooBrokenError(
                f"Over {limits.BROKEN_ROWS:,} rows are like this, so reading stopped. Mend them, "
                "or leave them out with --skip-invalid."
            )
        if chunk.size:
            self._add_rows(chunk)
            self.size += chunk.size

    def extend(self, later: "Scan") -> None:
        """Join on the scan of the next span of the same JSONL file."""
        self._add_fields(later.fields)
        labels = list(later.labels)
        for role, name in list(later._columns):
            array = later.take(role, name)
            if role in (*RUN_ROLES, SLICE):
                used, codes = distinct(array), np.zeros(len(labels), np.uint16)
                codes[used] = [self._label_code(name, labels[code]) for code in used]
                array = codes[array]
            self._keep(role, name, array)
        self.size += later.size
        self.broken += later.broken

    def _add_fields(self, fields: Iterable[str]) -> None:
        # Keys that are really data, such as tokens, must not pile up without end.
        if len(self.fields) > _MOST_FIELDS:
            fields = [f for role in (*NAMES, SLICE) for f in self.candidates(role, fields)]
        self.fields.update(dict.fromkeys(fields))

    def _add_rows(self, chunk: Chunk) -> None:
        fields = tuple(chunk.fields)
        if self.options.match:
            best = [next(iter(matches(name, fields)), None) for name in self.options.match]
            self._keep("correct", MATCH, match_grades(*map(chunk.values, best)))
        suspect = np.zeros(chunk.size, bool)
        for name in self.candidates("confidence", fields):
            self._keep("confidence", name, stated := read_stated(_unless_failed(chunk, name)))
            self._has_confidence = self._has_confidence or has_numbers(stated)
            if self.is_judges(name):
                suspect |= is_hundred(stated)
        # Replies are most of a file's bytes, so only those that can matter are decoded.
        rows = np.flatnonzero(suspect).tolist() if self._has_confidence else None
        for name in self.candidates("response", fields) if rows != [] else ():
            replies = np.zeros(chunk.size, STATED)
            replies[rows or slice(None)] = read_replies(chunk.values(name, rows))
            self._keep("response", name, replies)
        for name in self.candidates("correct", fields):
            self._keep("correct", name, read_grades(_unless_failed(chunk, name), self.options))
        for role in ("id", "attempt", "recorded_confidence", *RUN_ROLES, SLICE):
            for name in self.candidates(role, fields):
                self._keep(role, name, self._read(role, name, chunk.values(name)))

    def _keep(self, role: str, name: str, array: Array) -> None:
        if filled(array).any():
            # A bytearray grows in place, where joining arrays would need twice the memory.
            kind, data = self._columns.setdefault((role, name), (array.dtype, bytearray()))
            data += bytes(self.size * kind.itemsize - len(data))
            data += array.view(np.uint8).data

    def _read(self, role: str, name: str, values: Column) -> Array:
        if role == "id":
            return question_keys(values)
        if role == "attempt":
            return per_distinct(values, attempt_number, np.uint32)
        if role == "recorded_confidence":
            return read_stated(values)
        return per_distinct(values, partial(self._label_code, name), np.uint16)

    def _label_code(self, field: str, value: object) -> int:
        if self._label_counts[field] > limits.RUNS or value == _TOO_MANY_LABEL:
            return TOO_MANY
        if (label := as_name(value)) not in self.labels:
            if len(self.labels) > np.iinfo(np.uint16).max:
                return TOO_MANY
            self.labels[label] = len(self.labels)
            self._label_counts[field] += 1
        return self.labels[label]


def distinct(codes: Array) -> Array:
    """The codes in use, found without sorting."""
    if (low := codes.min()) == (high := codes.max()):
        return np.array([low])
    used = np.zeros(int(high) + 1, bool)
    used[codes] = True
    return np.flatnonzero(used)


def has_numbers(stated: Array) -> bool:
    return bool(((stated["form"] == Form.BARE) | (stated["form"] == Form.SHARE)).any())


def _unless_failed(chunk: Chunk, name: str) -> Column:
    """A field's values, less those of a judge that failed and stored "no" at 0."""
    values = chunk.values(name)
    if not is_judges(parent := name.rpartition(".")[0]):
        return values
    for field in chunk.fields:
        if f"{field}.".startswith(f"{parent}.error."):
            failed = [as_text(e).lower() not in ("", "false", "0") for e in chunk.values(field)]
            values = [None if error else value for value, error in zip(values, failed, strict=True)]
    return values
