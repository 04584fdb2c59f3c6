"""Grades and confidences that go together by the rest of their names, as gpt_ok and gpt_conf do."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from calibreport.grouping import grouped
from calibreport.read.mapping.file_mapping import Signal, Spellings
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.inference.confidence_choice import (
    are_keyed_by_data,
    choose_confidences,
)
from calibreport.read.mapping.inference.grade_choice import choose_grade, is_strong, varies
from calibreport.read.mapping.inference.run_names import is_text
from calibreport.read.mapping.roles import EXACT, PAIRED, is_judges, role_of, tag_of
from calibreport.read.values.confidence import has_numbers
from calibreport.read.values.grades import is_flag
from calibreport.text import as_name

Tag = tuple[str, ...]


def paired_columns(chooser: Chooser, spare_role: str) -> list[Signal]:
    """A signal for each model or method that has columns of its own, if several do."""
    if (
        chooser.is_native
        or len(chooser.candidates("correct")) < 2
        or not chooser.is_free("confidence")
    ):
        return []
    flags = _flags_by_tag(chooser)
    twins = _confidences_by_tag(chooser.candidates("confidence"), list(flags))
    stated = [name for name in twins.get((), ()) if chooser.survey.has("confidence", name)]
    if len(twins) < 2 or (_has_exact(flags.get((), ())) and _has_exact(stated)):
        return []
    grades = {tag: choose_grade(chooser, flags[tag]) for tag in twins}
    names = {tag: as_name(role_of(grade[0]).extra) for tag, grade in grades.items()}
    used = [grade[0] for grade in grades.values()]
    is_real = any(is_strong(name) or varies(chooser.survey, name) for name in used)
    if (
        not is_real
        or is_text(list(names.values()))
        or are_keyed_by_data(chooser.survey, "grade", used)
    ):
        return []
    chooser.note_unused("correct", used, [flags[tag][0] for tag in flags if tag not in twins])
    signals = []
    for tag, grade in grades.items():
        numeric = _numeric(chooser, twins[tag])
        exact = [name for name in numeric if role_of(name).tag == tag]
        own = exact[:1] or numeric or twins[tag][:1]
        signal = Signal(grade, names={spare_role: names[tag]} if names[tag] else {})
        signals += _variants(signal, [(name,) for name in own])
    return signals


def with_confidences(chooser: Chooser, grades: Sequence[Signal]) -> list[Signal]:
    """A confidence whose extra words are in one grade's name is that grade's alone."""
    tags = [tag_of(" ".join(each.names.values()) or each.grade_field) for each in grades]
    free = _numeric(
        chooser, chooser.candidates("confidence") if chooser.is_free("confidence") else ()
    )
    if grades[0].names:
        twins = _confidences_by_tag(free, tags)
    else:
        own = [n for n in free if _within(role_of(n).tag, tags[0]) and not is_judges(n)]
        twins = {tags[0]: own} if own else {}
    shared = [] if twins else choose_confidences(chooser, grades[0].grade_field)
    return [
        signal
        for grade, tag in zip(grades, tags, strict=True)
        for signal in _variants(grade, shared or [(name,) for name in twins.get(tag, ())])
    ]


def grade_for(chooser: Chooser, confidence: str) -> Spellings:
    """The grade whose extra words are in a confidence's name, or else the best of all."""
    flags = _flags_by_tag(chooser)
    fitting = [tag for tag in flags if _within(tag, tag_of(confidence))]
    return choose_grade(chooser, flags[max(fitting, key=len)] if fitting else None)


def joined_names(one: Mapping[str, str], other: Mapping[str, str]) -> dict[str, str]:
    """
    >>> joined_names({"variant": "cot"}, {"variant": "said", "model": "m"})
    {'variant': 'cot, said', 'model': 'm'}
    """
    roles = {**one, **other}
    return {role: ", ".join(filter(None, [one.get(role), other.get(role)])) for role in roles}


def _variants(grade: Signal, confidences: Sequence[Spellings]) -> list[Signal]:
    """Several confidences for one grade, each named by the words that the grade's name lacks."""
    if len(confidences) < 2:
        return [replace(grade, confidence=confidences[0] if confidences else ())]
    own, signals = tag_of(" ".join(grade.names.values())), []
    for each in confidences:
        rest = "_".join(word for word in role_of(each[0]).tag if word not in own)
        names = joined_names(grade.names, {"variant": rest if own else each[0]})
        signals.append(replace(grade, confidence=each, names=names))
    return signals


def _flags_by_tag(chooser: Chooser) -> dict[Tag, list[str]]:
    return grouped(
        (role_of(name).tag, name)
        for name in (chooser.with_values("correct") if chooser.is_free("correct") else ())
        if is_flag(chooser.survey.column("grade", name)) and not is_judges(role_of(name).extra)
    )


def _confidences_by_tag(names: Sequence[str], tags: Sequence[Tag]) -> dict[Tag, list[str]]:
    """Each goes with the longest tag that fits: gpt_4o_conf with gpt_4o, and not with gpt_4."""
    found: dict[Tag, list[str]] = {}
    for name in (name for name in names if not is_judges(name)):
        clue = role_of(name)
        fitting = [
            t for t in tags if t == clue.tag or (clue.tier < PAIRED and _within(t, clue.tag))
        ]
        if fitting:
            found.setdefault(max(fitting, key=len), []).append(name)
    return found


def _numeric(chooser: Chooser, names: Sequence[str]) -> list[str]:
    return [name for name in names if has_numbers(chooser.survey.column("confidence", name))]


def _has_exact(names: Sequence[str]) -> bool:
    return any(role_of(name).tier == EXACT for name in names)


def _within(part: Tag, whole: Tag) -> bool:
    return bool(part) and f" {' '.join(part)} " in f" {' '.join(whole)} "
