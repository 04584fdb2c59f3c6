"""What the predictions and labels say against a reading."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from calibreport.read.mapping import words
from calibreport.read.mapping.file_mapping import FileMapping, Signal
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.inference.grade_choice import is_strong
from calibreport.read.mapping.offers.grades import match_guesses
from calibreport.read.mapping.offers.guess import Odds
from calibreport.read.mapping.offers.profiles import (
    BEYOND_CHANCE,
    ROWS_TO_TELL,
    Profile,
    agreement,
    sides_of,
)
from calibreport.read.mapping.offers.spelling import MOST_LABELS, Pairs, in_order, respellings
from calibreport.read.mapping.offers.suggestions import suggestions
from calibreport.read.mapping.roles import role_of
from calibreport.read.mapping.words import says
from calibreport.read.refusals import Remedy, UnreadableError
from calibreport.read.survey.survey import Kind, Survey
from calibreport.read.values.confidence import to_shares
from calibreport.read.values.grades import Grade, without_letters
from calibreport.text import MISSING_WORDS, listed

_MOST_CONTRADICTED = 0.1
_MOST_OTHER_READINGS = 4


def spelt_apart(chooser: Chooser, signal: Signal) -> Iterator[UnreadableError]:
    """Predictions that could never equal the label that they mean."""
    survey = chooser.survey
    kind: Kind = "label" if signal.match else "class"
    if not signal.match and (not signal.label or signal.positive is not None):
        return
    guess, key = signal.match or (signal.probabilities[0], signal.label[0])
    if guess in survey.classes:
        yield from _not_positions(survey, guess, key)
        return
    guesses, keys = survey.column(kind, guess), survey.column("label", key)
    is_both = (guesses != 0) & (keys != 0)
    if is_both.sum() < ROWS_TO_TELL:
        return
    pairs = _pairs(survey, kind, guess, key)
    remedies = list(respellings(pairs))
    if not (guesses == keys)[is_both].any() and not np.isin(guesses[is_both], keys).any():
        yield UnreadableError(
            f"{guess} and {key} have no value in common, so every answer would be wrong. "
            "Spell them alike with --rename OLD=NEW.",
            remedies=remedies,
        )
    elif not chooser.options.rename and (step := _counted_apart(pairs)):
        stray = str((max if step > 0 else min)(int(one) for one, _ in pairs))
        yield UnreadableError(
            f"{guess} is mostly {key} {'plus' if step > 0 else 'minus'} 1, and {key} is never "
            f"{stray}. Count both from the same number in the file.",
            remedies=[Remedy("those answers are wrong", {"rename": {stray: stray}})],
        )
    elif remedies and not chooser.options.rename:
        renaming = remedies[0].options["rename"]
        if twins := [pair for pair in renaming.items() if _mostly_meet(pairs, *pair)]:
            stray, label = twins[0]
            yield UnreadableError(
                f"{guess} is often {stray} where {key} is {label}, and neither field ever has the "
                "other's word.",
                remedies=[
                    Remedy("they mean the same", {"rename": renaming}),
                    Remedy("those answers are wrong", {"rename": {stray: stray}}),
                ],
            )


def _pairs(survey: Survey, kind: Kind, guess: str, key: str) -> Pairs:
    """Empty where the labels are too many to be classes."""
    guesses, labels = (survey.words.get(name, {}) for name in (guess, key))
    if len(labels) > MOST_LABELS or set(labels) <= set(guesses):
        return {}
    rows = np.column_stack([survey.column(kind, guess), survey.column("label", key)])
    distinct, counts = np.unique(rows, axis=0, return_counts=True)
    texts = ((guesses.get(one, ""), labels.get(other, "")) for one, other in distinct.tolist())
    pairs = zip(texts, counts.tolist(), strict=True)
    return {pair: count for pair, count in pairs if MISSING_WORDS.isdisjoint(pair)}


def _counted_apart(pairs: Pairs) -> int:
    """1 where the predictions seem to count from 1 and the labels from 0, -1 the other way."""
    if not pairs or not all(word.isdecimal() for pair in pairs for word in pair):
        return 0
    step = max(int(one) for one, _ in pairs) - max(int(label) for _, label in pairs)
    step = step or min(int(one) for one, _ in pairs) - min(int(label) for _, label in pairs)
    gaps = Counter[int]()
    for (one, label), count in pairs.items():
        gaps[int(one) - int(label)] += count
    is_stray = {one for one, _ in pairs} - {label for _, label in pairs}
    return step if abs(step) == 1 and is_stray and gaps[step] > 2 * gaps[0] else 0


def _mostly_meet(pairs: Pairs, prediction: str, label: str) -> bool:
    together = pairs.get((prediction, label), 0)
    in_all = sum(count for (one, _), count in pairs.items() if one == prediction)
    return 2 * together > max(in_all, ROWS_TO_TELL)


def _not_positions(survey: Survey, probabilities: str, key: str) -> Iterator[UnreadableError]:
    positions = [str(place) for place in range(survey.classes[probabilities])]
    labels = in_order(set(survey.labels_in(key)) - MISSING_WORDS)
    if not set(labels) <= set(positions):
        renaming = dict(zip(labels, positions, strict=False))
        in_this_order = Remedy("they stand in this order", {"rename": renaming})
        yield UnreadableError(
            f"{key} holds {listed(labels, 6)}, but the positions in {probabilities} are 0 to "
            f"{positions[-1]}. Give each label its position with --rename.",
            remedies=[in_this_order] if len(labels) <= len(positions) else [],
        )


def probability_of_one_class(
    chooser: Chooser, signal: Signal, mapping: FileMapping
) -> Iterator[UnreadableError]:
    """A "confidence" that is low for one of two predictions, and high for the other."""
    survey = chooser.survey
    if not signal.confidence or not (decisions := _decisions(survey, signal)):
        return
    stated = survey.column("confidence", *signal.confidence)[survey.sample.rows]
    shares = to_shares(stated, chooser.options.scale or "mixed")
    for decision in decisions:
        if sides := sides_of(decision, shares):
            # The pattern, if there is one, reads every model's column.
            given = chooser.options.field.get("confidence") or mapping.by_role()["confidence"]
            roles = {"label": signal.match[1]} if signal.match else {}
            options = {"field": {**roles, "probabilities": list(given) if given[1:] else given[0]}}
            yield UnreadableError(
                f"{signal.confidence[0]} is low exactly when {decision.name} is {sides[0]}, so it "
                "is not a confidence.",
                remedies=[Remedy(f"it is the probability of {sides[1]}", options)],
            )


def _decisions(survey: Survey, signal: Signal) -> list[Profile]:
    """What may be the model's answers. The grade and one of two labels imply one, too."""
    names = signal.match[:1] or _answer_fields(survey.fields)
    found = [each for name in names if (each := Profile(name, survey.sample.own(name))).is_binary]
    keys = [each for each in found if each.says(words.EXPECTED)]
    for key in keys if signal.correct else ():
        grades = without_letters(survey.column("grade", *signal.correct))[survey.sample.rows]
        other = dict(zip(key.words, key.words[::-1], strict=True))
        cells = [
            {Grade.RIGHT: label, Grade.WRONG: other.get(label)}.get(grade)
            for label, grade in zip(key.texts, grades.tolist(), strict=True)
        ]
        found.append(Profile("the answer", cells))
    return found


@lru_cache(maxsize=64)
def _answer_fields(fields: tuple[str, ...]) -> list[str]:
    """Those that may hold a prediction or a key."""
    named = (name for name in fields if says(name, words.DECISION | words.EXPECTED))
    return [name for name in named if not role_of(name).role]


def grade_is_something_else(chooser: Chooser, signal: Signal) -> Iterator[UnreadableError]:
    """A field with a grade's name may be the key, the prediction or the state of the call."""
    survey = chooser.survey
    if not signal.correct or signal.names or not chooser.is_free("correct"):
        return
    field = signal.correct[0]
    answers = _answer_fields(survey.fields)
    if not answers or (is_strong(field) and role_of(field).known not in words.TWO_FACED):
        return
    others = [Profile(name, survey.sample.own(name)) for name in answers]
    cause = _is_one_side(survey, field, others) or _is_contradicted(survey, field, others)
    if cause:
        own = Remedy(f"{field} is the grade", {"field": {"correct": field}})
        has_confidence = chooser.is_named("confidence")
        offers = suggestions(survey.sample.columns, has_confidence=has_confidence)
        readings = [each for each in offers if "correct" not in each.options.get("field", ())]
        yield UnreadableError(cause, remedies=[*readings[:_MOST_OTHER_READINGS], own])


def _is_one_side(survey: Survey, field: str, others: list[Profile]) -> str | None:
    """`correct` beside only a prediction may be its key, and `verdict` beside only a key."""
    keys = [each for each in others if each.says(words.EXPECTED) and not each.says(words.PREDICTED)]
    guesses = [each for each in others if each not in keys]
    is_key_like = role_of(field).known == "correct"
    partners, own_kind = (guesses, keys) if is_key_like else (keys, guesses)
    if not any(each.is_binary for each in partners):
        return None
    grade = Profile(field, survey.sample.own(field))
    if any(set(each.words) & set(grade.words) for each in own_kind):
        return None
    for other in partners:
        are_words = not set(grade.words) <= {"0", "1", "true", "false"}
        if other.words == grade.words and (are_words or agreement(grade, other) > BEYOND_CHANCE):
            what = "key" if is_key_like else "prediction"
            return f"{grade.name} has the same values as {other.name}, so it may be the {what}."
    return None


def _is_contradicted(survey: Survey, field: str, others: list[Profile]) -> str | None:
    if is_strong(field):
        return None
    has_passed = without_letters(survey.column("grade", field))[survey.sample.rows] == Grade.RIGHT
    by_name = {each.name: each for each in others}
    causes = []
    for match in (each for each in match_guesses(others) if each.odds >= Odds.LIKELY):
        guess, key = (by_name[name] for name in match.options["match"])
        if match.values is None or len(match.values) != len(has_passed):
            continue
        # Only an answer that is some row's key is plainly another answer, not another wording.
        is_right = match.values[has_passed & np.isin(guess.texts, key.words)]
        if len(is_right) < ROWS_TO_TELL:
            continue
        if is_right.mean() >= 1 - _MOST_CONTRADICTED:
            return None
        causes.append(f"{field} is often true where {guess.name} and {key.name} differ")
    return f"{causes[0]}, so it may only mean that the call worked." if causes else None
