"""Tell a table of figures, such as an author's own bins, from rows of answers."""

from collections.abc import Mapping, Sequence
from typing import Any

from calibreport.read.mapping import words
from calibreport.read.mapping.roles import OBJECT_KEY, id_like, path_of, question_texts, role_of
from calibreport.read.mapping.words import says
from calibreport.read.values.numbers import to_number
from calibreport.text import as_text

_OF_MANY_ANSWERS = frozenset({"ece", "mce", "ace", "auroc", "auc", "aurc", "auprc", "smece"})
_COUNTS = {"n", "count", "counts", "total", "size", "support", "samples"}
_COUNTED = frozenset({"samples", "questions", "examples", "items", "total", "correct", "bin"})
_AVERAGES = frozenset({"mean", "avg", "average", "bin", "bucket"})
_MOST_ROWS_WITH_NO_COUNT = 100


def is_summary(columns: Mapping[str, Sequence[Any]], rows: int) -> bool:
    """Whether each row tells of many answers. `columns` may be a sample of the `rows`."""
    names = tuple(columns)
    has_ids = any(role_of(name).role == "id" for name in names if name != OBJECT_KEY)
    grades = {name: _numbers(columns[name]) for name in names if says(name, words.GRADE)}
    has_flags = any(set(numbers) == {0, 1} for numbers in grades.values())
    if has_flags or any(
        says(name, words.PREDICTED) and not says(name, _AVERAGES) for name in names
    ):
        return False
    if any(says(name, _OF_MANY_ANSWERS) for name in names):
        return not has_ids or rows <= _MOST_ROWS_WITH_NO_COUNT
    if has_ids or id_like(names) or question_texts(names):
        return False
    has_count = any(
        path_of(name)[-1] in _COUNTS
        or (says(name, frozenset({"n", "num", "count"})) and says(name, _COUNTED))
        for name in names
    )
    rates = [name for name, numbers in grades.items() if not set(numbers) <= {0, 1}]
    has_mean = any(
        says(name, _AVERAGES) and says(name, words.BELIEF | words.GRADE) for name in names
    )
    is_accuracy = any(says(name, frozenset({"acc", "accuracy"})) for name in rates)
    return (has_count and bool(rates or has_mean)) or (
        is_accuracy and rows <= _MOST_ROWS_WITH_NO_COUNT
    )


def _numbers(values: Sequence[Any]) -> list[float]:
    """A grade in words counts as both 0 and 1, since no figure is a word."""
    numbers: list[float] = []
    for text in {as_text(value) for value in values[:500]} - {""}:
        try:
            numbers.append(to_number(text.removesuffix("%")))
        except ValueError:
            numbers += [0, 1] * (
                text.lower() in ("true", "false", "yes", "no", "correct", "incorrect")
            )
    return numbers
