"""One signal's grade and confidence for every row of a file."""

from typing import NamedTuple

import numpy as np

from calibreport.read.checks.values import decide_scale, grade_faults, impossible_fault
from calibreport.read.faults import RowFault
from calibreport.read.mapping.file_mapping import Signal
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.survey.survey import Survey
from calibreport.read.values.columns import Array, hashed
from calibreport.read.values.confidence import impossible, to_shares
from calibreport.read.values.grades import Grade, match_grades, without_letters
from calibreport.text import MISSING_WORDS


class Scaled(NamedTuple):
    """A field of confidences."""

    field: str
    stated: Array
    scale: float | str
    invalid: Array
    """The rows that hold no confidence on any scale."""
    is_guessed_percent: bool
    faults: list[RowFault]
    is_of_one_class: bool = False
    """Then the confidence is the larger of p and 1 − p."""

    def shares(self, rows: slice | Array = slice(None)) -> Array:
        """They are worked out a run at a time, which spares a copy of a large file's."""
        shares = to_shares(self.stated[rows], self.scale)
        return np.maximum(shares, 1 - shares).round(9) if self.is_of_one_class else shares


class SignalValues(NamedTuple):
    grades: Array
    scaled: Scaled | None
    """None where the replies give the confidence, since their scale is settled run by run."""
    replies: Array | None
    stated: Array
    """The confidences as they were written, in a field or else in the replies."""
    faults: list[RowFault]

    @property
    def invalid(self) -> Array:
        return self.scaled.invalid if self.scaled else np.empty(0, np.intp)


def scaled_field(survey: Survey, options: ReadOptions, field: str, stated: Array) -> Scaled:
    invalid, faults = impossible(stated, options.scale), []
    if len(invalid) and not options.skip_invalid:
        faults.append(impossible_fault(survey, stated, invalid, field, options.scale))
    scale = options.scale or decide_scale(stated, field, invalid)
    if isinstance(scale, RowFault):
        faults, scale = [*faults, scale], "mixed"
    is_guessed = scale == 100 and not options.scale
    return Scaled(field, stated, scale, invalid, is_guessed, faults)


def signal_values(survey: Survey, options: ReadOptions, signal: Signal) -> SignalValues:
    scaled, stated = None, survey.column("reply", *signal.response)
    replies = stated if signal.response else None
    if fields := signal.confidence or signal.probabilities:
        stated = survey.column("confidence" if signal.confidence else "probability", *fields)
        scaled = scaled_field(survey, options, fields[0], stated)
    faults = list(scaled.faults) if scaled else []
    if signal.match:
        grades = match_grades(*(survey.column("label", name) for name in signal.match))
    elif signal.label and scaled:
        grades = _class_grades(survey, signal, scaled.shares())
    else:
        grades = without_letters(survey.column("grade", *signal.correct))
        faults[:0] = grade_faults(survey, options, grades, signal.correct[0])
    if scaled and signal.probabilities and not survey.has("class", scaled.field):
        scaled = scaled._replace(is_of_one_class=True)
    return SignalValues(grades, scaled, replies, stated, faults)


def _class_grades(survey: Survey, signal: Signal, shares: Array) -> Array:
    """With no probability there is no answer, and with no label no way to grade it."""
    labels = survey.column("label", *signal.label)
    if signal.positive is None:
        is_right = survey.column("class", *signal.probabilities) == labels
        gaps = [0]
    else:
        is_right = (shares >= 0.5) == (labels == hashed(signal.positive))
        gaps = [hashed(word) for word in MISSING_WORDS]
    grades = np.where(is_right, np.uint8(Grade.RIGHT), np.uint8(Grade.WRONG))
    grades[np.isnan(shares) | np.isin(labels, np.array(gaps, np.uint64))] = Grade.NONE
    return grades
