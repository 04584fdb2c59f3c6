"""Signs, in the answers that a mapping gave, that it has misread the file."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from calibreport.read.mapping import words
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.offers.suggestions import confidence_suggestions
from calibreport.read.mapping.patterns import NO_FIELD
from calibreport.read.mapping.words import says
from calibreport.read.refusals import Remedy, UnreadableError
from calibreport.read.runs.parts import Part
from calibreport.read.runs.repeats import are_whole_rounds
from calibreport.read.values.columns import Array
from calibreport.read.values.grades import Grade

_LOG_ODDS_AGAINST_CHANCE = 10  # About once in 20,000 times.


def nothing_scored(
    chooser: Chooser, mapping: FileMapping, parts: Sequence[Part]
) -> Iterator[UnreadableError]:
    is_scored = any(not np.isnan(part.columns["confidence"]).all() for part in parts)
    if is_scored or chooser.is_named("confidence"):
        return
    # Beside an empty `confidence`, only a name that says so makes another field a rival.
    is_declared, used = "confidence" in chooser.survey.fields, mapping.fields_in_use()
    unused = {
        name: cells
        for name, cells in chooser.survey.sample.columns.items()
        if name not in used and (says(name, words.BELIEF) or not is_declared)
    }
    if remedies := confidence_suggestions(unused):
        none = Remedy("there is no confidence", {"field": {"confidence": NO_FIELD}})
        message = "no answer has a confidence, but a field that is not in use could hold it."
        yield UnreadableError(message, remedies=[*remedies, none])


def attempts_differ(
    chooser: Chooser, mapping: FileMapping, parts: Sequence[Part]
) -> Iterator[UnreadableError]:
    field = mapping.fields.get("attempt", ("attempt",))[0]
    # A field called `attempt` says what it is, and `convert` writes one.
    if field == "attempt" or not chooser.is_free("attempt"):
        return
    for part in parts:
        grades = part.columns["grade"]
        graded = grades != Grade.NONE
        _, attempt = np.unique(part.columns["attempt"][graded], return_inverse=True)
        sizes, right = np.bincount(attempt), np.bincount(attempt, grades[graded] == Grade.RIGHT)
        # A retry is made because the first try failed, so only whole rounds can be compared.
        if are_whole_rounds(sizes) and _differ_beyond_chance(right, sizes):
            rates = right / sizes
            yield UnreadableError(
                f"accuracy goes from {rates.min():.0%} to {rates.max():.0%} with {field}, far more "
                "than attempts differ by chance.",
                remedies=[
                    Remedy("they are checkpoints or settings", {"field": {"variant": field}}),
                    Remedy("they are attempts all the same", {"field": {"attempt": field}}),
                ],
            )


def _differ_beyond_chance(right: Array, sizes: Array) -> bool:
    """A chi-squared test, with Laurent and Massart's bound for its tail."""
    mean, freedom, rarity = right.sum() / sizes.sum(), len(sizes) - 1, _LOG_ODDS_AGAINST_CHANCE
    bound = freedom + 2 * math.sqrt(rarity * freedom) + 2 * rarity
    return bool(((right - mean * sizes) ** 2 / sizes).sum() > bound * mean * (1 - mean))
