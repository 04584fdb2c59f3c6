"""Whole sets of options that would read a file, of which the user picks the true one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import Any

from calibreport.read.mapping import words
from calibreport.read.mapping.inference.classes import class_guesses
from calibreport.read.mapping.inference.guesses import Guess, confidence_guesses, grade_guesses
from calibreport.read.mapping.inference.profiles import profiles_of
from calibreport.read.mapping.patterns import bindings
from calibreport.read.mapping.roles import EXACT, role_of, roles_in
from calibreport.read.remedies import Remedy

MOST_OFFERS = 8
_MOST_GUESSES = 60


def suggestions(
    columns: Mapping[str, Sequence[Any]], *, need_confidence: bool = False
) -> list[Remedy]:
    """The likeliest readings of a sample's columns, best first."""
    profiles = profiles_of(columns)
    grades = _best(grade_guesses(profiles), _MOST_GUESSES)
    stated = _best(confidence_guesses(profiles), _MOST_GUESSES)
    part = "variant" if "model" in roles_in(columns) else "model"
    wholes, patterned = list(class_guesses(profiles, columns)), set[str]()
    for grade, confidence in product(grades, stated):
        if found := _patterned(grade, confidence, list(columns), part):
            wholes.append(found)
            patterned |= {grade.field, confidence.field}
    wholes += [
        _both(grade, confidence)
        for grade, confidence in product(grades, stated)
        if grade.field != confidence.field
        and not {grade.field, confidence.field} <= patterned
        and ("{" in grade.field) == ("{" in confidence.field)
    ]
    if sum(role_of(each.field).role == "confidence" for each in stated) > 1 and not patterned:
        # With only the grade named, each of these confidences makes a variant.
        wholes += [
            grade._replace(weight=grade.weight + stated[0].weight + 0.1) for grade in grades[:2]
        ]
    if not stated:
        wholes += [grade for grade in grades if not need_confidence or grade.weight >= 3]
    remedies = {
        repr(each.options): Remedy(each.meaning, each.options) for each in _best(wholes, None)
    }
    return list(remedies.values())[:MOST_OFFERS]


def confidence_suggestions(columns: Mapping[str, Sequence[Any]]) -> list[Remedy]:
    guesses = _best(confidence_guesses(profiles_of(columns)), MOST_OFFERS)
    return [Remedy(each.meaning, each.options) for each in guesses if "{" not in each.field]


def _best(guesses: Iterator[Guess] | Sequence[Guess], most: int | None) -> list[Guess]:
    return sorted(guesses, key=lambda guess: -guess.weight)[:most]


def _both(grade: Guess, confidence: Guess) -> Guess:
    weight, clue = grade.weight + confidence.weight, role_of(confidence.field)
    if (
        clue.known == "confidence"
        and clue.tier == EXACT
        and list(confidence.options) == ["field"]
        and "{" not in confidence.field
    ):
        return grade._replace(weight=weight)  # This confidence is found unasked.
    fields = {**grade.options.get("field", {}), **confidence.options["field"]}
    options = {**grade.options, **confidence.options, "field": fields}
    return Guess(weight, grade.field, f"{grade.meaning}, and {confidence.meaning}", options)


def _patterned(grade: Guess, confidence: Guess, fields: Sequence[str], part: str) -> Guess | None:
    """Both, for every model, if their names share a part that other pairs have another of."""
    one, other = grade.field, confidence.field
    if one == other or "{" in one + other:
        return None
    ones, others = (re.findall(rf"{words.WORD.pattern}|.", name) for name in (one, other))
    best: tuple[int, dict[str, str]] = (1, {})
    for start, other_start, size in SequenceMatcher(None, ones, others).get_matching_blocks():
        # The shared stretch without the punctuation at its ends.
        inside = [n for n in range(size) if ones[start + n][0].isalnum()]
        if not inside:
            continue
        patterns = {
            name: "".join(
                [*pieces[: at + inside[0]], f"{{{part}}}", *pieces[at + inside[-1] + 1 :]]
            )
            for name, pieces, at in ((one, ones, start), (other, others, other_start))
        }
        found = [
            {b.names[part] for b in bindings(pattern, fields)} for pattern in patterns.values()
        ]
        best = max(best, (len(found[0] & found[1]), patterns), key=lambda each: each[0])
    if not (patterns := best[1]):
        return None
    both = _both(*(_respelt(guess, patterns[guess.field]) for guess in (grade, confidence)))
    return both._replace(weight=both.weight + 2)


def _respelt(guess: Guess, pattern: str) -> Guess:
    def respell(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: respell(each) for key, each in value.items()}
        return (
            list(map(respell, value))
            if isinstance(value, list)
            else pattern
            if value == guess.field
            else value
        )

    return Guess(
        guess.weight, pattern, guess.meaning.replace(guess.field, pattern), respell(guess.options)
    )
