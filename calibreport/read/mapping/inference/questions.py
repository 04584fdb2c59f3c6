"""Choose what tells a file's questions apart, so that repeats never count as independent."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from calibreport.read.mapping import words
from calibreport.read.mapping.file_mapping import Spellings
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.patterns import NO_FIELD
from calibreport.read.mapping.roles import RUN_ROLES, id_like, path_of, question_texts
from calibreport.read.mapping.words import says
from calibreport.read.refusals import Remedy, UnreadableError
from calibreport.read.survey.survey import Survey
from calibreport.read.values.columns import Array, mixed
from calibreport.text import listed

_FEWEST_QUESTIONS = 10
_NEARLY_AS_MANY = 0.8  # A set may word a few of its questions alike.
_OF_A_QUESTION = (words.QUESTION | {"qid"}) - {"doc", "task", "prompt"}
_OF_A_ROW = frozenset({"uuid", "guid", "row", "record", "result", "unique"})


class Identity(NamedTuple):
    id: Spellings = ()
    inputs: tuple[str, ...] = ()
    repeats_are_attempts: bool = False


class _Count(NamedTuple):
    values: int
    questions: int
    """Counted within each run."""
    repeats: bool


def input_keys(survey: Survey, text: str, *others: str) -> Array:
    keys = survey.column("hash", text)
    return np.where(keys, mixed(keys, *(survey.column("hash", name) for name in others)), 0)


def identify_questions(chooser: Chooser, names: Mapping[str, Spellings]) -> Identity:
    survey, known = chooser.survey, chooser.with_values("id")
    if not chooser.is_free("id") or chooser.is_native:
        return Identity(chooser.best("id", known))
    others = [name for name in id_like(survey.fields) if survey.has("id", name)]
    count = partial(_count, survey, names)
    if known:
        rivals = [] if says(known[0], _OF_A_QUESTION) else [*known[1:], *others]
        for name in (name for name in rivals if says(name, _OF_A_QUESTION)):
            if _is_better(count(survey.column("id", name)), count(survey.column("id", known[0]))):
                return Identity((name,), repeats_are_attempts=True)
        return Identity(chooser.best("id", known))
    counts = {Identity((name,)): count(survey.column("id", name)) for name in others}
    inputs = tuple(name for name in question_texts(survey.fields) if survey.has("hash", name))
    if inputs and (by_text := count(input_keys(survey, *inputs))).values >= _FEWEST_QUESTIONS:
        counts = {each: own for each, own in counts.items() if each.id[0] not in inputs}
        # A prompt changes with the variant, so it pairs nothing and only gathers repeats.
        if by_text.repeats or path_of(inputs[0])[-1] != "prompt":
            counts[Identity(inputs=inputs)] = by_text
    return _among({each: own for each, own in counts.items() if own.values > 1})


def _count(survey: Survey, names: Mapping[str, Spellings], keys: Array) -> _Count:
    runs = [survey.column("name", *names[role]) for role in RUN_ROLES if role in names]
    own = mixed(keys, *runs)[keys != 0]
    questions = len(np.unique(own))
    return _Count(len(np.unique(keys[keys != 0])), questions, repeats=questions < len(own))


def _is_better(rival: _Count, plain_id: _Count) -> bool:
    """A plain `id` may number each question's attempts, or the rows."""
    tells_more = plain_id.values < rival.values if plain_id.repeats else rival.repeats
    return tells_more and rival.values >= _FEWEST_QUESTIONS


def _among(counts: Mapping[Identity, _Count]) -> Identity:
    counts = {k: v for k, v in counts.items() if v.repeats or not says(_field(k), _OF_A_ROW)}
    ample = {k: v for k, v in counts.items() if v.values >= _FEWEST_QUESTIONS or not v.repeats}
    if not counts:
        return Identity()
    sizes = [count.questions for count in ample.values()]
    if sizes and min(sizes) >= _NEARLY_AS_MANY * max(sizes):
        best = max(ample, key=lambda each: says(_field(each), words.QUESTION) and bool(each.id))
        return best._replace(repeats_are_attempts=True)
    remedies = [
        Remedy(
            f"rows with the same {name} answer one question",
            {"field": {"id": name}, "duplicates": "attempts"},
        )
        for name in map(_field, ample or counts)
    ]
    raise UnreadableError(
        "it is not plain whether rows are repeats of a question, going by "
        f"{listed(map(_field, ample or counts))}.",
        remedies=[*remedies, Remedy("every row is another question", {"field": {"id": NO_FIELD}})],
    )


def _field(identity: Identity) -> str:
    return (identity.id or identity.inputs)[0]
