"""Find a file's signals: each grade, with the confidence that goes with it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from calibreport.read.mapping.file_mapping import Signal, Spellings
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.inference.grade_choice import choose_grade
from calibreport.read.mapping.inference.pairs import (
    grade_for,
    joined_names,
    paired_columns,
    with_confidences,
)
from calibreport.read.mapping.patterns import NO_FIELD, PLACEHOLDER, bindings, class_columns
from calibreport.read.mapping.roles import is_judges_among


def find_signals(chooser: Chooser, spare_role: str) -> list[Signal]:
    """Empty if nothing gives a grade. Columns that pair up by name each name a `spare_role`."""
    stated = _named_confidences(chooser)
    grades = _named_grades(chooser, has_probabilities=any(each.probabilities for each in stated))
    if grades and stated:
        signals = list(_crossed(grades, stated))
    elif grades:
        signals = with_confidences(chooser, grades)
    elif stated:
        found = [replace(s, correct=grade_for(chooser, s.confidence_field)) for s in stated]
        signals = [each for each in found if each.correct]
    elif not (signals := paired_columns(chooser, spare_role)) and (grade := choose_grade(chooser)):
        signals = with_confidences(chooser, [Signal(correct=grade)])
    if len(signals) > 1:
        chooser.note("Each row gives several answers, and so counts once for each.")
    return [replace(each, response=_replies_for(chooser, each)) for each in signals]


def _named_grades(chooser: Chooser, *, has_probabilities: bool) -> list[Signal]:
    options, fields = chooser.options, chooser.survey.fields
    if has_probabilities and (label := options.field.get("label")):
        return [Signal(label=(field,), names=names) for field, names in bindings(label[0], fields)]
    if options.match:
        pairs = product(*(bindings(name, fields) for name in options.match))
        return [
            Signal(match=(guess.field, key.field), names={**guess.names, **key.names})
            for guess, key in pairs
            if _agree(guess.names, key.names) and guess.field != key.field
        ]
    if not chooser.is_named("correct") or NO_FIELD in options.field["correct"]:
        return []
    if PLACEHOLDER.search(name := options.field["correct"][0]):
        return [Signal(correct=(field,), names=names) for field, names in bindings(name, fields)]
    found = chooser.with_values("correct") or chooser.candidates("correct")
    return [Signal(correct=chooser.best("correct", found))]


def _named_confidences(chooser: Chooser) -> list[Signal]:
    """Probabilities come first, so that they can be added to a command that has a confidence."""
    named = chooser.options.field
    if found := _named_fields(chooser, "probabilities"):
        return [Signal(probabilities=(field,), names=names) for field, names in found]
    if NO_FIELD in named.get("confidence", ()):
        return [Signal()]
    found = _named_fields(chooser, "confidence")
    return [Signal(confidence=(field,), names=names) for field, names in found]


def _named_fields(chooser: Chooser, role: str) -> list[tuple[str, dict[str, str]]]:
    """The fields that options give a role, with their runs' names. Several options are variants."""
    wanted, found = chooser.options.field.get(role, ()), []
    for name in wanted:
        variant = {"variant": PLACEHOLDER.sub("", name).strip("_-. ")} if len(wanted) > 1 else {}
        for (field, names), _ in class_columns(name, chooser.survey.fields):
            found.append((field, joined_names(names, variant)))
    return found


def _crossed(grades: Sequence[Signal], stated: Sequence[Signal]) -> Iterator[Signal]:
    for grade in grades:
        own = [each for each in stated if _agree(grade.names, each.names)]
        for each in own:
            yield replace(
                grade,
                confidence=each.confidence,
                probabilities=each.probabilities,
                names={**grade.names, **each.names},
            )
        # A model with no confidence stays, unless a bare {model} has merely fitted some field.
        if not own and grade.grade_field not in grade.names.values() and not grade.label:
            yield grade


def _agree(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    """Whether both have the same text in each placeholder that they share.

    The other's may go on after a comma, as `joined_names` writes it.
    """
    return all(
        f"{other[role]}, ".casefold().startswith(f"{one[role]}, ".casefold())
        for role in one.keys() & other.keys()
    )


def _replies_for(chooser: Chooser, signal: Signal) -> Spellings:
    fields = chooser.survey.fields
    is_judged = signal.confidence and is_judges_among(signal.confidence[0], fields)
    if signal.confidence_field and not is_judged:
        return ()
    for name in filter(PLACEHOLDER.search, chooser.options.field.get("response", ())):
        fitting = [field for field, names in bindings(name, fields) if _agree(names, signal.names)]
        return tuple(fitting[:1])
    return chooser.best("response", chooser.with_values("response"))
