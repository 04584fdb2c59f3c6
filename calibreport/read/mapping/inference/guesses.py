"""The ways in which a file's fields could give a grade or a confidence, each with its odds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from calibreport.read.mapping import words
from calibreport.read.mapping.inference.profiles import Profile
from calibreport.read.mapping.roles import PAIRED, role_of

_ANSWERING = frozenset({"answer", "output", "response", "choice", "model", "completion"})
_JUDGING = words.GRADE | words.OUTCOME | {"right", "match", "solved", "result", "status", "judge"}
_NOT_A_VALUE = words.ID | words.NUMBERING
_SURENESS = {"very low": 10, "low": 25, "medium": 50, "high": 75, "very high": 90, "certain": 100}


class Guess(NamedTuple):
    weight: float
    """Only for the order in which guesses are offered."""
    field: str
    meaning: str
    options: Mapping[str, Any]


def grade_guesses(profiles: Sequence[Profile]) -> Iterator[Guess]:
    for each in profiles:
        is_an_answer = (
            each.says(words.PREDICTED | {"answer"}) and role_of(each.name).role != "correct"
        )
        if not is_an_answer:
            yield from _flag_guesses(each)
    answers = [
        p
        for p in profiles
        if not p.is_fractional
        and not p.says(_NOT_A_VALUE - {"idx", "index"} | words.BELIEF)
        and not p.lists
    ]
    for guess, key in permutations(answers[:100], 2):
        if (weight := _match_weight(guess, key)) > 0:
            meaning = f"an answer is right when {guess.name} equals {key.name}"
            yield Guess(
                weight,
                guess.name,
                meaning,
                {"match": [guess.name, key.name], **_respelling(guess, key)},
            )


def _respelling(guess: Profile, key: Profile) -> dict[str, dict[str, str]]:
    """Where the two share no value, each prediction as the label that it most often meets."""
    if (
        set(guess.words) & set(key.words)
        or len(key.words) > 12
        or len(guess.texts) != len(key.texts)
    ):
        return {}
    renaming = most_often_met(
        guess.words, key.words, Counter(zip(guess.texts, key.texts, strict=True))
    )
    return {"rename": renaming} if renaming else {}


def most_often_met(
    guesses: Sequence[str], keys: Sequence[str], pairs: Mapping[tuple[str, str], int]
) -> dict[str, str]:
    """Empty unless that pairs them off one to one."""
    met = {
        guess: max(keys, key=lambda key: pairs.get((guess, key), 0)) for guess in guesses if keys
    }
    return met if len(set(met.values())) == len(met) else {}


def _flag_guesses(field: Profile) -> Iterator[Guess]:
    name, is_judging = field.name, field.says(_JUDGING)
    named = {"field": {"correct": name}}
    weight = 3 if is_judging or field.says(words.FAILURE) else 1
    weight -= 2 * field.says(words.ALTERING - words.FAILURE - {"not", "has", "no"})
    is_negated = field.says(words.FAILURE | {"not"})
    if len(field.flag) == 1 and role_of(name).role == "correct" and role_of(name).tier < PAIRED:
        yield Guess(1, name, f"{name} is the grade, though it never changes", named)
    elif len(field.flag) > 1:
        true = next((word for word, is_right in field.flag.items() if is_right), "1")
        if not is_negated:
            yield Guess(weight, name, f"{name} is {true} for a right answer", named)
        if is_negated or not is_judging:
            turned = {
                word: "incorrect" if right else "correct" for word, right in field.flag.items()
            }
            yield Guess(
                weight - 0.1,
                name,
                f"{name} is {true} for a wrong answer",
                named | {"grade": turned},
            )
    elif field.holds_fractions and is_judging:
        meaning = f"{name} gives marks, and half or more is right"
        yield Guess(0.5, name, meaning, {**named, "pass_mark": 0.5})
    elif (
        1 < len(field.words) <= 2 + 2 * is_judging
        and not field.is_fractional
        and not role_of(name).known
    ):
        for right in field.words:
            meaning = f"{name} is {right} for a right answer"
            yield Guess(weight - 1, name, meaning, named | {"grade": one_right(field.words, right)})


def one_right(grades: Iterable[str], right: str) -> dict[str, str]:
    return {word: "correct" if word == right else "incorrect" for word in grades}


def _match_weight(guess: Profile, key: Profile) -> float:
    is_guess, is_key = guess.says(words.PREDICTED), key.says(words.EXPECTED)
    if key.says(words.PREDICTED) or (guess.says(words.EXPECTED - {"label", "y"}) and not is_guess):
        return 0
    if role_of(key.name).role not in (None, "correct") or role_of(guess.name).role not in (
        None,
        "response",
    ):
        return 0
    known = set(key.texts)
    overlap = np.mean([text in known for text in guess.texts])
    signs = [is_guess or guess.says(_ANSWERING), is_key or key.says({"answer"})]
    if all(signs):
        return (
            2 + is_guess + is_key + (overlap > 0.2) - 0.5 if overlap or (is_guess and is_key) else 0
        )
    is_alike = (
        overlap > 0.8
        and len(key.words) > 1
        and (any(signs) or (not key.flag and guess.name < key.name))
    )
    return 1 + 0.5 * any(signs) if is_alike else 0


def confidence_guesses(profiles: Sequence[Profile]) -> Iterator[Guess]:
    for each in profiles:
        name, is_belief = each.name, each.says(words.BELIEF)
        if each.says(_NOT_A_VALUE) or (each.says(words.MEASURE) and not is_belief):
            continue
        weight = 1 + 2 * is_belief + each.says(words.CONFIDENCE) - 2 * each.says(words.ALTERING)
        named, meaning = {"field": {"confidence": name}}, f"{name} is the confidence"
        for scale, how in _scales(each):
            yield Guess(weight, name, meaning + how, {**named, **scale})
        if (
            is_belief
            and each.numbers is None
            and 1 < len(each.words) <= 12
            and not (each.lists or each.flag)
        ):
            options = {**named, "rename": numbers_for(each.words)}
            yield Guess(weight - 1, name, f"{meaning}, in words that mean these numbers", options)
        elif is_belief and each.lists and all(_are_shares(cell) for cell in each.lists):
            first = {"field": {"confidence": f"{name}.0"}}
            yield Guess(weight - 1, name, f"the first of {name} is the confidence", first)
            largest = {"field": {"probabilities": name}}
            yield Guess(weight - 1, name, f"the largest of {name} is the confidence", largest)
        elif each.numbers is None and each.states_confidence:
            yield Guess(3, name, f"{name} is the model's reply", {"field": {"response": name}})


def _scales(field: Profile) -> Iterator[tuple[Mapping[str, object], str]]:
    """Each scale on which a field's numbers would pass for confidences."""
    if field.numbers is None:
        return
    is_belief, top = field.says(words.BELIEF), field.numbers.max()
    if field.holds_fractions or (
        is_belief and field.words == ["1"] and not field.says(words.ALTERING)
    ):
        yield {}, ""
    elif field.lies_within(0, 100) and top > 10:
        if (
            is_belief
            or field.says({"score", "pct", "percent"})
            or (field.numbers % 5 == 0).mean() > 0.8
        ):
            yield {}, ""
    elif field.lies_within(0, 10) and top > 1 and is_belief:
        yield from (({"scale": n}, f", out of {n}") for n in (10, 5) if top <= n)
    elif top <= 0 and field.is_fractional and (is_belief or "log" in field.name.lower()):
        yield {"scale": "log"}, ", as a log-probability"


def _are_shares(cell: Sequence[Any]) -> bool:
    return all(isinstance(item, int | float) and 0 <= item <= 1 for item in cell)


def numbers_for(sureness: Iterable[str]) -> dict[str, str]:
    """Numbers to start from. Only the user knows what the model was told that the words mean."""
    return {word: f"{_SURENESS.get(word.replace('_', ' '), 50)}%" for word in sureness}
