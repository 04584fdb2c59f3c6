"""Several logs of one set-up, as tables of answers that may ask the same questions again."""

from collections.abc import Sequence

import numpy as np

from calibreport.read.runs.repeats import Columns, has_repeats, numbered_attempts
from calibreport.read.values.columns import Array
from calibreport.read.values.grades import Grade

_STANDARD_ERRORS = 4.5  # Chance passes this about once in 150,000 times.


def overlap(tables: Sequence[Columns]) -> bool:
    """Whether any question is in two of the tables."""
    return has_repeats(np.concatenate([np.unique(table["question"]) for table in tables]))


def trials(tables: Sequence[Columns]) -> list[bool]:
    """Which tables have only some of another's questions, as a limit or a crash leaves them."""
    sizes = [len(table["question"]) for table in tables]
    asked = [set(table["question"].tolist()) for table in tables]
    graded = [set(t["question"][t["grade"] != Grade.NONE].tolist()) for t in tables]
    numbers = range(len(tables))
    return [
        any(sizes[a] < sizes[b] and asked[a] < asked[b] and graded[a] <= graded[b] for b in numbers)
        for a in numbers
    ]


def differ_beyond_chance(tables: Sequence[Columns]) -> bool:
    """Whether one table is far better or worse than the rest on the same questions.

    For two tables with one answer a question, this is McNemar's test.
    """
    graded = _joined(tables, "grade") != Grade.NONE
    right, table = (_joined(tables, "grade") == Grade.RIGHT)[graded], _numbers(tables)[graded]
    _, question = np.unique(_joined(tables, "question")[graded], return_inverse=True)
    expected = (np.bincount(question, right) / np.bincount(question))[question]
    surplus = np.bincount(table, right - expected)
    variance = np.bincount(table, expected * (1 - expected))
    return bool((surplus**2 > _STANDARD_ERRORS**2 * variance + 1).any())


def attempts(tables: Sequence[Columns]) -> list[Array]:
    """Each table's column of attempts, in which each question's are numbered through all."""
    table = _numbers(tables)
    turns = table.astype(np.uint64) << np.uint64(32) | _joined(tables, "attempt")
    pairs = np.column_stack([_joined(tables, "question"), turns])
    pairs, places = np.unique(pairs, axis=0, return_inverse=True)
    numbers = numbered_attempts(pairs[:, 0])[places.ravel()]
    return np.split(numbers, np.flatnonzero(np.diff(table)) + 1)


def _joined(tables: Sequence[Columns], name: str) -> Array:
    return np.concatenate([t.get(name, np.zeros(len(t["grade"]), np.uint32)) for t in tables])


def _numbers(tables: Sequence[Columns]) -> Array:
    """For each row of the joined tables, which table it is from."""
    return np.arange(len(tables)).repeat([len(table["grade"]) for table in tables])
