"""Apply a file's mapping to its survey, which gives the file's part of each run."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64

from calibreport.answers import RunName, Wants
from calibreport.ids import ROW_KEYS
from calibreport.read.faults import RowFault
from calibreport.read.mapping.file_mapping import FileMapping, Signal
from calibreport.read.mapping.roles import matches
from calibreport.read.mapping.run_names import name_codes
from calibreport.read.mapping.survey import Survey
from calibreport.read.runs.grouping import Rows, rows_by_run
from calibreport.read.sources.inputs import Input
from calibreport.read.values import confidence
from calibreport.read.values.columns import Array, attempt_number, codes_in, hashed
from calibreport.read.values.grades import grade_faults, match_grades, without_letters
from calibreport.read.values.numbers import Form
from calibreport.read.values.replies import shares_in_run
from calibreport.text import as_name, counted

Columns = Mapping[str, Array]
"""Rows of one run: row, grade, confidence and question; perhaps attempt and recorded; and what
the job wants, under names such as "by topic", "text answer" and "kept cost"."""


class Part(NamedTuple):
    name: RunName
    columns: Columns
    skipped: int


class Application:
    """`parts` are of use only if there are no `faults`."""

    def __init__(self, file: Input, survey: Survey, mapping: FileMapping, wants: Wants) -> None:
        self._file, self._survey, self._mapping = file, survey, mapping
        self.faults: list[RowFault] = []
        self.slice_values: dict[int, str] = {}
        self._overruled = self._unscaled = 0
        self._invalid = np.zeros(survey.size, bool)
        self._shared = {"question": self._questions(), **dict(self._further_columns(wants))}
        self._runs = list(rows_by_run(survey, mapping))
        self.parts = [part for signal in mapping.signals for part in self._parts(signal)]
        self.skipped = survey.broken + int(np.count_nonzero(self._invalid))

    @property
    def notes(self) -> Iterator[str]:
        if self._overruled:
            yield (
                f"The judge recorded 100 for {counted(self._overruled, 'answer')} whose reply "
                "states another confidence or none. The reply was followed."
            )
        if self._unscaled:
            yield (
                "A bare number from 1 to 10 has no clear scale, and so gave no confidence to "
                f"{counted(self._unscaled, 'answer')}. --scale settles it."
            )

    def _questions(self) -> Array:
        survey = self._survey
        keys = survey.column("id", *self._mapping.fields.get("id", ()))
        if keys.all():
            return keys
        # The content enters, so that two versions of one file are not paired by row.
        digest = xxh3_64(self._file.name.encode())
        for signal in self._mapping.signals:
            stated = survey.column(*signal.stated)
            digest.update(self._grades(signal).tobytes() + np.nan_to_num(stated["number"]).data)
        first = digest.intdigest() % (ROW_KEYS // 2) + 1
        return np.where(keys, keys, np.arange(first, first + survey.size, dtype=np.uint64))

    def _further_columns(self, wants: Wants) -> Iterator[tuple[str, Array]]:
        survey, fields, fixed = self._survey, self._mapping.fields, self._mapping.fixed
        yield "row", np.arange(survey.size, dtype=np.uint32)
        if "attempt" in fields:
            yield "attempt", survey.column("attempt", *fields["attempt"])
        elif "attempt" in fixed:
            yield "attempt", np.full(survey.size, attempt_number(fixed["attempt"]), np.uint32)
        if recorded := fields.get("recorded_confidence"):
            stated = survey.column("confidence", *recorded)
            yield "recorded", confidence.to_shares(stated, self._scale(recorded[0], stated)[0])
        for name in wants.by:
            if found := [f for f in matches(name, survey.fields) if survey.has("name", f)]:
                codes, hashes = name_codes(survey, found[0]), np.zeros(len(survey.names), np.uint64)
                for code in codes_in(codes):
                    hashes[code] = key = hashed(survey.names[code])
                    self.slice_values[key] = survey.names[code]
                yield f"by {name}", hashes[codes]
        for (kind, name), array in survey.arrays.items():
            if kind in ("text", "kept"):
                yield f"{kind} {name}", array

    def _grades(self, signal: Signal) -> Array:
        if signal.match:
            return match_grades(*(self._survey.column("label", name) for name in signal.match))
        return without_letters(self._survey.column("grade", *signal.correct))

    def _scale(self, field: str, stated: Array) -> tuple[float | str, Array]:
        """What a field's numbers are out of, and which rows no scale could make a confidence."""
        options = self._file.options
        impossible = confidence.impossible(stated, field, options.scale)
        self._invalid[impossible.rows] = True
        self.faults += [] if options.skip_invalid else [impossible]
        scale = options.scale or confidence.decide_scale(stated, field, impossible.rows)
        if isinstance(scale, RowFault):
            self.faults.append(scale)
            scale = "mixed"
        return scale, impossible.rows

    def _parts(self, signal: Signal) -> Iterator[Part]:
        grades, stated = self._grades(signal), self._survey.column(*signal.stated)
        if signal.correct:
            self.faults += grade_faults(grades, signal.correct[0])
        scale, invalid = self._scale(signal.confidence[0], stated) if signal.confidence else (1, ())
        replies = self._survey.column("reply", *signal.response) if signal.response else None
        doubted = []
        for name, rows in self._runs:
            numbers = self._shared["row"][rows]
            if len(invalid):
                rows = numbers[~np.isin(numbers, invalid)]
            columns = {key: array[rows] for key, array in self._shared.items()}
            if not signal.confidence:
                columns["confidence"] = self._from_replies(stated[rows])
            else:
                columns |= self._from_field(stated[rows], scale, replies, rows)
                is_guessed = scale == 100 and not self._file.options.scale
                if is_guessed and confidence.seems_on_another_scale(stated[rows]):
                    doubted.append(columns["row"][np.argmax(stated[rows]["form"] == Form.BARE)])
            variant = as_name(", ".join(filter(None, [name.variant, signal.variant]))) or None
            skipped = self._survey.broken + len(numbers) - len(columns["row"])
            if len(columns["row"]):
                yield Part(
                    name._replace(variant=variant), {**columns, "grade": grades[rows]}, skipped
                )
        if doubted:
            self.faults.append(confidence.other_scale_fault(doubted, signal.confidence[0]))

    def _from_replies(self, replies: Array) -> Array:
        shares = shares_in_run(replies, self._file.options.scale).round(9)
        is_small = (replies["form"] == Form.BARE) & (replies["number"] <= 10)
        self._unscaled += int(np.count_nonzero(is_small & np.isnan(shares)))
        return shares

    def _from_field(
        self, stated: Array, scale: float | str, replies: Array | None, rows: Rows
    ) -> Columns:
        shares = confidence.to_shares(stated, scale)
        if replies is None:
            return {"confidence": shares}
        checked = confidence.checked_against_replies(shares, stated, replies[rows])
        self._overruled += int(np.count_nonzero((shares == 1) & (checked != 1)))
        return {"confidence": checked, "recorded": shares}
