"""Rows of one run that share an id and an attempt, as a resumed run leaves them."""

from collections.abc import Mapping

import numpy as np

from calibreport.read.values.columns import Array, mixed
from calibreport.read.values.grades import Grade

Columns = Mapping[str, Array]
"""Rows of one run: row, grade, confidence and question; perhaps attempt and recorded; and what
the job wants, under names such as "by topic", "text answer" and "kept cost"."""

_SMALLEST_ROUND = 5
_NEARLY_ALL = 0.8


def answer_keys(columns: Columns) -> Array:
    """One key for each question and attempt."""
    questions = columns["question"]
    return mixed(questions, columns["attempt"]) if "attempt" in columns else questions


def has_repeats(keys: Array) -> bool:
    keys = np.sort(keys)
    return bool((keys[1:] == keys[:-1]).any())


def lacks_question_ids(columns: Columns) -> bool:
    """Whether the rows are whole rounds of attempts, and yet no question comes twice.

    Such rows would count as independent. A count of retries, or of trials, makes no rounds.
    """
    if "attempt" not in columns:
        return False
    _, sizes = np.unique(columns["attempt"], return_counts=True)
    return are_whole_rounds(sizes) and not has_repeats(columns["question"])


def are_whole_rounds(sizes: Array) -> bool:
    """Whether there are several attempts, each with about as many rows."""
    return len(sizes) > 1 and bool(sizes.min() >= max(_NEARLY_ALL * sizes.max(), _SMALLEST_ROUND))


def settle_repeats(columns: Columns) -> tuple[Array, Array]:
    """Which rows to keep, and the pairs of rows (earlier, later) that disagree.

    The last graded row of each group stays, or the last of all if none is graded.
    """
    keys, grade, confidence = answer_keys(columns), columns["grade"], columns["confidence"]
    graded = (grade != Grade.NONE) & (grade != Grade.PRESUMED)
    order = np.lexsort((graded, keys))
    ordered = keys[order]
    is_repeated = ordered[1:] == ordered[:-1]
    earlier, later = order[:-1][is_repeated], order[1:][is_repeated]
    keep = np.ones(len(keys), bool)
    keep[earlier] = False
    first, second = confidence[earlier], confidence[later]
    same = (first == second) | (np.isnan(first) & np.isnan(second))
    disagree = graded[earlier] & ~(same & (grade[earlier] == grade[later]))
    pairs = np.column_stack([earlier[disagree], later[disagree]])
    return keep, pairs[np.argsort(pairs[:, 1])]


def numbered_attempts(keys: Array) -> Array:
    """Number each question's rows from 1, as `attempt_number` would."""
    order = np.argsort(keys, kind="stable")
    ordered, numbers = keys[order], np.empty(len(keys), np.uint32)
    numbers[order] = np.arange(len(keys)) - np.searchsorted(ordered, ordered) + 2
    return numbers
