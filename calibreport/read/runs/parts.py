"""Apply a file's mapping to its survey, which gives the file's part of each run."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64

from calibreport.answers import RunName, Wants
from calibreport.ids import ROW_KEYS
from calibreport.read.checks.values import other_scale_fault, seems_on_another_scale
from calibreport.read.faults import RowFault
from calibreport.read.mapping.file_mapping import FileMapping, Signal
from calibreport.read.mapping.inference.questions import input_keys
from calibreport.read.mapping.inference.run_names import name_codes
from calibreport.read.mapping.roles import matches
from calibreport.read.runs.grouping import Rows, rows_by_run
from calibreport.read.runs.repeats import Columns, answer_keys, has_repeats, numbered_attempts
from calibreport.read.runs.signals import Scaled, SignalValues, scaled_field, signal_values
from calibreport.read.sources.inputs import Input
from calibreport.read.survey.survey import Survey
from calibreport.read.values.columns import Array, attempt_number, codes_in, hashed
from calibreport.read.values.confidence import checked_against_replies
from calibreport.read.values.grades import Grade
from calibreport.read.values.numbers import Form
from calibreport.read.values.replies import shares_in_run
from calibreport.text import as_name, counted

_MANY_UNREAD = 0.05


class Part(NamedTuple):
    name: RunName
    columns: Columns
    skipped: int


class Unread(NamedTuple):
    """A run's replies that mention confidence and cannot be read, where they are many."""

    name: RunName
    field: str
    rows: Array


class Application:
    """`parts` are of use only if there are no `faults`."""

    def __init__(self, file: Input, survey: Survey, mapping: FileMapping, wants: Wants) -> None:
        self._file, self._survey, self._mapping = file, survey, mapping
        self.faults: list[RowFault] = []
        self.unread: list[Unread] = []
        self.slice_values: dict[int, str] = {}
        self._overruled = self._unscaled = 0
        self._invalid = np.zeros(survey.size, bool)
        self._values = [signal_values(survey, file.options, each) for each in mapping.signals]
        self.faults += [fault for each in self._values for fault in each.faults]
        self._shared = {"question": self._questions(), **dict(self._further_columns(wants))}
        self._runs = list(rows_by_run(survey, mapping))
        pairs = zip(mapping.signals, self._values, strict=True)
        self.parts = [part for signal, values in pairs for part in self._parts(signal, values)]
        self.skipped = survey.broken + int(np.count_nonzero(self._invalid))

    @property
    def notes(self) -> Iterator[str]:
        if self._overruled:
            yield (
                f"The judge recorded 100 or 0 for {counted(self._overruled, 'answer')} whose reply "
                "states another confidence or none. The reply was followed."
            )
        if self._unscaled:
            yield (
                "A bare number from 1 to 10 has no clear scale, and so gave no confidence to "
                f"{counted(self._unscaled, 'answer')}. --scale settles it."
            )

    def _questions(self) -> Array:
        survey, mapping = self._survey, self._mapping
        keys = survey.column("id", *mapping.fields.get("id", ()))
        keys = input_keys(survey, *mapping.inputs) if mapping.inputs else keys
        if keys.all():
            return keys
        # The content enters, so that two versions of one file are not paired by row.
        digest = xxh3_64(self._file.name.encode())
        for signal, (grades, scaled, _) in zip(mapping.signals, self._values, strict=True):
            stated = scaled.stated if scaled else survey.column("reply", *signal.response)
            digest.update(grades.tobytes() + np.nan_to_num(stated["number"]).data)
        first = digest.intdigest() % (ROW_KEYS // 2) + 1
        return np.where(keys, keys, np.arange(first, first + survey.size, dtype=np.uint64))

    def _further_columns(self, wants: Wants) -> Iterator[tuple[str, Array]]:
        survey, fields, fixed = self._survey, self._mapping.fields, self._mapping.fixed
        yield (
            "row",
            np.arange(survey.size, dtype=np.uint32)
            if survey.rows is None
            else survey.rows.astype(np.uint32),
        )
        if "attempt" in fields:
            yield "attempt", survey.column("attempt", *fields["attempt"])
        elif "attempt" in fixed:
            yield "attempt", np.full(survey.size, attempt_number(fixed["attempt"]), np.uint32)
        if recorded := fields.get("recorded_confidence"):
            stated = survey.column("confidence", *recorded)
            scaled = scaled_field(survey, self._file.options, recorded[0], stated)
            self.faults += scaled.faults
            yield "recorded", scaled.shares
        for name in wants.by:
            if found := [f for f in matches(name, survey.fields) if survey.has("name", f)]:
                codes, hashes = name_codes(survey, found[0]), np.zeros(len(survey.names), np.uint64)
                for code in codes_in(codes):
                    value = self._file.options.renamed(survey.names[code])
                    hashes[code] = key = hashed(value)
                    self.slice_values[key] = value
                yield f"by {name}", hashes[codes]
        for (kind, name), array in survey.arrays.items():
            if kind in ("text", "kept"):
                yield f"{kind} {name}", array

    def _parts(self, signal: Signal, values: SignalValues) -> Iterator[Part]:
        survey, (grades, scaled, _), doubted = self._survey, values, []
        replies = (
            survey.column("reply", *signal.response) if signal.response or not scaled else None
        )
        usable = self._usable(signal, values)
        for name, whole in self._runs:
            rows = whole if usable is None else np.arange(survey.size)[whole][usable[whole]]
            columns = {key: array[rows] for key, array in self._shared.items()}
            if not len(columns["row"]):
                continue
            columns |= {"grade": grades[rows], **self._confidences(scaled, replies, rows)}
            if (
                scaled
                and scaled.is_guessed_percent
                and seems_on_another_scale(stated := scaled.stated[rows])
            ):
                is_small = (stated["form"] == Form.BARE) & (stated["number"] <= 10)
                doubted.append(np.arange(survey.size)[rows][is_small.argmax()])
            if replies is not None and not scaled:
                unread = columns["row"][replies[rows]["form"] == Form.UNREADABLE]
                if len(unread) >= max(_MANY_UNREAD * len(columns["row"]), 2):
                    self.unread.append(Unread(_named(name, signal), signal.response[0], unread))
            skipped = survey.broken + (0 if usable is None else int(self._invalid[whole].sum()))
            yield Part(_named(name, signal), self._with_attempts(columns, signal), skipped)
        if scaled and doubted:
            self.faults.append(other_scale_fault(doubted, scaled.field))

    def _usable(self, signal: Signal, values: SignalValues) -> Array | None:
        """The rows that give this signal an answer, if not all do."""
        grades, scaled, _ = values
        if not scaled or not (len(scaled.invalid) or "attempt" in signal.names):
            return grades != Grade.NONE if "attempt" in signal.names else None
        usable = np.ones(len(grades), bool)
        if "attempt" in signal.names:  # A question may have had fewer attempts than others.
            usable = (grades != Grade.NONE) | ~np.isnan(scaled.shares)
        usable[scaled.invalid], self._invalid[scaled.invalid] = False, True
        return usable

    def _with_attempts(self, columns: dict[str, Array], signal: Signal) -> Columns:
        if "attempt" in signal.names:
            number = attempt_number(signal.names["attempt"])
            return columns | {"attempt": np.full(len(columns["row"]), number, np.uint32)}
        if self._mapping.repeats_are_attempts and has_repeats(answer_keys(columns)):
            return columns | {"attempt": numbered_attempts(columns["question"])}
        return columns

    def _confidences(self, scaled: Scaled | None, replies: Array | None, rows: Rows) -> Columns:
        if scaled is None:
            assert replies is not None
            return {"confidence": self._from_replies(replies[rows])}
        shares = scaled.shares[rows]
        if replies is None:
            return {"confidence": shares}
        checked = checked_against_replies(shares, scaled.stated[rows], replies[rows])
        self._overruled += int(np.count_nonzero((shares != checked) & ~np.isnan(shares)))
        return {"confidence": checked, "recorded": shares}

    def _from_replies(self, replies: Array) -> Array:
        shares = shares_in_run(replies, self._file.options.scale).round(9)
        is_small = (replies["form"] == Form.BARE) & (replies["number"] <= 10)
        self._unscaled += int(np.count_nonzero(is_small & np.isnan(shares)))
        return shares


def _named(name: RunName, signal: Signal) -> RunName:
    """A signal's model or benchmark replaces the rows', and its variant adds to theirs."""
    own = {role: as_name(text) for role, text in signal.names.items() if role in RunName._fields}
    variant = as_name(", ".join(filter(None, [name.variant, own.get("variant")])))
    return name._replace(**own)._replace(variant=variant or None)
