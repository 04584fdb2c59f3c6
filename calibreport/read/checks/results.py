"""Signs, in the answers that a mapping gave, that it has misread the file."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from calibreport.read.mapping import words
from calibreport.read.mapping.file_mapping import FileMapping, Signal
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.inference.grade_choice import is_strong
from calibreport.read.mapping.inference.guesses import grade_guesses, most_often_met
from calibreport.read.mapping.inference.profiles import profiles_of
from calibreport.read.mapping.inference.suggestions import confidence_suggestions, suggestions
from calibreport.read.mapping.patterns import NO_FIELD
from calibreport.read.mapping.roles import role_of
from calibreport.read.mapping.words import says
from calibreport.read.remedies import Remedy
from calibreport.read.runs.parts import Part
from calibreport.read.sources.inputs import UnreadableError
from calibreport.read.survey.survey import Survey
from calibreport.read.values.columns import hashed
from calibreport.read.values.confidence import to_shares
from calibreport.read.values.grades import Grade, without_letters
from calibreport.read.values.labels import label_text
from calibreport.text import MISSING_WORDS, as_text, listed

_ROWS_TO_TELL = 10


def result_doubts(
    chooser: Chooser, mapping: FileMapping, parts: Sequence[Part]
) -> Iterator[UnreadableError]:
    for signal in mapping.signals:
        yield from _nothing_in_common(chooser, signal)
        if chooser.survey.hints.roles:
            continue
        yield from _is_probability_of_positive(chooser, signal, mapping)
        yield from _call_worked(chooser, signal)
    if not chooser.survey.hints.roles:
        yield from _nothing_scored(chooser, mapping, parts)
        yield from _attempts_differ(chooser, mapping, parts)


def _nothing_scored(
    chooser: Chooser, mapping: FileMapping, parts: Sequence[Part]
) -> Iterator[UnreadableError]:
    if chooser.is_named("confidence") or any(
        not np.isnan(p.columns["confidence"]).all() for p in parts
    ):
        return
    used = {
        name for names in mapping.by_role().values() for each in names for name in each.split(" = ")
    }
    # Beside an empty `confidence`, only a name that says so makes another field a rival.
    is_declared = "confidence" in chooser.survey.fields
    columns = {
        name: values
        for name, values in chooser.survey.sample.columns.items()
        if name not in used and (says(name, words.BELIEF) or not is_declared)
    }
    if remedies := confidence_suggestions(columns):
        none = Remedy("there is no confidence", {"field": {"confidence": NO_FIELD}})
        message = "no answer has a confidence, but a field that is not in use could hold it."
        yield UnreadableError(message, remedies=[*remedies, none])


def _nothing_in_common(chooser: Chooser, signal: Signal) -> Iterator[UnreadableError]:
    survey = chooser.survey
    if signal.match:
        (guess, key), guesses = signal.match, survey.column("label", signal.match[0])
    elif signal.label and signal.positive is None:
        guess, key = signal.probabilities[0], signal.label[0]
        guesses = survey.column("class", guess)
    else:
        return
    keys = survey.column("label", key)
    is_both = (guesses != 0) & (keys != 0)
    positions = [str(place) for place in range(survey.classes.get(guess, 0))]
    if not positions and ((guesses == keys)[is_both].any() or is_both.sum() < _ROWS_TO_TELL):
        return
    labels = [label for label in survey.labels_in(key) if label not in MISSING_WORDS]
    if positions and not set(labels) <= set(positions):
        in_order = sorted(labels, key=lambda label: (len(label) * label.isdigit(), label))
        renaming = dict(zip(in_order, positions, strict=False))
        yield UnreadableError(
            f"{key} holds {listed(in_order, 6)}, but the positions in {guess} are 0 to "
            f"{positions[-1]}. "
            "Give each label its position with --rename.",
            remedies=[Remedy("they stand in this order", {"rename": renaming})]
            * (len(labels) == len(positions)),
        )
    elif not positions and not np.isin(guesses[is_both], keys).any():
        yield UnreadableError(
            f"{guess} and {key} have no value in common, so every answer would be wrong. "
            "Spell them alike with --rename OLD=NEW.",
            remedies=list(_renamings(survey, guess, key)),
        )


def _renamings(survey: Survey, guess: str, key: str) -> Iterator[Remedy]:
    """Pair the two fields' values as they most often meet, and as they stand in order."""
    guesses, keys = survey.labels_in(guess), survey.labels_in(key)
    if not 0 < len(guesses) <= len(keys) <= 12:
        return
    pairs = Counter(
        zip(
            survey.column("label", guess).tolist(),
            survey.column("label", key).tolist(),
            strict=True,
        )
    )
    often = most_often_met(
        guesses, keys, {(g, k): pairs[hashed(g), hashed(k)] for g in guesses for k in keys}
    )
    in_order = dict(zip(guesses, keys, strict=False))
    if often:
        yield Remedy("each prediction means the label that it most often meets", {"rename": often})
    if in_order != often:
        yield Remedy("they match in sorted order", {"rename": in_order})


def _is_probability_of_positive(
    chooser: Chooser, signal: Signal, mapping: FileMapping
) -> Iterator[UnreadableError]:
    survey, sample = chooser.survey, chooser.survey.sample
    named = [
        name
        for name in survey.fields
        if says(name, words.PREDICTED | {"answer"}) and not role_of(name).role
    ]
    for guess in signal.match[:1] or named[:20] if signal.confidence else ():
        shares = to_shares(
            survey.column("confidence", *signal.confidence)[sample.rows],
            chooser.options.scale or "mixed",
        )
        rows = [
            (as_text(v).casefold(), s)
            for v, s in zip(sample.own(guess), shares.tolist(), strict=True)
            if as_text(v) and s == s and s != 0.5
        ]
        low, high = (
            {value for value, share in rows if (share > 0.5) == side} for side in (False, True)
        )
        if len(rows) < _ROWS_TO_TELL or len(low) != 1 or len(high) != 1 or low == high:
            continue
        field = signal.confidence[0]
        # The pattern, if there is one, reads every model's column.
        given = chooser.options.field.get("confidence") or [
            n for s in mapping.signals for n in s.confidence[:1]
        ]
        options = {"probabilities": list(given) if given[1:] else given[0]}
        if signal.match:
            options = {"label": signal.match[1], **options}
        yield UnreadableError(
            f"{field} is under a half exactly when {guess} is {low.pop()}, so it is not a "
            "confidence.",
            remedies=[Remedy(f"it is the probability of {high.pop()}", {"field": options})],
        )


def _call_worked(chooser: Chooser, signal: Signal) -> Iterator[UnreadableError]:
    """A `success` is not the grade if the answers and a key from the same choices say otherwise."""
    if (
        not signal.correct
        or is_strong(field := signal.correct[0])
        or not chooser.is_free("correct")
        or signal.names
    ):
        return
    survey, columns = chooser.survey, chooser.survey.sample.columns
    grades = without_letters(survey.column("grade", field))[survey.sample.rows]
    for guess in (
        g for g in grade_guesses(profiles_of(columns)) if g.weight >= 3 and "match" in g.options
    ):
        answers, keys = (
            [label_text(v, chooser.options) for v in survey.sample.own(n)]
            for n in guess.options["match"]
        )
        known = set(keys) - {""}
        passed = [
            (a, k)
            for a, k, grade in zip(answers, keys, grades.tolist(), strict=True)
            if grade == Grade.RIGHT and a in known and k
        ]
        if len(passed) >= _ROWS_TO_TELL and sum(a != k for a, k in passed) > 0.1 * len(passed):
            own = Remedy(f"{field} is the grade", {"field": {"correct": field}})
            others = [each for each in suggestions(columns) if "match" in each.options]
            yield UnreadableError(
                f"{field} is often true where {' and '.join(guess.options['match'])} differ, so it "
                "may only mean that the call worked.",
                remedies=[*others[:4], own],
            )


def _attempts_differ(
    chooser: Chooser, mapping: FileMapping, parts: Sequence[Part]
) -> Iterator[UnreadableError]:
    field = next(iter(mapping.fields.get("attempt", ())), None)
    # A field called `attempt` says what it is, and `convert` writes one.
    if field in (None, "attempt") or not chooser.is_free("attempt"):
        return
    for part in parts:
        graded = part.columns["grade"] != Grade.NONE
        _, attempt, sizes = np.unique(
            part.columns["attempt"][graded], return_inverse=True, return_counts=True
        )
        right = np.bincount(attempt, part.columns["grade"][graded] == Grade.RIGHT)
        # Only whole rounds can be compared. A retry is made because the first try failed.
        if (
            len(sizes) < 2
            or sizes.min() < 0.8 * sizes.max()
            or not 0 < (mean := right.sum() / sizes.sum()) < 1
        ):
            continue
        chi_squared, freedom = (
            ((right - mean * sizes) ** 2 / sizes).sum() / (mean * (1 - mean)),
            len(sizes) - 1,
        )
        # By Laurent and Massart's bound, chance passes this less than once in 20,000 times.
        if chi_squared > freedom + 2 * math.sqrt(10 * freedom) + 20:
            rates = right / sizes
            yield UnreadableError(
                f"accuracy goes from {rates.min():.0%} to {rates.max():.0%} with {field}, far more "
                "than attempts differ by chance.",
                remedies=[
                    Remedy("they are checkpoints or settings", {"field": {"variant": field}}),
                    Remedy("they are attempts all the same", {"field": {"attempt": field}}),
                ],
            )
