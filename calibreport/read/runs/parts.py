"""Apply a file's mapping to its survey, which gives the file's part of each run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from calibreport.answers import RunName, Wants
from calibreport.read.checks.values import is_small, other_scale_fault, seems_on_another_scale
from calibreport.read.faults import RowFault
from calibreport.read.mapping.file_mapping import FileMapping, Signal
from calibreport.read.runs.grouping import Rows, rows_by_run
from calibreport.read.runs.repeats import Columns, answer_keys, has_repeats, numbered_attempts
from calibreport.read.runs.shared_columns import plain_columns, question_keys, slice_columns
from calibreport.read.runs.signals import SignalValues, scaled_field, signal_values
from calibreport.read.sources.inputs import Input
from calibreport.read.survey.survey import Survey
from calibreport.read.values.columns import Array, attempt_number
from calibreport.read.values.confidence import Scale, checked_against_replies
from calibreport.read.values.grades import Grade
from calibreport.read.values.numbers import Form, shares_in_run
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


@dataclass
class Applied:
    """What a mapping gave. The `parts` are of use only if there are no `faults`."""

    faults: list[RowFault]
    slice_values: dict[int, str]
    skipped: int
    parts: list[Part] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    overruled: int = 0
    """The answers whose reply was followed, and not the judge."""
    unscaled: int = 0
    """The replies whose number has no clear scale."""

    @property
    def notes(self) -> Iterator[str]:
        if self.overruled:
            yield (
                f"The judge recorded 100 or 0 for {counted(self.overruled, 'answer')} whose reply "
                "states another confidence or none. The reply was followed."
            )
        if self.unscaled:
            yield (
                "A bare number from 1 to 10 has no clear scale, and so gave no confidence to "
                f"{counted(self.unscaled, 'answer')}. --scale settles it."
            )


def apply_mapping(file: Input, survey: Survey, mapping: FileMapping, wants: Wants) -> Applied:
    options = file.options
    values = [signal_values(survey, options, signal) for signal in mapping.signals]
    invalid = {row for each in values for row in each.invalid.tolist()}
    shared, slice_values = slice_columns(file, survey, wants.by)
    faults = [fault for each in values for fault in each.faults]
    applied = Applied(faults, slice_values, skipped=survey.broken + len(invalid))
    shared["question"] = question_keys(file, survey, mapping, values)
    shared.update(plain_columns(survey, mapping))
    if names := mapping.fields.get("recorded_confidence"):
        recorded = scaled_field(survey, options, names[0], survey.column("confidence", *names))
        shared["recorded"] = recorded.shares()
        applied.faults += recorded.faults
    runs = list(rows_by_run(survey, mapping))
    for signal, own in zip(mapping.signals, values, strict=True):
        usable = list(_usable_rows(runs, signal, own))
        applied.faults += _scale_faults(own, [rows for _, rows, _ in usable])
        for name, rows, skipped in usable:
            columns = {key: array[rows] for key, array in shared.items()}
            columns["row"] = survey.numbers_of(rows)
            columns |= _answers(own, rows, options.scale) | _attempts(columns, mapping, signal)
            applied.parts.append(part := Part(name, columns, survey.broken + skipped))
            if own.replies is not None:
                _tally_replies(applied, part, signal, own.replies[rows])
    return applied


def _usable_rows(
    runs: Sequence[tuple[RunName, Rows]], signal: Signal, values: SignalValues
) -> Iterator[tuple[RunName, Rows, int]]:
    """Each run that a signal has answers for, with their rows and the number that are invalid."""
    if not len(values.invalid) and "attempt" not in signal.names:
        yield from ((_named(name, signal), rows, 0) for name, rows in runs)
        return
    numbers = np.arange(len(values.grades))
    is_invalid = np.isin(numbers, values.invalid)
    is_usable = ~is_invalid
    if "attempt" in signal.names:  # A question may have had fewer attempts than others.
        is_usable &= (values.grades != Grade.NONE) | (values.stated["form"] != Form.NONE)
    for name, rows in runs:
        if is_usable[rows].any():
            yield _named(name, signal), numbers[rows][is_usable[rows]], int(is_invalid[rows].sum())


def _named(name: RunName, signal: Signal) -> RunName:
    """A signal's model or benchmark replaces the rows', and its variant adds to theirs."""
    own = {role: as_name(text) for role, text in signal.names.items() if role in RunName._fields}
    variant = as_name(", ".join(filter(None, [name.variant, own.get("variant")])))
    return name._replace(**own)._replace(variant=variant or None)


def _scale_faults(values: SignalValues, runs: Sequence[Rows]) -> Iterator[RowFault]:
    if not (values.scaled and values.scaled.is_guessed_percent):
        return
    doubted = [rows for rows in runs if seems_on_another_scale(values.stated[rows])]
    if doubted:
        numbers, small = np.arange(len(values.grades)), is_small(values.stated)
        firsts = [numbers[rows][small[rows].argmax()] for rows in doubted]
        yield other_scale_fault(firsts, values.scaled.field)


def _answers(values: SignalValues, rows: Rows, scale: Scale) -> dict[str, Array]:
    """One run's grades and confidences. The scale of its replies is settled within it."""
    grades, stated = {"grade": values.grades[rows]}, values.stated[rows]
    if values.scaled is None:
        return grades | {"confidence": shares_in_run(stated, scale).round(9)}
    shares = values.scaled.shares(rows)
    if values.replies is None:
        return grades | {"confidence": shares}
    checked = checked_against_replies(shares, stated, values.replies[rows])
    return grades | {"confidence": checked, "recorded": shares}


def _attempts(columns: Columns, mapping: FileMapping, signal: Signal) -> dict[str, Array]:
    """The attempts' numbers, where no field of the rows gives them."""
    if "attempt" in signal.names:
        number = attempt_number(signal.names["attempt"])
        return {"attempt": np.full(len(columns["row"]), number, np.uint32)}
    if mapping.repeats_are_attempts and has_repeats(answer_keys(columns)):
        return {"attempt": numbered_attempts(columns["question"])}
    return {}


def _tally_replies(applied: Applied, part: Part, signal: Signal, replies: Array) -> None:
    shares = part.columns["confidence"]
    if signal.confidence:
        recorded = part.columns["recorded"]
        applied.overruled += int(np.count_nonzero((recorded != shares) & ~np.isnan(recorded)))
        return
    applied.unscaled += int(np.count_nonzero(is_small(replies) & np.isnan(shares)))
    unread = part.columns["row"][replies["form"] == Form.UNREADABLE]
    if len(unread) >= max(_MANY_UNREAD * len(replies), 2):
        applied.unread.append(Unread(part.name, signal.response[0], unread))
