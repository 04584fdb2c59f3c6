"""Several sets of rows in a file, such as a sheet or a key for each model, need telling apart."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from calibreport.read.mapping.options import ReadOptions
from calibreport.read.mapping.patterns import fields_for, fields_named
from calibreport.read.mapping.roles import RUN_ROLES
from calibreport.read.refusals import NoGradeError, Remedy, UnreadableError, merged_options
from calibreport.read.survey.survey import KINDS, Survey
from calibreport.read.values.columns import Array, mixed
from calibreport.text import listed

_MEANINGS = {
    "model": "a model",
    "benchmark": "a benchmark",
    "variant": "a variant",
    "id": "a question",
    "attempt": "an attempt",
}
_MOST_OFFERS, _FEW_SETS, _MANY_SETS = 10, 4, 20


def section_doubt(
    survey: Survey, options: ReadOptions, by: Sequence[str]
) -> UnreadableError | None:
    """None if options name each level of sets, or the rows themselves tell the sets apart."""
    if not survey.sections:
        return None
    named = fields_named([*options.named_fields, *by], survey.fields)
    taken = {
        role: survey.column(KINDS[role], *fields)
        for role in _MEANINGS
        for fields in [fields_for(role, survey.fields, options.field, survey.hints.roles)]
        if any(survey.has(KINDS[role], name) for name in fields)
    }
    levels = [n for n in survey.sections if n not in named and _would_be_pooled(survey, n, taken)]
    if not levels:
        return None
    sets = "; ".join(f"{level} is {listed(survey.labels_in(level), 4)}" for level in levels)
    free = [role for role in _MEANINGS if role not in {*taken, *options.set}]
    # "Not empty" keeps every row.
    pooled = {"where": {f"{level}!": "" for level in levels}}
    remedies = [*islice(_as_roles(survey, levels, free), _MOST_OFFERS)]
    if (
        len(levels) == 1
        and "id" not in taken
        and _count(survey.column("label", *levels)) > _MANY_SETS
    ):
        remedies.sort(key=lambda remedy: "id" not in remedy.options["field"])
    for key in survey.labels_in(levels[0])[:2] if len(levels) == 1 else ():
        remedies.append(Remedy(f"only {key} counts", {"where": {levels[0]: key}}))
    remedies.append(Remedy("they are parts of one whole", pooled))
    return UnreadableError(f"there are several sets of results ({sets}).", remedies=remedies)


def combined(doubt: UnreadableError, error: NoGradeError) -> NoGradeError:
    """One refusal for the sets and for the fields, whose offers each settle both."""
    remedies = [
        Remedy(f"{one.meaning}, and {other.meaning}", merged_options(one.options, other.options))
        for other, one in product(error.remedies[:3], doubt.remedies[:4])
    ]
    return NoGradeError(f"{doubt} Also, {error}", remedies=remedies)


def _would_be_pooled(survey: Survey, level: str, taken: dict[str, Array]) -> bool:
    keys = survey.column("label", level)
    names = (taken[role] for role in (*RUN_ROLES, "attempt") if role in taken)
    runs = mixed(np.zeros(survey.size, np.uint64), *names)
    if _count(mixed(runs, keys)) == _count(runs):
        return False
    ids = taken.get("id")
    return ids is None or not _count(mixed(ids, keys)) == _count(ids) == _count(keys)


def _as_roles(survey: Survey, levels: Sequence[str], free: Sequence[str]) -> Iterator[Remedy]:
    """Each way to give the levels a role each. Those that differ only by a variant come last."""

    def fitting(level: str) -> list[str]:
        keys = survey.labels_in(level)
        is_numbered = all(key[-1].isdigit() for key in keys)
        fits = {"attempt": is_numbered, "id": is_numbered or len(keys) > _FEW_SETS}
        return [role for role in free if fits.get(role, True)]

    ways = [way for way in product(*map(fitting, levels)) if len(set(way)) == len(way)]
    if len(levels) > 1:
        ways.sort(key=lambda way: ("model" in free and "model" not in way, "variant" in way))
    for way in ways:
        roles = dict(zip(way, levels, strict=True))
        meaning = " and ".join(
            f"each {level} is {_MEANINGS[role]}" for role, level in roles.items()
        )
        repeats = {"duplicates": "attempts"} if "id" in roles else {}
        yield Remedy(meaning, {"field": roles, **repeats})


def _count(keys: Array) -> int:
    return len(np.unique(keys))
