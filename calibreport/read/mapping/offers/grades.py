"""The fields that could be the grade, and the pairs whose equality could be."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np

from calibreport.read.mapping import words
from calibreport.read.mapping.offers.guess import Guess, Odds
from calibreport.read.mapping.offers.profiles import BEYOND_CHANCE, Profile, agreement
from calibreport.read.mapping.offers.spelling import respellings
from calibreport.read.mapping.roles import PAIRED, is_altered, role_of
from calibreport.read.values.grades import Grade

_JUDGING = words.GRADE | words.OUTCOME | words.FAILURE | words.RESULT
_NO_ANSWER = words.ID | words.BELIEF | words.MEASURE | words.COUNT | words.PROSE - {"text"}
_MOST_ANSWERS, _MOST_KEYS = 200, 12
_A_COPY = 0.99


def grade_guesses(profiles: Sequence[Profile]) -> Iterator[Guess]:
    for each in profiles:
        if not (each.structures or _is_no_grade_by_name(each)):
            yield from _flag_guesses(each) if each.is_flag else _other_guesses(each)
    yield from match_guesses(profiles)


def _is_no_grade_by_name(field: Profile) -> bool:
    """A key or a prediction. A `label` may say that an answer is right, and so is neither."""
    if role_of(field.name).role == "correct":
        return False
    is_key = _is_only_a_key(field)
    is_prediction = field.says(words.DECISION - {"label", "class"})
    return (is_key or is_prediction) and not field.says(_JUDGING - {"correct", "result"})


def _is_only_a_key(field: Profile) -> bool:
    return field.says(words.TRUTH) or (field.says({"correct"}) and field.says(words.KEY))


def _is_judging(field: Profile) -> bool:
    """An object called `result` says nothing of the fields in it."""
    return field.says(_JUDGING - {"result"}) or words.words_of(field.name)[-1:] == ("result",)


def _flag_guesses(field: Profile) -> Iterator[Guess]:
    """A flag whose name does not say which way round it is goes both ways."""
    name, named = field.name, {"field": {"correct": field.name}}
    if len(field.words) == 1:
        if role_of(name).role == "correct" and role_of(name).tier < PAIRED:
            yield Guess(Odds.FAINT, name, f"{name} is the grade, though it never changes", named)
        return
    true = next((word for word, grade in field.grades.items() if grade == Grade.RIGHT), "1")
    is_negated = field.says(words.FAILURE) != field.says({"not"})
    odds = Odds.LIKELY if _is_judging(field) else Odds.POSSIBLE
    if field.says(words.ALTERING - words.FAILURE - {"not", "no", "has", "human"}):
        odds = Odds.FAINT
    if not is_negated:
        yield Guess(odds, name, f"{name} is {true} for a right answer", named, field.equals(true))
    if is_negated or not _is_judging(field):
        turned = {word: "incorrect" if word == true else "correct" for word in field.words}
        meaning = f"{name} is {true} for a wrong answer"
        yield Guess(odds, name, meaning, {**named, "grade": turned}, 1 - field.equals(true))


def _other_guesses(field: Profile) -> Iterator[Guess]:
    if role_of(field.name).role not in (None, "correct") or field.says(words.BELIEF):
        return
    is_mostly_filled = 2 * len(field.values) > len(field.cells)
    if is_mostly_filled and 1 < len(field.grades) <= len(field.values) / 2:
        yield from _word_guesses(field)
    if _is_judging(field) and field.lies_within(0, 100) and not is_altered(field.name):
        mark = next(top for top in (1, 5, 10, 100) if field.lies_within(0, top)) / 2
        meaning = f"{field.name} gives marks, and {mark:g} or more is right"
        options = {"field": {"correct": field.name}, "pass_mark": mark}
        yield Guess(Odds.POSSIBLE, field.name, meaning, options, field.numbers)


def _word_guesses(field: Profile) -> Iterator[Guess]:
    """Grades in words of the author's own."""
    rights = [word for word in field.words if field.grades[word] == Grade.RIGHT and word[1:]]
    if rights:
        odds = Odds.LIKELY
    elif _is_judging(field) and (len(field.words) == 2 or not field.is_numeric):
        odds = Odds.POSSIBLE
    elif len(field.words) == 2 and not field.is_numeric:
        odds = Odds.FAINT
    else:
        return
    for right in rights or field.words:
        options = {"field": {"correct": field.name}, "grade": one_right(field.words, right)}
        meaning = f"{field.name} is {right} for a right answer"
        yield Guess(odds, field.name, meaning, options, field.equals(right))


def one_right(grades: Iterable[str], right: str) -> dict[str, str]:
    return {word: "correct" if word == right else "incorrect" for word in grades}


def match_guesses(profiles: Sequence[Profile]) -> Iterator[Guess]:
    answers = [each for each in profiles if _may_be_an_answer(each)][:_MOST_ANSWERS]
    keys = [each for each in answers if _is_key(each)]
    # With no key by name, any field may be one.
    keys = keys or [each for each in answers if not each.says(words.PREDICTED)]
    pairs = [
        (guess, key, odds)
        for key, guess in product(keys[:_MOST_KEYS], answers)
        if guess is not key and not key.is_in_list and (odds := _match_odds(guess, key))
    ]
    # Respelling is for a prediction that no key spells alike.
    alike = {guess for guess, key, _ in pairs if _shared(guess, key)}
    for guess, key, odds in pairs:
        if _shared(guess, key) or guess not in alike:
            yield from _matches(guess, key, odds)


def _shared(guess: Profile, key: Profile) -> set[str]:
    return set(guess.words) & set(key.words)


def _may_be_an_answer(field: Profile) -> bool:
    role = role_of(field.name).role
    is_grade = role == "correct" and field.is_flag and field.name.lower() not in words.TWO_FACED
    return role in (None, "correct", "response") and not (
        is_grade or field.holds_fractions or field.structures or field.says(_NO_ANSWER)
    )


def _is_key(field: Profile) -> bool:
    is_plain_answer = words.words_of(field.name)[-1:] == ("answer",) and not field.says(words.OWN)
    return (field.says(words.EXPECTED) or is_plain_answer) and not field.says(words.PREDICTED)


def _match_odds(guess: Profile, key: Profile) -> float:
    """Going by both names, or else by the values. 0 where it is not worth offering."""
    is_guess = guess.says(words.PREDICTED) or (guess.says({"actual"}) and key.says({"expected"}))
    shared = _shared(guess, key)
    is_answer = is_guess or guess.says(words.ANSWERING)
    is_of_tokens = guess.is_in_list and 2 * sum(map(guess.texts.count, shared)) < len(guess.values)
    if is_of_tokens or (_is_only_a_key(guess) and not is_guess):
        return 0
    if not shared:
        may_be_respelt = is_guess or (is_answer and len(guess.words) == len(key.words))
        return Odds.LIKELY if may_be_respelt and _is_key(key) else 0
    kappa = agreement(guess, key)
    if is_answer and _is_key(key):
        is_plain = is_guess or guess.says(words.OWN) or key.says(words.EXPECTED)
        return (Odds.LIKELY if is_plain else Odds.POSSIBLE) + is_guess / 2 + max(kappa, 0)
    is_named = is_answer or _is_key(key)
    if (
        len(shared) < 2
        or (kappa > _A_COPY and not _is_key(key))
        or (not is_named and (guess.is_flag or guess.name > key.name))
    ):
        return 0
    if kappa > BEYOND_CHANCE:
        return Odds.POSSIBLE + kappa
    return Odds.POSSIBLE if is_named and guess.words == key.words and not guess.is_flag else 0


def _matches(guess: Profile, key: Profile, odds: float) -> Iterator[Guess]:
    meaning = f"an answer is right when {guess.name} equals {key.name}"
    options = {"match": [guess.name, key.name]}
    is_aligned = len(guess.texts) == len(key.texts)
    rows = list(zip(guess.texts, key.texts, strict=True)) if is_aligned else []
    if _shared(guess, key) or not rows:
        is_right = np.array([one == other for one, other in rows], float)
        yield Guess(odds, guess.name, meaning, options, is_right)
        return
    for how, renaming in respellings(Counter(filter(all, rows))):
        yield Guess(odds, guess.name, f"{meaning}, where {how}", {**options, **renaming})
