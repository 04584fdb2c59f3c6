"""--join: add another file's fields to each row that has the same question id."""

from dataclasses import replace

import numpy as np

from calibreport.read.mapping.patterns import fields_for
from calibreport.read.mapping.roles import RUN_ROLES, id_like, plain
from calibreport.read.refusals import Remedy, UnreadableError
from calibreport.read.sources.inputs import Input
from calibreport.read.survey.survey import KINDS, TYPES, Kind, Survey
from calibreport.read.values.columns import Array, hashed, mixed

_GAPS = {"text": np.array("", object), "kept": np.array(None)}


def joined(file: Input, survey: Survey, other: Input, partner: Survey) -> Survey:
    """A row with no partner lacks its fields. A field that both files fill is the row's own."""
    own_keys, their_keys = _keys(file, survey, other, partner)
    # Searching in ascending order keeps a large search within the processor's cache.
    order, own_order, rows = (
        np.argsort(their_keys),
        np.argsort(own_keys),
        np.empty(survey.size, np.intp),
    )
    ordered = their_keys[order]
    rows[own_order] = order[np.searchsorted(ordered[:-1], own_keys[own_order])]
    has_partner = (their_keys[rows] == own_keys) & (own_keys != 0)
    if not has_partner.any():
        raise UnreadableError(f"none of its ids is in {other.place()}, so nothing can be joined.")
    repeated = (ordered[1:] == ordered[:-1]) & (ordered[1:] != 0)
    earlier, later = order[:-1][repeated], order[1:][repeated]
    code_of = {
        name: code for code, name in enumerate(dict.fromkeys([*survey.names, *partner.names]))
    }
    codes = np.array([code_of[name] for name in partner.names], np.uint32)

    arrays, borrowed = dict(survey.arrays), dict(survey.borrowed)
    for (kind, name), theirs in partner.arrays.items():
        if kind in ("id", "hash", "attempt") or _is_filled(survey, kind, name):
            continue
        if kind in TYPES and theirs[earlier].tobytes() != theirs[later].tobytes():
            raise UnreadableError(f"{other.place()} has two values of {name} for one id. Keep one.")
        column = (codes[theirs] if kind == "name" else theirs)[rows]
        arrays[kind, name] = np.where(
            has_partner, column, _GAPS.get(kind, np.zeros((), column.dtype))
        )
        borrowed[name] = other, rows
    return replace(
        survey,
        fields=tuple(dict.fromkeys([*survey.fields, *partner.fields])),
        arrays=arrays,
        names=list(code_of),
        words={**survey.words, **{n: w for n, w in partner.words.items() if n in borrowed}},
        classes={**partner.classes, **survey.classes},
        sample=replace(
            survey.sample, borrowed={**partner.sample.columns, **survey.sample.borrowed}
        ),
        borrowed=borrowed,
    )


def _is_filled(survey: Survey, kind: Kind, name: str) -> bool:
    if kind in TYPES:
        return survey.has(kind, name)
    return bool((survey.arrays[kind, name] != _GAPS[kind]).any())


def _keys(file: Input, survey: Survey, other: Input, partner: Survey) -> list[Array]:
    """Each side's ids, mixed with any name of a run or attempt that both sides have."""
    sides = survey, partner
    own_ids, their_ids = (_fields(file, side, "id") for side in sides)
    if not (own_ids and their_ids):
        shared = [name for name in survey.fields if name in partner.fields]
        raise UnreadableError(
            f"--join needs a question id here and in {other.place()}.",
            remedies=[
                Remedy(f"{n} tells questions apart", {"field": {"id": n}}) for n in shared[:4]
            ],
        )
    twins = [(own, their) for own in own_ids for their in their_ids if plain(own) == plain(their)]
    ids = twins[0] if twins else (own_ids[0], their_ids[0])
    roles = [r for r in (*RUN_ROLES, "attempt") if all(_fields(file, side, r) for side in sides)]
    found = []
    for side, name in zip(sides, ids, strict=True):
        keys, hashes = side.column("id", name), np.array(list(map(hashed, side.names)), np.uint64)
        columns = {role: side.column(KINDS[role], *_fields(file, side, role)) for role in roles}
        names = (
            column if role == "attempt" else hashes[column] for role, column in columns.items()
        )
        found.append(np.where(keys, mixed(keys, *names), 0))
    return found


def _fields(file: Input, survey: Survey, role: str) -> list[str]:
    found = fields_for(role, survey.fields, file.options.field, survey.hints.roles)
    others = id_like(survey.fields) if role == "id" else []
    return [name for name in (*found, *others) if survey.has(KINDS[role], name)]
