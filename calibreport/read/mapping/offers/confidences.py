"""The fields that could hold the confidence."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from calibreport.read.formats.cells import reach
from calibreport.read.mapping import words
from calibreport.read.mapping.offers.guess import Guess, Odds
from calibreport.read.mapping.offers.profiles import Profile, sides_of
from calibreport.read.mapping.offers.vectors import Vector
from calibreport.read.mapping.roles import is_altered, is_judges, plain, role_of
from calibreport.read.values.columns import Array

MOST_SURENESS_WORDS = 12
_MOST_PARTS = 5
_SURENESS = {"very low": 10, "low": 25, "medium": 50, "high": 75, "very high": 90, "certain": 100}
_RATING = frozenset({"score", "rating", "pct", "percent"})


def confidence_guesses(profiles: Sequence[Profile], vectors: Sequence[Vector]) -> Iterator[Guess]:
    """A field that is one class's share of a vector is offered only as a part of that."""
    for vector in vectors:
        options = {"field": {"probabilities": vector.name}, **vector.scale}
        meaning = f"the largest of {vector.name} is the confidence"
        yield Guess(Odds.LIKELY, vector.name, meaning, options)
    parts = {name for vector in vectors for name in vector.fields}
    decisions = [each for each in profiles if each.says(words.DECISION) and each.is_binary]
    for each in profiles:
        if each.name in parts or not may_be_a_share(each):
            continue
        if each.holds_fractions and any(sides_of(other, each.numbers) for other in decisions):
            meaning = f"{each.name} is the probability of one of two answers"
            yield Guess(
                _odds(each) - 1, each.name, meaning, {"field": {"probabilities": each.name}}
            )
        else:
            yield from _guesses(each)


def may_be_a_share(field: Profile) -> bool:
    if plain(field.name).endswith(("pvalue", "pval")):
        return False
    if field.says(words.BELIEF):
        return not field.says(words.COST)
    return not field.says(words.ID | words.NUMBERING | words.MEASURE | words.COUNT)


def _guesses(field: Profile) -> Iterator[Guess]:
    name, odds, is_belief = field.name, _odds(field), field.says(words.BELIEF)
    named, meaning = {"field": {"confidence": name}}, f"{name} is the confidence"
    if field.is_numeric:
        for scale, how in scales_of(field):
            yield Guess(odds, name, meaning + how, {**named, **scale}, field.numbers)
    elif field.structures:
        for inner in _first_items(field):
            if inner.says(words.BELIEF) and inner.is_numeric:
                yield from (each._replace(odds=Odds.POSSIBLE) for each in _guesses(inner))
    elif is_belief and _holds_sureness(field):
        options = {**named, "rename": numbers_for(field.words)}
        yield Guess(odds - 1, name, f"{meaning}, in words that mean these numbers", options)
    elif field.states_confidence:
        is_reply = role_of(name).role == "response" or field.says(words.ANSWERING | {"reply"})
        odds = Odds.POSSIBLE if is_reply or not field.says(words.PROSE) else Odds.FAINT
        yield Guess(odds, name, f"{name} is the model's reply", {"field": {"response": name}})


def _holds_sureness(field: Profile) -> bool:
    is_named = words.words_of(field.name)[-1] in words.CONFIDENCE or bool(
        _SURENESS.keys() & field.words
    )
    return is_named and 1 < len(field.words) <= MOST_SURENESS_WORDS and not field.is_flag


def _first_items(field: Profile) -> Iterator[Profile]:
    """The first of a list of tokens, or each of its parts where it has some."""
    first = Profile(f"{field.name}.0", [reach(cell, ["0"]) for cell in field.structures])
    example = next(filter(None, first.structures), None)
    if example is None:
        yield first
        return
    for key in map(str, list(example)[:_MOST_PARTS] if isinstance(example, dict) else [1]):
        inner = Profile(f"{first.name}.{key}", [reach(cell, [key]) for cell in first.structures])
        if inner.is_numeric:
            yield inner


def _odds(field: Profile) -> float:
    is_doubtful = is_altered(field.name) or is_judges(field.name) or len(field.words) == 1
    if not field.says(words.BELIEF):
        return Odds.FAINT if is_doubtful else Odds.POSSIBLE + field.says(_RATING) / 2
    if is_doubtful:
        return Odds.POSSIBLE
    return Odds.PLAIN if field.says(words.CONFIDENCE) else Odds.LIKELY


def scales_of(field: Profile) -> Iterator[tuple[Mapping[str, object], str]]:
    """Each scale on which a field's numbers would pass for confidences, and how to say so."""
    numbers, is_belief = field.known_numbers, field.says(words.BELIEF)
    is_named = is_belief or field.says(_RATING)
    if field.lies_within(0, 1):
        if field.is_fractional or (is_belief and not is_altered(field.name) and numbers.all()):
            yield {}, ""
    elif field.lies_within(0, 10):
        tops = [top for top in (10, 5) if is_named and field.lies_within(0, top)]
        yield from (({"scale": top}, f", out of {top}") for top in tops)
    elif field.lies_within(0, 100):
        # Stated percentages are mostly high, and unlike row numbers they recur.
        if is_named or (np.median(numbers) > 50 and len(field.words) < len(numbers)):
            yield {}, ""
    elif field.lies_within(-np.inf, 0) and (is_belief or field.says({"log", "lp", "ll"})):
        yield {"scale": "log"}, ", as a log-probability"
    elif is_belief and (code := missing_code(numbers)):
        yield {"rename": {code: "none"}}, f", where {code} means none"
    elif field.says({"logit", "logits"}):
        yield {"scale": "logit"}, ", as a logit"


def missing_code(numbers: Array) -> str | None:
    """The one number, such as -1, that lies outside every scale while the others do not."""
    odd = np.unique(numbers[(numbers < 0) | (numbers > 100)])
    return f"{odd[0]:g}" if len(odd) == 1 and (numbers != odd[0]).any() else None


def numbers_for(sureness: Iterable[str]) -> dict[str, str]:
    """Numbers to start from. Only the user knows what the model was told that the words mean."""
    return {word: f"{_SURENESS.get(word.replace('_', ' '), 50)}%" for word in sureness}
