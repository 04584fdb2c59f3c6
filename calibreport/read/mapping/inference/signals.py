"""Find a file's signals: each grade, with the confidence that goes with it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from calibreport.read.mapping.file_mapping import Signal, Spellings
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.inference.confidence_choice import choose_confidences
from calibreport.read.mapping.inference.grade_choice import choose_grade, is_strong, varies
from calibreport.read.mapping.inference.run_names import is_text
from calibreport.read.mapping.patterns import NO_FIELD, PLACEHOLDER, bindings, class_columns
from calibreport.read.mapping.roles import (
    EXACT,
    PAIRED,
    is_judges,
    is_judges_among,
    role_of,
    tag_of,
)
from calibreport.read.values.confidence import has_numbers
from calibreport.read.values.grades import is_flag
from calibreport.text import as_name

Names = Mapping[str, str]


def find_signals(chooser: Chooser, spare_role: str) -> list[Signal]:
    """Empty if nothing gives a grade. Columns that pair up by name each name a `spare_role`."""
    stated = _named_confidences(chooser)
    grades = _named_grades(chooser, has_probabilities=any(each.probabilities for each in stated))
    if grades and stated:
        signals = list(_crossed(grades, stated))
    elif grades:
        signals = _with_confidences(chooser, grades)
    elif stated:
        signals = [
            replace(each, correct=grade) for each in stated if (grade := _grade_for(chooser, each))
        ]
    elif not (signals := _paired_columns(chooser, spare_role)) and (grade := choose_grade(chooser)):
        signals = _with_confidences(chooser, [Signal(correct=grade)])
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
    return [
        Signal(
            correct=chooser.best(
                "correct", chooser.with_values("correct") or chooser.candidates("correct")
            )
        )
    ]


def _named_confidences(chooser: Chooser) -> list[Signal]:
    """Probabilities come first, so that they can be added to a command that has a confidence."""
    options, fields = chooser.options, chooser.survey.fields
    if NO_FIELD in options.field.get("confidence", ()) and "probabilities" not in options.field:
        return [Signal()]
    for role in ("probabilities", "confidence"):
        wanted, found = options.field.get(role, ()), []
        for name in wanted:
            variant = {"variant": PLACEHOLDER.sub("", name).strip("_-. ")} if wanted[1:] else {}
            for (field, names), _ in class_columns(name, fields):
                signal = (
                    Signal(confidence=(field,))
                    if role == "confidence"
                    else Signal(probabilities=(field,))
                )
                found.append(replace(signal, names=_both(names, variant)))
        if found:
            return found
    return []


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
        field = (grade.correct or grade.match or grade.label)[0]
        if not own and field not in grade.names.values() and not grade.label:
            yield grade


def _agree(one: Names, other: Names) -> bool:
    """Whether both have the same text in each placeholder that they share."""
    shared = one.keys() & other.keys()
    return all(
        f"{other[part]}, ".casefold().startswith(f"{one[part]}, ".casefold()) for part in shared
    )


def _both(one: Names, other: Names) -> dict[str, str]:
    return {
        part: ", ".join(filter(None, [one.get(part), other.get(part)])) for part in {**one, **other}
    }


def _with_confidences(chooser: Chooser, grades: Sequence[Signal]) -> list[Signal]:
    """A confidence whose extra words are in one grade's name is that grade's alone."""
    survey = chooser.survey
    tags = [tag_of(" ".join(g.names.values()) or (g.correct or g.match)[0]) for g in grades]
    twins: list[list[Spellings]] = [[] for _ in grades]
    for name in chooser.candidates("confidence") if chooser.is_free("confidence") else ():
        own = role_of(name).tag
        if is_judges(name) or not has_numbers(survey.column("confidence", name)):
            continue
        owner = _owner(name, tags) if grades[0].names else 0 if _within(own, tags[0]) else None
        if owner is not None:
            twins[owner].append((name,))
    if not any(twins):
        shared = choose_confidences(chooser, (grades[0].correct or grades[0].match)[0])
        twins = [shared] * len(grades)
    return [
        each for grade, own in zip(grades, twins, strict=True) for each in _variants(grade, own)
    ]


def _variants(grade: Signal, confidences: Sequence[Spellings]) -> list[Signal]:
    if len(confidences) < 2:
        return [replace(grade, confidence=confidences[0] if confidences else ())]
    own = tag_of(" ".join(grade.names.values()))

    def variant(field: str) -> str:
        rest = [word for word in role_of(field).tag if word not in own]
        return "_".join(rest) if own else field

    return [
        replace(grade, confidence=each, names=_both(grade.names, {"variant": variant(each[0])}))
        for each in confidences
    ]


def _within(part: Sequence[str], whole: Sequence[str]) -> bool:
    return bool(part) and f" {' '.join(part)} " in f" {' '.join(whole)} "


def _owner(confidence: str, tags: Sequence[tuple[str, ...]]) -> int | None:
    """Which of the grades with these tags a confidence goes with: gpt_4o_conf, not with gpt_4."""
    clue = role_of(confidence)
    fitting = [t for t in tags if t == clue.tag or (clue.tier < PAIRED and _within(t, clue.tag))]
    return tags.index(max(fitting, key=len)) if fitting else None


def _flags_by_tag(chooser: Chooser) -> dict[tuple[str, ...], list[str]]:
    found: dict[tuple[str, ...], list[str]] = {}
    for name in chooser.with_values("correct") if chooser.is_free("correct") else ():
        if is_flag(chooser.survey.column("grade", name)) and not is_judges(role_of(name).extra):
            found.setdefault(role_of(name).tag, []).append(name)
    return found


def _grade_for(chooser: Chooser, stated: Signal) -> Spellings:
    flags, field = _flags_by_tag(chooser), "".join(stated.confidence[:1] or stated.probabilities)
    fitting = [tag for tag in flags if _within(tag, tag_of(field))]
    return choose_grade(chooser, flags[max(fitting, key=len)] if fitting else None)


def _paired_columns(chooser: Chooser, spare_role: str) -> list[Signal]:
    """A signal for each model or method that has columns of its own, if several do."""
    if len(chooser.candidates("correct")) < 2 or not chooser.is_free("confidence"):
        return []
    flags, twins = _flags_by_tag(chooser), dict[tuple[str, ...], list[str]]()
    tags = list(flags)
    for name in chooser.candidates("confidence"):
        if not is_judges(name) and (owner := _owner(name, tags)) is not None:
            twins.setdefault(tags[owner], []).append(name)
    has_exact_pair = any(role_of(n).tier == EXACT for n in flags.get((), ())) and any(
        role_of(n).tier == EXACT and chooser.survey.has("confidence", n) for n in twins.get((), ())
    )
    if len(twins) < 2 or has_exact_pair:
        return []
    grades = {tag: choose_grade(chooser, flags[tag]) for tag in twins}
    names = {tag: as_name(role_of(grade[0]).extra) for tag, grade in grades.items()}
    is_real = any(is_strong(name) or varies(chooser.survey, name) for name, *_ in grades.values())
    if not is_real or is_text(list(names.values()), 0):
        return []
    unused = [flags[tag][0] for tag in flags if tag not in twins]
    chooser.note_unused("correct", [grade[0] for grade in grades.values()], unused)
    signals = []
    for tag, grade in grades.items():
        numeric = [n for n in twins[tag] if has_numbers(chooser.survey.column("confidence", n))]
        exact = [name for name in numeric if role_of(name).tag == tag]
        own = [(name,) for name in exact[:1] or numeric or twins[tag][:1]]
        signals += _variants(
            Signal(grade, names={spare_role: names[tag]} if names[tag] else {}), own
        )
    return signals


def _replies_for(chooser: Chooser, signal: Signal) -> Spellings:
    is_judged = signal.confidence and is_judges_among(signal.confidence[0], chooser.survey.fields)
    if (signal.confidence or signal.probabilities) and not is_judged:
        return ()
    for name in filter(PLACEHOLDER.search, chooser.options.field.get("response", ())):
        fitting = bindings(name, chooser.survey.fields)
        return tuple(field for field, names in fitting if _agree(names, signal.names))[:1]
    return chooser.best("response", chooser.with_values("response"))
