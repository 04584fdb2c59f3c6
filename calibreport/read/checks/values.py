"""Faults in single values: grades and confidences that cannot be read, and unclear scales."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from calibreport.read.faults import RowFault
from calibreport.read.mapping.inference.guesses import numbers_for, one_right
from calibreport.read.mapping.inference.profiles import profiles_of
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.remedies import Remedy
from calibreport.read.survey.survey import Survey
from calibreport.read.values.columns import Array
from calibreport.read.values.confidence import Scale
from calibreport.read.values.grades import Grade, read_grades
from calibreport.read.values.numbers import Form, Stated

_ROWS_TO_DOUBT_A_RUN = 5
_SKIP = Remedy("such rows are to be left out", {"skip_invalid": True})
_PERCENTAGES = Remedy("all are percentages", {"scale": 100})
_MIXED = Remedy("those up to 1 are fractions, and the rest percentages", {"scale": "mixed"})
_OUT_OF_TEN = Remedy("they are out of 10", {"scale": 10})


def grade_faults(
    survey: Survey, options: ReadOptions, grades: Array, field: str
) -> Iterator[RowFault]:
    if grades.max() < Grade.UNKNOWN:
        return
    words = _words(survey, field)
    codes = read_grades(words, options).tolist() if words else []
    odd = [
        word
        for word, code in zip(words, codes, strict=True)
        if code in (Grade.UNKNOWN, Grade.PARTIAL)
    ]
    is_coded = all(word.lstrip("-").isdigit() for word in odd)
    meanings = list(_meanings(words, odd))
    yield RowFault(
        np.flatnonzero(grades == Grade.UNKNOWN),
        field,
        "which is not a known grade",
        "Say what each word means with --grade WORD=MEANING, where that is correct, incorrect, "
        "not_attempted or ungraded, or name another field with --field correct=NAME.",
        meanings,
    )
    yield RowFault(
        np.flatnonzero(grades == Grade.PARTIAL),
        field,
        "which is neither right (1) nor wrong (0)",
        "Give the least that counts as right with --pass-mark, say what a code means with "
        "--grade, or name another field with --field correct=NAME.",
        [*meanings * is_coded, *_pass_marks(survey, field)],
    )


def _meanings(words: Sequence[str], odd: Sequence[str]) -> Iterator[Remedy]:
    if list(words) == ["a", "b", "c"]:
        grades = {"A": "correct", "B": "incorrect", "C": "not_attempted"}
        yield Remedy("these are SimpleQA's grades", {"grade": grades})
    elif len(words) - len(odd) >= 2 and 0 < len(odd) <= 3:
        for meaning in ("ungraded", "incorrect", "not_attempted", "correct"):
            how = f"{' or '.join(odd)} means {meaning.replace('_', ' ')}"
            yield Remedy(how, {"grade": dict.fromkeys(odd, meaning)})
    elif odd and len(words) <= 4:
        yield from (Remedy(f"only {w} is right", {"grade": one_right(words, w)}) for w in words)


def _pass_marks(survey: Survey, field: str) -> Iterator[Remedy]:
    for profile in profiles_of({field: survey.sample.columns.get(field, ())})[:1]:
        top = 1 if profile.numbers is None else max(profile.numbers.max(), 1)
        yield Remedy("half marks or more are right", {"pass_mark": float(f"{top / 2:g}")})
        yield Remedy("only full marks are right", {"pass_mark": float(f"{top:g}")})


def impossible_fault(
    survey: Survey, stated: Stated, rows: Array, field: str, scale: Scale
) -> RowFault:
    numbers, remedies = stated["number"][stated["form"] == Form.BARE], []
    words = [word for word in _words(survey, field) if any(map(str.isalpha, word))]
    if len(numbers) and numbers.max() <= 0 and scale != "log":
        remedies.append(Remedy("they are log-probabilities", {"scale": "log"}))
    elif len(rows) > len(numbers) / 5 > 0 > numbers.min():
        remedies.append(Remedy("they are logits", {"scale": "logit"}))
    if 0 < len(words) <= 12:
        remedies.append(Remedy("the words mean these numbers", {"rename": numbers_for(words)}))
    if 2 * len(rows) <= survey.size:
        remedies.append(_SKIP)
    what = f"confidence from 0 to {scale if isinstance(scale, float) else 100:g}"
    cause = f"which is not a {'log-probability' if scale == 'log' else what}"
    fix = "Correct it, or name another field with --field confidence=NAME."
    return RowFault(rows, field, cause, fix, remedies)


def decide_scale(stated: Stated, field: str, invalid: Array) -> float | RowFault:
    """What a field's bare numbers are out of, or why that cannot be told."""
    number, bare = stated["number"], stated["form"] == Form.BARE
    bare[invalid] = False
    if not (bare & (number > 1)).any():
        return 1.0
    if not (bare & (number > 10)).any():
        fives = [Remedy("they are out of 5", {"scale": 5})] * bool(number[bare].max() <= 5)
        cause = "and none is above 10, so it may be out of 10 or out of 100"
        rows = np.flatnonzero(bare & (number > 1))[:1]
        return RowFault(rows, field, cause, "", [_OUT_OF_TEN, *fives, _PERCENTAGES])
    if (fractions := bare & (number > 0) & (number < 1)).any():
        cause = "among percentages, so it may be a fraction or under 1%"
        return RowFault(np.flatnonzero(fractions), field, cause, "", [_MIXED, _PERCENTAGES])
    return 100.0


def seems_on_another_scale(stated: Stated) -> bool:
    """Among percentages, one run may still have answered out of 1 or 10."""
    numbers = stated["number"][(stated["form"] == Form.BARE) & (stated["number"] > 0)]
    return len(numbers) >= _ROWS_TO_DOUBT_A_RUN and bool((numbers <= 10).mean() >= 0.9)


def other_scale_fault(rows: Sequence[int], field: str) -> RowFault:
    tenths = Remedy(
        "they are out of 10, and those above are slips", {"scale": 10, "skip_invalid": True}
    )
    return RowFault(
        np.sort(rows),
        field,
        "and its run hardly passes 10, though the file holds percentages",
        "If only that run has another scale, give it a file and a scale of its own.",
        [tenths, _MIXED, _PERCENTAGES],
    )


def _words(survey: Survey, field: str) -> list[Any]:
    profiles = profiles_of({field: survey.sample.columns.get(field, ())})
    return profiles[0].words if profiles and not profiles[0].lists else []
