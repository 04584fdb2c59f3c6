"""Complete a file's mapping from its survey."""

import glob
from dataclasses import replace

from calibreport.answers import LEFT_OUT, NO_ROWS
from calibreport.read.mapping import words
from calibreport.read.mapping.file_mapping import FileMapping, Signal, Spellings
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.inference.positive import positive_label
from calibreport.read.mapping.inference.questions import identify_questions
from calibreport.read.mapping.inference.run_names import (
    default_names,
    given_names,
    holds_names,
    names_for_gaps,
)
from calibreport.read.mapping.inference.signals import find_signals
from calibreport.read.mapping.offers.classes import may_be_a_probability
from calibreport.read.mapping.offers.profiles import profiles_of
from calibreport.read.mapping.offers.suggestions import suggestions
from calibreport.read.mapping.patterns import fields_named
from calibreport.read.mapping.roles import RUN_ROLES
from calibreport.read.mapping.summaries import is_summary
from calibreport.read.refusals import NoGradeError, NotResultsError, Remedy
from calibreport.read.sources.inputs import Input
from calibreport.read.survey.filtering import allows
from calibreport.read.survey.survey import Survey
from calibreport.read.values.grades import is_flag
from calibreport.text import listed

_MOST_FIELDS_SHOWN = 30
_HOW_TO_GRADE = (
    "Name it with --field correct=NAME, grade by equality with --match PREDICTED EXPECTED, or "
    "take the labels from another file with --join FILE."
)


def infer(file: Input, survey: Survey) -> FileMapping:
    """Raises NotResultsError for a file to pass over, and UnreadableError where there is doubt."""
    chooser, given = Chooser(survey, file.options), given_names(file)
    _check_for_answers(file, chooser)
    fields = _shared_fields(chooser, given)
    fixed = default_names(file, survey, fields) | given
    has_model = "model" in {**fields, **given, **survey.hints.names}
    signals = find_signals(chooser, "variant" if has_model else "model")
    if not signals:
        raise _no_grade(file, chooser)
    if not survey.hints.roles:  # A harness's runs have their names only later.
        unfiltered = {role: fixed[role] for role in RUN_ROLES if role not in fields}
        signals = [each for each in signals if allows(file.options, {**unfiltered, **each.names})]
    if not signals:
        raise NotResultsError(LEFT_OUT)
    question = identify_questions(chooser, fields)
    fields = ({"id": question.id} if question.id else {}) | fields
    fixed, notes = names_for_gaps(survey, fields, fixed, signals)
    return FileMapping(
        signals=tuple(_with_positive(chooser, signal) for signal in signals),
        fields=fields,
        fixed=fixed,
        inputs=question.inputs,
        repeats_are_attempts=question.repeats_are_attempts,
        notes=(*chooser.notes, *notes),
    )


def _check_for_answers(file: Input, chooser: Chooser) -> None:
    survey = chooser.survey
    if not survey.size:
        raise NotResultsError(NO_ROWS if survey.rows is None else LEFT_OUT)
    grades = chooser.with_values("correct")
    is_one_answer = grades and (chooser.candidates("confidence") or chooser.candidates("response"))
    is_plain = any(is_flag(survey.column("grade", name)) for name in grades[:1])
    is_asked_for = fields_named(
        [*(file.options.match or ()), *file.options.field.get("label", ())], survey.fields
    )
    if survey.hints.is_summary and not (file.is_named or (is_one_answer and is_plain)):
        raise NotResultsError("one object, not rows of results")
    is_doubtful = not (
        is_plain
        or is_asked_for
        or survey.hints.roles
        or (file.is_named and file.options.pass_mark is not None)
    )
    if is_doubtful and is_summary(survey.sample.columns, survey.size):
        advice = "If its rows are answers with marks, add --pass-mark 0.5."
        raise NotResultsError("a summary of figures", advice)


def _shared_fields(chooser: Chooser, given: dict[str, str]) -> dict[str, Spellings]:
    survey, options = chooser.survey, chooser.options
    claimed = fields_named(
        [name for names in options.field.values() for name in names], survey.fields
    )
    fields: dict[str, Spellings] = {}
    for role in ("attempt", "recorded_confidence", "model", "variant", "benchmark"):
        found = [] if role in given else chooser.with_values(role)
        if not chooser.is_named(role):
            found = [name for name in found if name not in claimed]
        if role in ("variant", "benchmark") and not chooser.is_named(role):
            known = {**fields, "id": tuple(chooser.with_values("id")[:1])}
            for name in [name for name in found if not holds_names(survey, name, known)]:
                chooser.note(f"{chooser.shown(name)} seems to hold questions, so it names no run.")
                found.remove(name)
        if found:
            fields[role] = chooser.best(role, found)
    return fields


def _with_positive(chooser: Chooser, signal: Signal) -> Signal:
    if not signal.label or chooser.survey.has("class", signal.probabilities[0]):
        return signal
    found = positive_label(
        chooser.survey, chooser.options, signal.label[0], signal.probabilities[0]
    )
    return replace(signal, positive=found)


def _no_grade(file: Input, chooser: Chooser) -> Exception:
    """A file that may hold results is refused, and any other is passed over."""
    survey, columns = chooser.survey, chooser.survey.sample.columns
    seen = f"Its fields are: {listed(survey.fields, _MOST_FIELDS_SHOWN)}."
    is_named = any(chooser.is_named(role) for role in ("confidence", "probabilities"))
    remedies = suggestions(columns, is_unasked=not file.is_named, has_confidence=is_named)
    beliefs = (each for each in profiles_of(columns) if each.says(words.BELIEF - {"p"}))
    has_shares = any(map(may_be_a_probability, beliefs))
    seems_results = not survey.hints.roles and (remedies or has_shares)
    if not (is_named or seems_results or chooser.candidates("confidence")):
        advice = f"{seen} Name them with --field correct=NAME --field confidence=NAME."
        return NotResultsError("no grade or confidence field", advice)
    if not file.is_named:
        remedies.append(Remedy("it holds no results", {"exclude": glob.escape(file.name)}))
    sentences = "no field is plainly the grade.", seen, _HOW_TO_GRADE, *survey.hints.notes
    return NoGradeError(" ".join(sentences), remedies=remedies)
