"""Tell a table of figures, such as an author's own bins, from rows of answers."""

from collections.abc import Mapping, Sequence
from typing import Any

from calibreport.read.mapping import words
from calibreport.read.mapping.offers.profiles import Profile, profiles_of
from calibreport.read.mapping.roles import (
    OBJECT_KEY,
    id_like,
    is_altered,
    path_of,
    question_texts,
    role_of,
)
from calibreport.read.mapping.words import says

_OF_MANY_ANSWERS = {"ece", "mce", "ace", "auroc", "auc", "aurc", "auprc", "smece"}
_COUNTS = {"n", "count", "counts", "total", "size", "support", "samples"}
_COUNTED = {"samples", "questions", "examples", "items", "total", "correct", "bin"}
_AVERAGES = {"mean", "avg", "average", "bin", "bucket"}
_OUTCOMES = words.EXPECTED | words.OUTCOME | words.RESULT | words.FAILURE
_MOST_ROWS_WITH_NO_COUNT = 100
_ROWS_A_LABEL = 5


def is_summary(columns: Mapping[str, Sequence[Any]], rows: int) -> bool:
    """Whether each row tells of many answers. `columns` may be a sample of the `rows`."""
    names, profiles = tuple(columns), profiles_of(columns)
    grades = [each for each in profiles if each.says(words.GRADE)]
    rates = [each for each in grades if each.is_numeric and not each.is_flag]
    if any(each.is_flag and len(each.words) > 1 for each in grades) or _has_answers(
        profiles, rates
    ):
        return False
    has_ids = any(role_of(name).role == "id" for name in names if name != OBJECT_KEY)
    is_short = rows <= _MOST_ROWS_WITH_NO_COUNT
    if any(says(name, _OF_MANY_ANSWERS) for name in names):
        return is_short or not has_ids
    if has_ids or id_like(names) or question_texts(names):
        return False
    has_mean = any(says(n, _AVERAGES) and says(n, words.BELIEF | words.GRADE) for n in names)
    if any(map(_is_a_count, names)) and (rates or has_mean):
        return True
    if has_mean and is_short and not any(each.is_flag for each in profiles):
        return True
    has_confidence = any(says(name, words.BELIEF) for name in names)
    accuracies = rates if has_confidence else grades
    return is_short and any(each.says({"acc", "accuracy"}) for each in accuracies)


def _has_answers(profiles: Sequence[Profile], rates: Sequence[Profile]) -> bool:
    """A prediction, a key, or a confidence beside an outcome that has two values."""
    if any(map(_is_a_prediction, profiles)):
        return True
    if any(not is_altered(each.name) for each in rates):
        return False
    labels = [each for each in profiles if 1 < len(each.words) <= len(each.values) / _ROWS_A_LABEL]
    if any(each.says(words.TRUTH | {"answer"}) and not each.is_fractional for each in labels):
        return True
    has_confidence = any(each.says(words.BELIEF) and not is_altered(each.name) for each in profiles)
    return has_confidence and any(each.says(_OUTCOMES) and each.is_binary for each in labels)


def _is_a_prediction(field: Profile) -> bool:
    return field.says(words.PREDICTED) and not (field.says(_AVERAGES) or field.is_fractional)


def _is_a_count(name: str) -> bool:
    return path_of(name)[-1] in _COUNTS or (
        says(name, {"n", "num", "count"}) and says(name, _COUNTED)
    )
