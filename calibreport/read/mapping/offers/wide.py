"""Patterns for a table with a grade's column and a confidence's for each model."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from calibreport.grouping import grouped
from calibreport.read.mapping.offers.guess import Guess, Odds, together
from calibreport.read.mapping.patterns import splits


def wide_guesses(
    grades: Sequence[Guess], confidences: Sequence[Guess], role: str
) -> Iterator[tuple[Guess, set[str]]]:
    """Each reading by a pair of patterns, with the fields that it takes in."""
    of_grades, of_confidences = _patterns(grades, role), _patterns(confidences, role)
    pairs = grouped(
        ((grade_pattern, pattern), (grade, confidence))
        for name, own in of_grades.items()
        for (grade_pattern, grade), (pattern, confidence) in product(own, of_confidences[name])
        if grade != confidence
    )
    taken: set[tuple[str, str]] = set()
    # The shortest patterns leave most of the name to the model.
    for patterns in sorted(pairs, key=lambda each: (-len(pairs[each]), len("".join(each)), each)):
        fields = pairs[patterns]
        if len(fields) < 2 or taken >= set(fields):
            continue
        taken.update(fields)
        (grade_field, confidence_field), used = fields[0], {f for pair in fields for f in pair}
        for one, other in product(
            [_respelt(each, patterns[0]) for each in grades if each.field == grade_field],
            [_respelt(each, patterns[1]) for each in confidences if each.field == confidence_field],
        ):
            if used.isdisjoint(one.options.get("match", ())):
                whole = together(one, other)
                yield whole._replace(odds=whole.odds + Odds.LIKELY), used


def _patterns(guesses: Sequence[Guess], role: str) -> dict[str, list[tuple[str, str]]]:
    """For each stretch of a name that may be a model's, each pattern and the field that fits it."""
    return grouped(
        (name.casefold(), (f"{before}{{{role}}}{after}", field))
        for field in dict.fromkeys(each.field for each in guesses if "{" not in each.field)
        for before, name, after in splits(field)
    )


def _respelt(guess: Guess, pattern: str) -> Guess:
    options: dict[str, Any] = dict(guess.options)
    if "match" in options:
        options["match"] = [pattern, options["match"][1]]
    else:
        roles: Mapping[str, str] = options["field"]
        options["field"] = dict.fromkeys(roles, pattern)
    meaning = f" {guess.meaning}".replace(f" {guess.field} ", f" {pattern} ", 1).lstrip()
    return guess._replace(field=pattern, meaning=meaning, options=options)
