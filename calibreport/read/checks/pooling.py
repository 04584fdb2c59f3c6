"""Signs that rows of several runs would be pooled as one, or one run split in two."""

from collections.abc import Iterator, Sequence

import numpy as np

from calibreport.read.formats.harnesses import hle
from calibreport.read.mapping import words
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.inference.profiles import profiles_of
from calibreport.read.mapping.inference.run_names import given_names, is_text, name_codes
from calibreport.read.mapping.patterns import NO_FIELD, fields_named
from calibreport.read.mapping.roles import is_judges, role_of
from calibreport.read.mapping.words import says, words_of
from calibreport.read.remedies import Remedy
from calibreport.read.sources.inputs import Input, UnreadableError
from calibreport.text import listed

_NAMING = {"name", "id", "key", "version", "size", "type", "style", "tag", "path", "base", "used"}
_SUBJECTS = {
    "model": {"model", "llm", "engine"},
    "benchmark": {"dataset", "benchmark"},
    "variant": words.SETTING | {"prompting"},
}
_MOST_NAMES = 60


def role_named_by(field: str) -> str | None:
    """The name of a run that a field with no role may be, such as base_model or method."""
    place, _, last = field.rpartition(".")
    said = set(words_of(last))
    if is_judges(field) or says(place, words.QUESTION_PLACES):
        return None
    if "prompt" in said and len(said) > 1 and said - {"prompt"} <= _NAMING - {"id"} | words.SETTING:
        return "variant"
    for role, subjects in _SUBJECTS.items():
        is_about_the_row = (
            role == "model" or set(words_of(place)) <= words.NEUTRAL_PLACES - words.METADATA
        )
        if said & subjects and said <= _NAMING | subjects | words.BELIEF and is_about_the_row:
            return role
    return None


def pooling_doubts(
    file: Input, chooser: Chooser, mapping: FileMapping, by: Sequence[str]
) -> Iterator[UnreadableError]:
    survey = chooser.survey
    if survey.format == hle.NAME:
        yield from _two_spellings(chooser, mapping)
    if survey.hints.roles:
        return
    used = {name for names in mapping.by_role().values() for name in names}
    used |= set(fields_named([*by, *chooser.options.named_fields], survey.fields))
    # With an id, repeats of a question would show that a run is really several.
    has_ids = role_of(next(iter(mapping.fields.get("id", ())), "")).role == "id"
    for field in survey.fields:
        role = role_named_by(field)
        if not role or field in used or role in mapping.fields or (has_ids and role != "model"):
            continue
        if chooser.is_named(role) or role in given_names(file):
            continue
        for profile in profiles_of({field: survey.sample.own(field)})[:1]:
            if 1 < len(profile.words) <= min(_MOST_NAMES, len(profile.values) / 2) and not is_text(
                profile.words, 0
            ):
                yield UnreadableError(
                    f"{field} has several values ({listed(profile.words, 3)}), which would be "
                    "pooled as one run.",
                    remedies=[
                        Remedy(f"each is a {role}", {"field": {role: field}}),
                        Remedy("they are one run", {"field": {role: NO_FIELD}}),
                    ],
                )


def _two_spellings(chooser: Chooser, mapping: FileMapping) -> Iterator[UnreadableError]:
    """The HLE script writes a file a model, and a resumed run may spell that another way."""
    survey = chooser.survey
    if "model" not in mapping.fields or chooser.is_named("model"):
        return
    counts = np.bincount(name_codes(survey, *mapping.fields["model"]))
    names = [
        survey.names[code] for code in np.argsort(-counts, kind="stable") if code and counts[code]
    ]
    keys = survey.column("id", *mapping.fields.get("id", ()))
    if len(set(map(chooser.options.renamed, names))) > 1 and len(np.unique(keys)) == len(keys):
        yield UnreadableError(
            f"it should be one model's, but its rows name {listed(names, 4)}.",
            remedies=[
                Remedy("they are one model", {"rename": dict.fromkeys(names[1:], names[0])}),
                Remedy(
                    "they are different models", {"field": {"model": mapping.fields["model"][0]}}
                ),
            ],
        )
