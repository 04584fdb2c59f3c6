"""Scored answers, reduced to the counts that every figure is computed from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Interval = tuple[float, float]
Item = TypeVar("Item", bound=np.generic)
Score = Callable[[Floats, Floats], Floats | float]
"""An answer's score from its confidence and its outcome, 0 or 1. It is given every level as a
row and both outcomes as a column, and broadcasts."""

OUTCOMES = np.array([[0.0], [1.0]])
_FEW_VALUES = 1024
_CHUNK = 2**18


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """The distinct values, ascending. Sorting is several times faster than `np.unique` here."""
    ordered = np.sort(values)
    is_first = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return ordered if is_first.all() else ordered[is_first]


def chunks(size: int) -> list[slice]:
    """Parts of a long array, so that the work on it needs little memory of its own."""
    return [slice(start, start + _CHUNK) for start in range(0, size, _CHUNK)]


def take(column: NDArray[Item], rows: Flags) -> NDArray[Item]:
    """The chosen rows, with no copy in the usual case that they all are."""
    return column if rows.all() else column[rows]


def positions(values: NDArray[Any], among: NDArray[Any]) -> Integers:
    """Where each value stands in the ascending array `among`, which holds them all."""
    if len(among) <= _FEW_VALUES:
        return among.searchsorted(values).astype(np.int32)
    # Searching in ascending order keeps a large search within the processor's cache.
    order = np.argsort(values).astype(np.int32)
    found = np.empty(len(values), dtype=np.int32)
    for part in chunks(len(order)):
        found[order[part]] = among.searchsorted(values[order[part]])
    return found


def number_questions(keys: NDArray[Any]) -> Integers | None:
    """Number the questions from 0, or give None when each row is a question of its own."""
    questions = distinct(keys)
    return None if len(questions) == len(keys) else positions(keys, questions)


@dataclass(frozen=True)
class Sample:
    """At least one answer, each with a confidence and an outcome."""

    levels: Floats
    """The distinct confidences, ascending."""
    count: Integers
    """Answers at each level."""
    right: Integers
    """Right answers at each level."""
    level: Integers
    """Each row's index into `levels`."""
    correct: Flags
    question: Integers | None
    """Each row's question, numbered from 0; None when no question is repeated."""

    @classmethod
    def of(cls, confidence: Floats, correct: Flags, keys: NDArray[Any] | None = None) -> Self:
        """Tally rows. Rows with equal `keys` are attempts at one question."""
        question = None if keys is None else number_questions(keys)
        levels = distinct(confidence)
        level = positions(confidence, levels)
        count = np.bincount(level).astype(np.int32)
        right = np.bincount(level[correct], minlength=len(levels)).astype(np.int32)
        return cls(levels, count, right, level, correct, question)

    @property
    def rows(self) -> int:
        return len(self.level)

    @cached_property
    def questions(self) -> int:
        return self.rows if self.question is None else int(self.question.max()) + 1

    @property
    def confidence(self) -> Floats:
        return self.levels[self.level]

    @property
    def wrong(self) -> Integers:
        return self.count - self.right

    @property
    def rarer_outcomes(self) -> float:
        """The questions that were right or those that were wrong, whichever are fewer."""
        return min(self.accuracy, 1 - self.accuracy) * self.questions

    @cached_property
    def accuracy(self) -> float:
        return int(self.right.sum()) / self.rows

    @cached_property
    def mean_confidence(self) -> float:
        return float(self.levels @ self.count) / self.rows

    def by_cell(self, score: Score) -> Floats:
        """[wrong or right, level]"""
        scores, shape = score(self.levels, OUTCOMES), (2, len(self.levels))
        is_whole = isinstance(scores, np.ndarray) and scores.shape == shape
        return np.asarray(scores, float) if is_whole else np.full(shape, scores, float)

    def mean(self, score: Score) -> float:
        """
        >>> Sample.of(np.array([0.75, 0.5]), np.array([True, False])).mean(np.subtract)
        0.125
        """
        if_wrong, if_right = self.by_cell(score)
        wrong, right, parts = self.wrong, self.right, chunks(len(self.levels))
        return (
            float(sum(if_wrong[p] @ wrong[p] + if_right[p] @ right[p] for p in parts)) / self.rows
        )
