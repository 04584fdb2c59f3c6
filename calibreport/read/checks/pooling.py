"""Signs that rows of several runs would be pooled as one, or one run split in two."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from calibreport.read.faults import look_up
from calibreport.read.formats.harnesses import hle
from calibreport.read.mapping import words
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.inference.run_names import given_names, is_text, name_codes
from calibreport.read.mapping.offers.profiles import Profile
from calibreport.read.mapping.patterns import NO_FIELD, fields_named
from calibreport.read.mapping.roles import RUN_ROLES, is_judges, role_of
from calibreport.read.mapping.words import says, words_of
from calibreport.read.refusals import Remedy, UnreadableError
from calibreport.read.runs.parts import Part
from calibreport.read.runs.repeats import has_repeats
from calibreport.read.sources.inputs import Input
from calibreport.read.values.columns import Array
from calibreport.text import as_text, listed

Row = Mapping[str, str]

_NAMING = {"name", "id", "key", "version", "size", "type", "style", "tag", "path", "base", "used"}
_SUBJECTS = {
    "model": {"model", "llm", "engine"},
    "benchmark": {"dataset", "benchmark"},
    "variant": words.SETTING,
}
_OF_AN_ANSWER = words.PREDICTED | words.BELIEF | words.MEASURE - words.SETTING | words.MOMENT
_MOST_NAMES = _LONGEST_NAME = 60
_FEWEST_TO_COMPARE, _QUESTIONS_TO_COMPARE, _MOST_REPEATS = 8, 16, 200
_ATTEMPTS = Remedy("they are attempts all the same", {"duplicates": "attempts"})


def role_named_by(field: str) -> str | None:
    """The name of a run that a field with no role may be, such as base_model or method."""
    place, _, last = field.rpartition(".")
    said = set(words_of(last))
    if is_judges(field) or says(place, words.QUESTION_PLACES):
        return None
    if "prompt" in said and len(said) > 1 and said - {"prompt"} <= _NAMING - {"id"} | words.SETTING:
        return "variant"
    for role, subjects in _SUBJECTS.items():
        places = words.NEUTRAL_PLACES - words.METADATA
        places |= words.METADATA | words.ANSWERERS if role == "model" else set()
        is_a_name = said & subjects and said <= _NAMING | subjects | words.BELIEF | {"n", "num"}
        if is_a_name and places.issuperset(words_of(place)):
            return role
    return None


def runs_pooled(
    file: Input, chooser: Chooser, mapping: FileMapping, by: Sequence[str]
) -> Iterator[UnreadableError]:
    """A field that seems to name runs, and is not in use."""
    survey = chooser.survey
    # With an id, repeats of a question would show that a run is really several.
    has_ids = "id" in mapping.fields and not mapping.repeats_are_attempts
    for field in survey.fields:
        role = None if role_of(field).role else role_named_by(field)
        if not role or role in mapping.fields or (has_ids and role != "model"):
            continue
        named = fields_named([*by, *chooser.options.named_fields], survey.fields)
        if chooser.is_named(role) or role in given_names(file) or field in named:
            continue
        profile = Profile(field, survey.sample.own(field))
        names = profile.words
        if 1 < len(names) <= min(_MOST_NAMES, len(profile.values) / 2) and not is_text(names):
            yield UnreadableError(
                f"{field} has several values ({listed(names, 3)}), which would be pooled as one "
                "run.",
                remedies=[
                    Remedy(f"each is a {role}", {"field": {role: field}}),
                    Remedy("they are one run", {"field": {role: NO_FIELD}}),
                ],
            )


def repeats_are_not_attempts(
    file: Input, chooser: Chooser, mapping: FileMapping, parts: Sequence[Part]
) -> Iterator[UnreadableError]:
    """Look at the rows of a few questions whose repeats were taken for attempts."""
    is_settled = chooser.options.duplicates or "attempt" in chooser.options.field
    if is_settled or not mapping.repeats_are_attempts or not parts:
        return
    if not (groups := _repeated_rows(parts[0])):
        return
    rows = {
        number: as_row(chunk.fields_at(index))
        for number, (_, chunk, index) in look_up(file, np.concatenate(groups)).items()
    }
    questions = [[rows[number] for number in group.tolist()] for group in groups]
    named = fields_named(chooser.options.named_fields, chooser.survey.fields)
    yield from _keys_differ(questions, mapping)
    for field in telling_apart(*questions[0]):
        if field not in named and (settings := _settings_of(field, questions)):
            yield UnreadableError(
                f"each question comes with every {field} ({listed(settings, 3)}), and these would "
                "be pooled as one run.",
                remedies=[*run_remedies(field, mapping), _ATTEMPTS],
            )


def _repeated_rows(part: Part) -> list[Array]:
    """The row numbers of the first few questions that have the commonest number of repeats."""
    questions, rows = part.columns["question"], part.columns["row"]
    if "attempt" not in part.columns:
        return []
    _, first, counts = np.unique(questions, return_index=True, return_counts=True)
    usual = np.bincount(counts[(counts > 1) & (counts <= _MOST_REPEATS)], minlength=1).argmax()
    starts = np.sort(first[counts == usual])[:_QUESTIONS_TO_COMPARE]
    return [rows[questions == questions[start]] for start in starts]


def _keys_differ(
    questions: Sequence[Sequence[Row]], mapping: FileMapping
) -> Iterator[UnreadableError]:
    """An id may be that of a paper or a patient, about which there are several questions."""
    keys = [name for name in questions[0][0] if _is_a_key(name)]
    for key in keys if "id" in mapping.fields else ():
        if 2 * sum(len({row.get(key) for row in own}) > 1 for own in questions) >= len(questions):
            apart = Remedy("every row is another question", {"field": {"id": NO_FIELD}})
            yield UnreadableError(
                f"rows with the same {mapping.fields['id'][0]} differ in {key}, so they may not "
                "be repeats of one question.",
                remedies=[apart, _ATTEMPTS],
            )


def _is_a_key(field: str) -> bool:
    is_of_the_answer = says(field, _OF_AN_ANSWER | {"actual"}) or role_of(field).role
    return says(field, words.TRUTH) and not is_of_the_answer


def _settings_of(field: str, questions: Sequence[Sequence[Row]]) -> list[str]:
    """A field's values, if every question has the same ones and they do not number its attempts."""
    values, *others = {tuple(sorted(row.get(field, "") for row in own)) for own in questions}
    if others or len(questions) < _FEWEST_TO_COMPARE or says(field, words.REPEAT):
        return []
    return [] if _counts_up(values) else sorted(set(values))


def _counts_up(values: Sequence[str]) -> bool:
    return any(set(values) == {str(start + n) for n in range(len(values))} for start in (0, 1))


def as_row(cells: Mapping[str, object]) -> Row:
    return {name: as_text(value) for name, value in cells.items()}


def telling_apart(*rows: Row) -> list[str]:
    """The fields with no role and short values in which some rows differ."""
    return [
        name
        for name in rows[0]
        if all(0 < len(row.get(name, "")) < _LONGEST_NAME for row in rows)
        and len({row[name] for row in rows}) > 1
        and not (role_of(name).role or says(name, _OF_AN_ANSWER | {"answer"}))
    ]


def run_remedies(field: str, mapping: FileMapping) -> list[Remedy]:
    """The roles that a field could take, of those that no other field has."""
    free = [role for role in reversed(RUN_ROLES) if role not in mapping.fields] or ["variant"]
    likely = "attempt" if says(field, words.REPEAT) else role_named_by(field)
    roles = [likely] if likely and likely not in mapping.fields else free
    return [Remedy(f"each {field} is another {role}", {"field": {role: field}}) for role in roles]


def one_model_spelt_twice(chooser: Chooser, mapping: FileMapping) -> Iterator[UnreadableError]:
    """The HLE script writes a file a model, and a resumed run may spell that another way."""
    survey = chooser.survey
    if survey.format != hle.NAME or "model" not in mapping.fields or chooser.is_named("model"):
        return
    counts = np.bincount(name_codes(survey, *mapping.fields["model"]))
    commonest = np.argsort(-counts, kind="stable")
    names = [survey.names[code] for code in commonest if code and counts[code]]
    keys = survey.column("id", *mapping.fields.get("id", ()))
    if len(set(map(chooser.options.renamed, names))) > 1 and not has_repeats(keys):
        one = Remedy("they are one model", {"rename": dict.fromkeys(names[1:], names[0])})
        two = Remedy("they are different models", {"field": {"model": mapping.fields["model"][0]}})
        message = f"it should be one model's, but its rows name {listed(names, 4)}."
        yield UnreadableError(message, remedies=[one, two])
