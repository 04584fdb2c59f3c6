"""Make a file's survey from its chunks."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

import numpy as np

from calibreport.answers import Wants
from calibreport.ids import id_lines, keys_of
from calibreport.read.formats.chunk import Chunk, Column
from calibreport.read.formats.hints import Hints
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.mapping.roles import NAMES, fields_for, is_judges, is_judges_among, matches
from calibreport.read.mapping.survey import KINDS, TOO_MANY, TYPES, Kind, Survey
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import TooBrokenError
from calibreport.read.values.columns import Array, attempt_number, codes_in, filled, per_distinct
from calibreport.read.values.confidence import has_numbers, read_stated
from calibreport.read.values.grades import read_grades, read_labels
from calibreport.read.values.replies import read_replies
from calibreport.read.values.texts import PARTS, read_texts
from calibreport.text import as_name, as_text

_MOST_FIELDS = 10_000


class Surveyor:
    def __init__(self, format_name: str, options: ReadOptions, wants: Wants) -> None:
        self._format, self._options, self._wants = format_name, options, wants
        self._size = self._broken = 0
        self._fields: dict[str, None] = {}
        self._hints = Hints()
        self._names = {"": 0, TOO_MANY: 1}
        self._names_of_field: Counter[str] = Counter()
        # A bytearray grows in place, where joining arrays would need twice the memory.
        self._numbers: dict[tuple[Kind, str], bytearray] = defaultdict(bytearray)
        self._objects: dict[tuple[Kind, str], list[Array]] = defaultdict(list)
        self._id_blocks: dict[str, list[bytes]] = defaultdict(list)
        self._has_own_confidence = False

    def add(self, chunk: Chunk) -> None:
        self._add_outline(chunk.fields, chunk.hints, len(chunk.broken))
        if self._broken > limits.BROKEN_ROWS and not self._options.skip_invalid:
            raise TooBrokenError
        if chunk.size:
            self._add_rows(chunk)
            self._size += chunk.size

    def extend(self, later: Survey) -> None:
        """Join on the survey of the next span of the same file."""
        self._add_outline(later.fields, later.hints, later.broken)
        for (kind, field), array in later.arrays.items():
            if kind == "name":
                used, codes = codes_in(array), np.zeros(len(later.names), np.uint16)
                codes[used] = [self._name_code(field, later.names[code]) for code in used]
                array = codes[array]
            self._keep(kind, field, array)
        for field, blocks in later.id_blocks.items():
            self._id_blocks[field] += blocks
        self._size += later.size

    def survey(self) -> Survey:
        arrays = {key: np.concatenate(parts) for key, parts in self._objects.items()}
        for kind, field in self._numbers:
            arrays[kind, field] = np.frombuffer(self._padded(kind, field), TYPES[kind])
        outline = self._format, self._size, self._broken, tuple(self._fields), self._hints
        return Survey(*outline, arrays, list(self._names), self._id_blocks)

    def _add_outline(self, fields: Iterable[str], hints: Hints, broken: int) -> None:
        self._hints = self._hints.then(hints)
        # Keys that are really data, such as tokens, must not pile up without end.
        if len(self._fields) > _MOST_FIELDS:
            fields = [field for role in NAMES for field in self._for(role, tuple(fields))]
        self._fields.update(dict.fromkeys(fields))
        self._broken += broken

    def _for(self, role: str, fields: tuple[str, ...]) -> list[str]:
        return fields_for(role, fields, self._options.field, self._hints.roles)

    def _add_rows(self, chunk: Chunk) -> None:
        fields, wants = tuple(chunk.fields), self._wants
        wanted = [(kind, f) for role, kind in KINDS.items() for f in self._for(role, fields)]
        wanted += [("name", f) for name in wants.by for f in matches(name, fields)]
        wanted += [
            ("label", f) for name in self._options.match or () for f in matches(name, fields)
        ]
        for kind, field in dict.fromkeys(wanted):
            # Replies are most of a file's bytes, so they are decoded only if they can matter.
            if kind != "reply" or not self._has_own_confidence:
                self._keep(kind, field, self._read(kind, field, chunk))
        for name in wants.keep:
            values = chunk.values(next(iter(matches(name, fields)), None))
            self._keep("kept", name, np.fromiter(values, object, chunk.size))
        if wants.text:
            texts = read_texts(chunk, self._options.match or (), self._for("response", fields))
            for part, column in zip(PARTS, texts, strict=True):
                self._keep("text", part, column)

    def _read(self, kind: Kind, field: str, chunk: Chunk) -> Array:
        match kind:
            case "grade":
                return read_grades(_unless_failed(chunk, field), self._options)
            case "confidence":
                stated = read_stated(_unless_failed(chunk, field))
                if not self._has_own_confidence and not is_judges_among(field, self._fields):
                    self._has_own_confidence = has_numbers(stated)
                return stated
            case "reply":
                return read_replies(chunk.values(field))
            case "label":
                return read_labels(chunk.values(field))
            case "id":
                block = id_lines(chunk.values(field))
                self._id_blocks[field] += [block] * self._wants.ids
                return keys_of(block)
            case "attempt":
                return per_distinct(chunk.values(field), attempt_number, np.uint32)
        return per_distinct(chunk.values(field), partial(self._name_code, field), np.uint16)

    def _keep(self, kind: Kind, field: str, array: Array) -> None:
        if kind not in TYPES:
            self._objects[kind, field].append(array)
        elif filled(array).any():
            self._padded(kind, field).extend(array.view(np.uint8).data)

    def _padded(self, kind: Kind, field: str) -> bytearray:
        """A field's bytes so far, with no value for the rows that lacked it."""
        data = self._numbers[kind, field]
        data += bytes(self._size * TYPES[kind].itemsize - len(data))
        return data

    def _name_code(self, field: str, value: object) -> int:
        is_full = self._names_of_field[field] > limits.RUNS
        name = TOO_MANY if is_full or value == TOO_MANY else as_name(value)
        if name not in self._names and len(self._names) <= np.iinfo(np.uint16).max:
            self._names[name] = len(self._names)
            self._names_of_field[field] += 1
        return self._names.get(name, self._names[TOO_MANY])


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
