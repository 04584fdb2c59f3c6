"""Rows of one run that share an id and an attempt, as a resumed run leaves them."""

import numpy as np

from calibreport.read.runs.parts import Columns
from calibreport.read.values.columns import Array
from calibreport.read.values.grades import Grade

_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_SMALLEST_ROUND = 5


def answer_keys(columns: Columns) -> Array:
    """One key for each question and attempt."""
    return (
        columns["question"] + columns["attempt"] * _SPREAD
        if "attempt" in columns
        else columns["question"]
    )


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
    has_rounds = len(sizes) > 1 and sizes.min() >= max(0.8 * sizes.max(), _SMALLEST_ROUND)
    return bool(has_rounds) and not has_repeats(columns["question"])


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


def occurrences(keys: Array) -> Array:
    """For each row, how many rows up to and including it have its key."""
    order = np.argsort(keys, kind="stable")
    ordered, numbers = keys[order], np.empty(len(keys), np.int32)
    numbers[order] = np.arange(len(keys)) - np.searchsorted(ordered, ordered) + 1
    return numbers
