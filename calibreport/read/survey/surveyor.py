"""Make a file's survey from its chunks."""

from collections import Counter, defaultdict

import numpy as np

from calibreport.answers import Wants
from calibreport.read.formats.chunk import Chunk, Column
from calibreport.read.formats.hints import Hints
from calibreport.read.mapping.options import NO_OPTIONS, ReadOptions
from calibreport.read.mapping.patterns import class_columns, fields_for, fields_named
from calibreport.read.mapping.roles import EXACT, PAIRED, is_judges, is_judges_among, role_of
from calibreport.read.refusals import TooBrokenError
from calibreport.read.sources import limits
from calibreport.read.survey.growing import GrowingArray
from calibreport.read.survey.sample import Piece, Sample, piece_of
from calibreport.read.survey.survey import TOO_MANY, TYPES, Kind, Survey
from calibreport.read.survey.waiting_ids import WaitingIds
from calibreport.read.survey.wanted import wanted_columns
from calibreport.read.values.columns import (
    Array,
    as_numbers,
    attempt_number,
    codes_in,
    filled,
    hashed,
    per_distinct,
)
from calibreport.read.values.confidence import has_numbers, holds_shares, read_stated
from calibreport.read.values.grades import read_grades
from calibreport.read.values.labels import likeliest, read_labels
from calibreport.read.values.replies import read_replies
from calibreport.read.values.texts import PARTS, read_texts
from calibreport.text import as_name, as_text, encodable

_MOST_FIELDS, _MOST_LATE_FIELDS, _MOST_PIECES = 10_000, 100, 12


class Surveyor:
    def __init__(self, format_name: str, options: ReadOptions, wants: Wants) -> None:
        self._format, self._options, self._wants = format_name, options, wants
        self._named = [*options.named_fields, *wants.by, *wants.keep]
        self._size = self._broken = self._chunks = self._late = 0
        self._in_use: set[str] = set()
        self._pieces: list[Piece] = []
        self._words: dict[str, dict[int, str]] = defaultdict(dict)
        self._classes: dict[str, int] = {}
        self._fields: dict[str, None] = {}
        self._hints = Hints()
        self._sections: dict[str, None] = {}
        self._names = {"": 0, TOO_MANY: 1}
        self._names_of_field: Counter[str] = Counter()
        self._numbers: dict[tuple[Kind, str], GrowingArray] = {}
        self._objects: dict[tuple[Kind, str], list[Array]] = defaultdict(list)
        self._ids: dict[str, WaitingIds] = {}
        self._id_blocks: dict[str, list[bytes]] = defaultdict(list)
        self._has_own_confidence = False
        self._wanted: list[tuple[Kind, str]] = []
        self._wanted_for: object = None

    def add(self, chunk: Chunk) -> None:
        fields, known = tuple(chunk.fields), len(self._fields)
        for name in self._named if chunk.size else ():
            fields += () if fields_named([name], fields) else tuple(chunk.within_cells(name))
        self._add_outline(fields, chunk.hints, len(chunk.broken))
        if self._broken > limits.BROKEN_ROWS and not self._options.skip_invalid:
            raise TooBrokenError(
                f"Over {limits.BROKEN_ROWS:,} rows are like this, so reading stopped. Mend them, "
                "or leave them out with --skip-invalid."
            )
        if not chunk.size:
            return
        self._chunks += 1
        self._sections |= dict.fromkeys(chunk.sections)
        # Chunks 1, 2, 4, 8 and so on keep the sample small however long the file is.
        has_news = len(self._fields) > known and len(self._pieces) < _MOST_PIECES
        if has_news or self._chunks.bit_count() == 1:
            self._pieces.append(piece_of(chunk, self._size))
        self._add_rows(chunk, fields)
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
        for field, words in later.words.items():
            self._words[field] |= words
        self._classes |= later.classes
        pieces = later.sample.pieces[: 2 * (len(self._pieces) < _MOST_PIECES)]
        self._pieces += [Piece(rows + self._size, columns) for rows, columns in pieces]
        self._size += later.size

    def survey(self) -> Survey:
        for field in list(self._ids):
            self._keep_ids(field)
        arrays = {key: np.concatenate(parts) for key, parts in self._objects.items()}
        for (kind, field), array in self._numbers.items():
            # Where new fields never stopped coming, those that soon went were data too.
            is_fleeting = self._late > _MOST_LATE_FIELDS and 2 * array.rows_set < self._size
            if not is_fleeting or self._is_surely_a_field(field):
                arrays[kind, field] = array.finished(self._size)
        return Survey(
            format=self._format,
            size=self._size,
            broken=self._broken,
            fields=tuple(self._fields),
            hints=self._hints,
            arrays=arrays,
            names=list(self._names),
            id_blocks=self._id_blocks,
            words=self._words,
            classes=self._classes,
            sample=Sample(self._pieces),
            sections=tuple(self._sections),
        )

    def _add_outline(self, fields: tuple[str, ...], hints: Hints, broken: int) -> None:
        self._hints, self._broken = self._hints.then(hints), self._broken + broken
        # Keys that are really data, such as tokens, must not pile up without end.
        if len(self._fields) > _MOST_FIELDS:
            fields = tuple(field for field in fields if role_of(field).known)
        self._fields.update(dict.fromkeys(fields))

    def _add_rows(self, chunk: Chunk, fields: tuple[str, ...]) -> None:
        options, pinned = self._options, self._hints.roles
        if self._wanted_for != (fields, pinned):
            wanted = list(wanted_columns(fields, options, pinned, self._wants))
            wanted += [("label", field) for field in chunk.sections]
            self._wanted_for, self._wanted = (fields, pinned), list(dict.fromkeys(wanted))
        for kind, field in self._wanted:
            # Replies are most of a file's bytes, so they are decoded only if they can matter.
            if not self._has_room_for(field) or (kind == "reply" and self._has_own_confidence):
                continue
            if kind == "id":
                self._add_ids(field, chunk.values(field))
            else:
                self._keep(kind, field, self._read(kind, field, chunk))
        for name in options.field.get("probabilities", ()):
            for (field, _), classes in class_columns(name, fields):
                rows = zip(*map(chunk.values, classes.values()), strict=True)
                cells = [dict(zip(classes, row, strict=True)) for row in rows]
                self._add_probabilities(field, cells or chunk.whole(field))
        for name in self._wants.keep:
            values = chunk.values(next(iter(fields_named([name], fields)), None))
            self._keep("kept", name, np.fromiter(values, object, chunk.size))
        if self._wants.text:
            replies = fields_for("response", fields, options.field, pinned)
            texts = read_texts(chunk, options.match or (), replies)
            for part, column in zip(PARTS, texts, strict=True):
                self._keep("text", part, column)

    def _add_ids(self, field: str, ids: Column) -> None:
        if field in self._ids and not self._ids[field].has_room_at(self._size):
            self._keep_ids(field)
        self._ids.setdefault(field, WaitingIds(self._size)).add(ids)

    def _keep_ids(self, field: str) -> None:
        waiting = self._ids.pop(field)
        block, keys = waiting.hashed()
        self._id_blocks[field] += [block] * self._wants.ids
        self._keep("id", field, keys, waiting.start)

    def _has_room_for(self, field: str) -> bool:
        """An object keyed by data can bring new candidates in every chunk, each a whole column."""
        if field not in self._in_use:
            if self._chunks > 1 and not self._is_surely_a_field(field):
                self._late += 1
                if self._late > _MOST_LATE_FIELDS:
                    return False
            self._in_use.add(field)
        return True

    def _is_surely_a_field(self, field: str) -> bool:
        clue = role_of(field)
        is_exact = clue.role and clue.tier == EXACT and field.count(".") < 2
        return bool(is_exact or fields_named(self._named, (field,)))

    def _add_probabilities(self, field: str, cells: Column) -> None:
        if as_numbers(cells) is None:
            found = (likeliest(cell, self._options.scale) for cell in cells)
            classes, cells, counts = zip(*found, strict=True)
            if are_positions := int in set(map(type, classes)):
                self._classes[field] = max(self._classes.get(field, 0), *counts)
            # --rename respells a class's name, but not its position.
            options = NO_OPTIONS if are_positions else self._options
            self._keep("class", field, read_labels(classes, options, self._words[field]))
        self._keep("probability", field, read_stated(cells, self._options))

    def _read(self, kind: Kind, field: str, chunk: Chunk) -> Array:
        options = self._options
        match kind:
            case "grade":
                return read_grades(_unless_failed(chunk, field), options)
            case "confidence":
                stated = read_stated(_unless_failed(chunk, field), options)
                self._has_own_confidence = self._has_own_confidence or self._is_own(field, stated)
                return stated
            case "reply":
                return read_replies(chunk.values(field))
            case "label":
                return read_labels(chunk.values(field), options, self._words[field])
            case "hash":
                return np.fromiter(map(_input_hash, chunk.whole(field)), np.uint64, chunk.size)
            case "attempt":
                return per_distinct(chunk.values(field), attempt_number, np.uint32)
        return per_distinct(
            chunk.values(field),
            lambda value: self._name_code(field, as_name(value)),
            np.uint16,
        )

    def _is_own(self, field: str, stated: Array) -> bool:
        """Whether this field will give the confidence with no help from the replies."""
        named = self._options.field
        if is_judges_among(field, self._fields) or "response" in named:
            return False
        if "confidence" in named or role_of(field).tier == EXACT:
            return has_numbers(stated) and "recorded" not in field
        return role_of(field).tier < PAIRED and holds_shares(stated)

    def _keep(self, kind: Kind, field: str, array: Array, start: int | None = None) -> None:
        if kind not in TYPES:
            self._objects[kind, field].append(array)
        elif filled(array).any():
            if (kind, field) not in self._numbers:
                self._numbers[kind, field] = GrowingArray(TYPES[kind])
            self._numbers[kind, field].put(self._size if start is None else start, array)

    def _name_code(self, field: str, name: str) -> int:
        name = TOO_MANY if self._names_of_field[field] > limits.RUNS else name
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


def _input_hash(value: object) -> int:
    return 0 if value is None else hashed(encodable(str(value)).strip())
