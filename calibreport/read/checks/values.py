"""Faults in single values: grades and confidences that cannot be read, and unclear scales."""

from collections.abc import Iterator, Sequence

import numpy as np

from calibreport.read.faults import RowFault
from calibreport.read.mapping.offers.confidences import (
    MOST_SURENESS_WORDS,
    missing_code,
    numbers_for,
)
from calibreport.read.mapping.offers.grades import one_right
from calibreport.read.mapping.offers.profiles import Profile
from calibreport.read.mapping.options import NO_OPTIONS, ReadOptions
from calibreport.read.refusals import Remedy
from calibreport.read.survey.survey import Survey
from calibreport.read.values.columns import Array
from calibreport.read.values.confidence import Scale, read_stated
from calibreport.read.values.grades import Grade, read_grades
from calibreport.read.values.numbers import Form, Stated

_ROWS_TO_DOUBT_A_RUN, _NEARLY_ALL = 5, 0.9
_FEWEST_NEGATIVE = 0.05
_USUAL_TOPS = (1, 2, 3, 4, 5, 10, 100)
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
    highest = _profile(survey, field).known_numbers.max(initial=1)
    top = next((top for top in _USUAL_TOPS if highest <= top), float(f"{highest:g}"))
    yield Remedy("half marks or more are right", {"pass_mark": top / 2})
    yield Remedy("only full marks are right", {"pass_mark": top})


def impossible_fault(
    survey: Survey, stated: Stated, rows: Array, field: str, scale: Scale
) -> RowFault:
    remedies = list(_readings(survey, stated, rows, field, scale))
    what = f"confidence from 0 to {scale if isinstance(scale, float) else 100:g}"
    cause = f"which is not a {'log-probability' if scale == 'log' else what}"
    fix = "Correct it, or name another field with --field confidence=NAME."
    return RowFault(rows, field, cause, fix, remedies)


def _readings(
    survey: Survey, stated: Stated, rows: Array, field: str, scale: Scale
) -> Iterator[Remedy]:
    """What the values in some rows may be, which are no confidence as they stand."""
    numbers = stated["number"][stated["form"] == Form.BARE]
    words = [word for word in _words(survey, field) if _is_word(word)]
    are_few = 2 * len(rows) <= survey.size
    if len(numbers) and numbers.max() <= 0 and scale != "log":
        yield Remedy("they are log-probabilities", {"scale": "log"})
    elif code := missing_code(numbers):
        yield Remedy(f"{code} means that there is none", {"rename": {code: "none"}})
    elif len(numbers) and numbers.min() < 0 and len(rows) > _FEWEST_NEGATIVE * len(numbers):
        yield Remedy("they are logits", {"scale": "logit"})
    if 0 < len(words) <= MOST_SURENESS_WORDS:
        if len(numbers):
            yield Remedy(
                "a word means that there is none", {"rename": dict.fromkeys(words, "none")}
            )
        yield Remedy("the words mean these numbers", {"rename": numbers_for(words)})
    if are_few:
        yield _SKIP


def _is_word(text: str) -> bool:
    return read_stated([text], NO_OPTIONS)["form"][0] == Form.UNREADABLE and text[0].isalpha()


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


def is_small(stated: Stated) -> Array:
    """The bare numbers that could be out of 1 or of 10."""
    small: Array = (stated["form"] == Form.BARE) & (stated["number"] <= 10)
    return small


def seems_on_another_scale(stated: Stated) -> bool:
    """Among percentages, one run may still have answered out of 1 or 10."""
    numbers = stated["number"][(stated["form"] == Form.BARE) & (stated["number"] > 0)]
    return len(numbers) >= _ROWS_TO_DOUBT_A_RUN and bool((numbers <= 10).mean() >= _NEARLY_ALL)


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


def _profile(survey: Survey, field: str) -> Profile:
    return Profile(field, survey.sample.columns.get(field) or [None])


def _words(survey: Survey, field: str) -> list[str]:
    profile = _profile(survey, field)
    return [] if profile.structures else profile.words
