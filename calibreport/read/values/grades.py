"""What a grade means."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from calibreport.read.formats.chunk import Column
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.values.columns import Array, as_numbers, per_distinct
from calibreport.read.values.numbers import to_number
from calibreport.text import MISSING_WORDS, as_text, as_word

Grades = NDArray[np.uint8]
PRESUMED_WRONG = "presumed_wrong"


class Grade:
    NONE: Final = 0
    RIGHT: Final = 1
    WRONG: Final = 2
    DECLINED: Final = 3
    PRESUMED: Final = 4
    """Never graded, but counted as wrong."""
    UNKNOWN: Final = 5
    PARTIAL: Final = 6
    # N is "no" beside Y, but "no answer" beside Inspect's C and I. The whole column decides.
    C: Final = 7
    I: Final = 8  # noqa: E741
    N: Final = 9


_WORDS = {
    **dict.fromkeys(("true", "yes", "y", "correct", "right", "pass", "passed"), Grade.RIGHT),
    **dict.fromkeys(("false", "no", "incorrect", "wrong", "fail", "failed"), Grade.WRONG),
    **dict.fromkeys(("not_attempted", "not attempted", "abstain"), Grade.DECLINED),
    **dict.fromkeys((*MISSING_WORDS, "ungraded"), Grade.NONE),
    **{"c": Grade.C, "i": Grade.I, "n": Grade.N, PRESUMED_WRONG: Grade.PRESUMED},
}


def read_grades(values: Column, options: ReadOptions) -> Grades:
    if not options.grade and (numbers := as_numbers(values)) is not None:
        return _from_numbers(numbers, options.pass_mark)
    return per_distinct(values, lambda value: _grade(value, options), np.uint8)


def _grade(value: object, options: ReadOptions) -> int:
    word = as_word(as_text(value))
    word = options.grade.get(word, word)
    if word in _WORDS:
        return _WORDS[word]
    try:
        number = 0.5 if word == "p" else to_number(word)  # Inspect's "partial"
    except ValueError:
        return Grade.UNKNOWN
    return int(_from_numbers(np.array(number), options.pass_mark))


def _from_numbers(numbers: NDArray[np.float64], pass_mark: float | None) -> Grades:
    if pass_mark is None:
        grades = np.where(numbers == 1, Grade.RIGHT, np.where(numbers, Grade.PARTIAL, Grade.WRONG))
    else:
        grades = np.where(numbers >= pass_mark, Grade.RIGHT, Grade.WRONG)
    grades[np.isinf(numbers)] = Grade.UNKNOWN
    grades[np.isnan(numbers)] = Grade.NONE
    return grades.astype(np.uint8)


def is_flag(grades: Grades) -> bool:
    """Whether a column holds mostly right and wrong, rather than anything else."""
    others = np.count_nonzero(without_letters(grades) >= Grade.UNKNOWN)
    return bool(2 * others < np.count_nonzero(grades))


def without_letters(grades: Grades) -> Grades:
    if grades.max(initial=0) < Grade.C:
        return grades
    is_inspects = ((grades == Grade.C) | (grades == Grade.I)).any()
    meanings = [Grade.RIGHT, Grade.WRONG, Grade.DECLINED if is_inspects else Grade.WRONG]
    return np.array([*range(Grade.C), *meanings], np.uint8)[grades]


def match_grades(predicted: Array, expected: Array) -> Grades:
    """Grade by equality. An empty prediction is wrong, and a row with no key is ungraded."""
    grades = np.where(predicted == expected, np.uint8(Grade.RIGHT), np.uint8(Grade.WRONG))
    grades[expected == 0] = Grade.NONE
    return grades
