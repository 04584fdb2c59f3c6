"""The first pass over a file: every field that could serve a role, as a compact array.

Fields are chosen only afterwards, because a run often starts with failures that lack them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibreport.read import limits
from calibreport.read.cells import attempt_number, per_distinct, question_keys
from calibreport.read.chunk import Chunk, Column, Edition
from calibreport.read.confidence import read_stated
from calibreport.read.grades import match_grades, read_grades
from calibreport.read.options import ReadOptions
from calibreport.read.replies import read_replies
from calibreport.read.roles import NAMES, RUN_ROLES, candidates, is_judges, matches
from calibreport.read.stated import STATED, Form
from calibreport.read.text import as_name, as_text

Array = NDArray[Any]

SLICE = "slice"
MATCH = "--match"
TOO_MANY = 1
"""The code for every label of a field that has had too many to keep."""

_JUDGES_OWN_FIELDS = ("model_answer", "extracted_final_answer")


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
        self.is_summary = False
        self.edition: Edition | None = None
        self.labels = {"": 0, "\0": TOO_MANY}
        self._label_counts: Counter[str] = Counter()
        self._parts: dict[tuple[str, str], list[tuple[int, Array]]] = defaultdict(list)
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
        return (role, name) in self._parts

    def take(self, role: str, name: str) -> Array:
        """A field's array for the whole file. It can be taken once, which halves peak memory."""
        parts = self._parts.pop((role, name))
        if len(parts[0][1]) == self.size:
            return parts[0][1]
        whole = np.zeros(
            self.size, max((part.dtype for _, part in parts), key=lambda d: d.itemsize)
        )
        while parts:
            start, part = parts.pop()
            whole[start : start + len(part)] = part
        return whole

    def add(self, chunk: Chunk) -> None:
        self._describe(chunk.fields, chunk.roles, chunk.names, chunk.notes)
        self.is_summary, self.edition = chunk.is_summary, chunk.edition
        self.broken += len(chunk.broken)
        if not chunk.size:
            return
        if self.options.match:
            best = [next(iter(matches(name, chunk.fields)), None) for name in self.options.match]
            self._keep("correct", MATCH, match_grades(*map(chunk.values, best)))
        for role in (*NAMES, SLICE):
            if role in self.options.set or (role == "response" and not self._needs_replies()):
                continue
            for name in self.candidates(role, chunk.fields):
                self._keep(role, name, self._read(role, name, _trusted(chunk, role, name)))
        self.size += chunk.size

    def extend(self, later: "Scan") -> None:
        """Join on the scan of the next part of the same file."""
        self._describe(later.fields, {}, later.names, later.notes)
        codes = np.array([self.labels.setdefault(name, len(self.labels)) for name in later.labels])
        codes = codes.astype(np.min_scalar_type(len(self.labels)))
        while later._parts:
            (role, name), parts = later._parts.popitem()
            self._parts[role, name] += [
                (self.size + start, codes[part] if role in (*RUN_ROLES, SLICE) else part)
                for start, part in parts
            ]
        self.size += later.size
        self.broken += later.broken

    def _describe(
        self, fields: Iterable[str], roles: Any, names: Any, notes: Iterable[str]
    ) -> None:
        # Keys that are really data, such as tokens, must not pile up without end.
        if len(self.fields) > limits.RUNS:
            fields = [f for role in (*NAMES, SLICE) for f in self.candidates(role, fields)]
        self.fields.update(dict.fromkeys(fields))
        for role, pinned in roles.items():
            self.pinned.setdefault(role, {}).update(dict.fromkeys(pinned))
        self.names.update(names)
        self.notes.update(dict.fromkeys(notes))

    def _needs_replies(self) -> bool:
        return not self._has_confidence or any(map(self.is_judges, self.candidates("confidence")))

    def _keep(self, role: str, name: str, array: Array) -> None:
        if filled(array).any():
            self._parts[role, name].append((self.size, array))
            if role == "confidence" and not self._has_confidence:
                self._has_confidence = bool(has_numbers(array))

    def _read(self, role: str, name: str, values: Column) -> Array:
        match role:
            case "correct":
                return read_grades(values, self.options)
            case "confidence" | "recorded_confidence":
                return read_stated(values)
            case "response":
                return read_replies(values)
            case "id":
                return question_keys(values)
            case "attempt":
                return per_distinct(values, attempt_number, np.uint32)
        if self._label_counts[name] > limits.RUNS:
            return np.full(len(values), TOO_MANY, np.uint8)
        labels, before = self.labels, len(self.labels)
        codes = per_distinct(
            values, lambda v: labels.setdefault(as_name(v), len(labels)), np.uint32
        )
        self._label_counts[name] += len(labels) - before
        return codes.astype(np.min_scalar_type(len(labels)))


def has_numbers(stated: Array) -> bool:
    return bool(((stated["form"] == Form.BARE) | (stated["form"] == Form.SHARE)).any())


def _trusted(chunk: Chunk, role: str, name: str) -> Column:
    """A field's values, less those of a judge that failed and stored "no" at 0."""
    values = chunk.values(name)
    if role not in ("correct", "confidence") or not is_judges(parent := name.rpartition(".")[0]):
        return values
    for field in chunk.fields:
        if f"{field}.".startswith(f"{parent}.error."):
            failed = [as_text(e).lower() not in ("", "false", "0") for e in chunk.values(field)]
            values = [None if error else value for value, error in zip(values, failed, strict=True)]
    return values
