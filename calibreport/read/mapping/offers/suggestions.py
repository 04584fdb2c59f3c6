"""Whole sets of options that would read a file, of which the user picks the true one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from calibreport.read.mapping.offers.classes import class_guesses
from calibreport.read.mapping.offers.confidences import confidence_guesses
from calibreport.read.mapping.offers.grades import grade_guesses
from calibreport.read.mapping.offers.guess import Guess, Odds, together
from calibreport.read.mapping.offers.profiles import profiles_of
from calibreport.read.mapping.offers.vectors import vectors_in
from calibreport.read.mapping.offers.wide import wide_guesses
from calibreport.read.mapping.roles import EXACT, role_of, roles_in
from calibreport.read.refusals import Remedy
from calibreport.text import listed

Columns = Mapping[str, Sequence[Any]]

MOST_OFFERS = 8
_MOST_TO_COMBINE = 12
_FAR_BEHIND = 3.5
"""An offer whose odds are so much lower than the best one's is not made."""


def suggestions(
    columns: Columns, *, is_unasked: bool = False, has_confidence: bool = False
) -> list[Remedy]:
    """The likeliest readings of a sample, best first.

    Args:
        columns: The sample.
        is_unasked: The file was only found in a folder, so a faint sign of results is none.
        has_confidence: An option names the confidence already.
    """
    profiles = profiles_of(columns)
    vectors, grades = vectors_in(profiles, columns), _best(grade_guesses(profiles))
    if has_confidence:
        return _remedies(grades)
    if is_unasked:
        grades = [each for each in grades if each.odds > Odds.FAINT]
    confidences = _best(confidence_guesses(profiles, vectors))
    role = "variant" if "model" in roles_in(columns) else "model"
    wide = list(wide_guesses(grades, confidences, role))
    in_patterns = {field for _, fields in wide for field in fields}
    confidences = _without_copies(confidences)
    if any(map(_is_found, confidences[:1])):
        confidences = [each for each in confidences if each.odds >= Odds.LIKELY] or confidences
    variants = [] if wide else list(_as_variants(confidences))
    pairs = product(grades[:_MOST_TO_COMBINE], [*variants, *confidences[:_MOST_TO_COMBINE]])
    plain = [
        together(grade, _unsaid_if_found(confidence))
        for grade, confidence in pairs
        if _go_together(grade, confidence) and not {grade.field, confidence.field} <= in_patterns
    ]
    classes = list(class_guesses(profiles, vectors))
    plain_classes = (each for each in classes if each.odds >= Odds.PLAIN)
    said = [each.options["field"] for each in plain_classes if "rename" not in each.options]
    plain = [each for each in plain if _as_classes(each) not in said]
    wholes = [*classes, *(whole for whole, _ in wide), *plain]
    return _remedies(wholes or [g for g in grades if g.odds >= Odds.LIKELY or not is_unasked])


def confidence_suggestions(columns: Columns) -> list[Remedy]:
    profiles = profiles_of(columns)
    guesses = confidence_guesses(profiles, vectors_in(profiles, columns))
    confidences = _best(each for each in guesses if "{attempt}" not in each.field)
    return _remedies([*confidences, *_as_variants(confidences)])


def _best(guesses: Iterable[Guess]) -> list[Guess]:
    ranked = sorted(guesses, key=lambda each: -each.odds)
    has_likely = bool(ranked) and ranked[0].odds >= Odds.LIKELY
    return [each for each in ranked if each.odds > Odds.FAINT or not has_likely]


def _without_copies(confidences: Sequence[Guess]) -> list[Guess]:
    """Of two fields with the same numbers, the one that has the better name."""
    distinct: dict[object, Guess] = {}
    for each in sorted(confidences, key=lambda each: (-each.odds, not _is_found(each))):
        numbers = each.field if each.values is None else each.values.tobytes()
        scale = {name: value for name, value in each.options.items() if name != "field"}
        distinct.setdefault((numbers, repr(scale), *each.options["field"]), each)
    return list(distinct.values())


def _remedies(guesses: Iterable[Guess]) -> list[Remedy]:
    ranked = sorted(guesses, key=lambda each: -each.odds)
    distinct: dict[str, Remedy] = {}
    for each in ranked:
        if ranked[0].odds - each.odds < _FAR_BEHIND:
            distinct.setdefault(repr(each.options), Remedy(each.meaning, each.options))
    return list(distinct.values())[:MOST_OFFERS]


def _as_classes(whole: Guess) -> dict[str, str | None]:
    """The label and probabilities that would say the same as a match with probabilities."""
    _, key = whole.options.get("match", (None, None))
    return {"label": key, "probabilities": whole.options.get("field", {}).get("probabilities")}


def _go_together(grade: Guess, confidence: Guess) -> bool:
    """Both are of the row, or both of each item in its lists."""
    are_in_lists = {"{attempt}" in each.field for each in (grade, confidence)}
    return grade.field != confidence.field and len(are_in_lists) == 1


def _as_variants(confidences: Sequence[Guess]) -> Iterator[Guess]:
    """All of the likeliest confidences at once, if there are several that need no other option."""
    best = max([Odds.LIKELY, *(each.odds for each in confidences)])
    peers = [each for each in confidences if each.odds == best and _needs_only_a_name(each)]
    if len(peers) > 1 and not any(map(_is_found, peers)):
        names = [each.field for each in peers]
        meaning = f"{listed(names, 3)} are each a confidence"
        yield peers[0]._replace(meaning=meaning, options={"field": {"confidence": names}})


def _unsaid_if_found(confidence: Guess) -> Guess:
    return confidence._replace(meaning="", options={}) if _is_found(confidence) else confidence


def _is_found(confidence: Guess) -> bool:
    """A field that is called `confidence` needs no option."""
    clue = role_of(confidence.field)
    is_exact = clue.known == "confidence" and clue.tier == EXACT and not clue.extra
    return is_exact and _needs_only_a_name(confidence)


def _needs_only_a_name(confidence: Guess) -> bool:
    return confidence.options == {"field": {"confidence": confidence.field}}
