"""Doubts that only the whole input can raise or settle."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from calibreport.read.faults import Fault
from calibreport.read.files import FileResult
from calibreport.read.mapping import words
from calibreport.read.mapping.offers.suggestions import suggestions
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.mapping.patterns import fields_named
from calibreport.read.mapping.roles import NAMES, id_like, role_of
from calibreport.read.refusals import Remedy
from calibreport.text import did_you_mean, quoted

_MOST_PARTNERS = _MOST_OFFERS_EACH = 3


def unknown_fields(results: Sequence[FileResult]) -> Iterator[Fault]:
    """An option that names a field applies to the files that have it, and one of them must."""
    fields: dict[str, dict[str, None]] = {}
    for result in results:
        conditions = {name.rstrip("!") for name in result.file.options.where}
        for name in result.file.options.named_fields if result.fields else ():
            if not (name in conditions and name in NAMES):
                fields.setdefault(name, {}).update(dict.fromkeys(result.fields))
    is_all_seen = all(result.fields or not result.faults for result in results)
    for name, seen in fields.items() if is_all_seen else ():
        if not fields_named([name], tuple(seen)):
            yield Fault([f"No row has a field named {quoted(name)}."], did_you_mean(name, seen))


def with_join_remedies(results: Sequence[FileResult]) -> list[FileResult]:
    """To a file with no grade, offer the labels in another that has ids and gave no answers."""
    if not any(each.lacks_grade for each in results):
        return list(results)
    partners = list(filter(_may_hold_labels, results))
    partners.sort(key=lambda each: not _has_key(each))

    def offered(result: FileResult) -> FileResult:
        *others, fault = result.faults
        joins = [remedy for each in partners[:_MOST_PARTNERS] for remedy in _joins(result, each)]
        remedies = [*fault.remedies, *joins] if _has_key(result) else [*joins, *fault.remedies]
        return replace(result, faults=[*others, fault._replace(remedies=remedies)])

    return [offered(each) if each.lacks_grade and _has_ids(each) else each for each in results]


def _has_key(result: FileResult) -> bool:
    return any(words.says(name, words.EXPECTED) for name in result.fields)


def _has_ids(result: FileResult) -> bool:
    fields = tuple(result.fields)
    return bool(id_like(fields)) or any(role_of(name).role == "id" for name in fields)


def _may_hold_labels(result: FileResult) -> bool:
    has_confidence = any(words.says(name, words.BELIEF) for name in result.fields)
    return bool(result.passed_over or (result.faults and not has_confidence)) and _has_ids(result)


def _joins(result: FileResult, partner: FileResult) -> list[Remedy]:
    """The readings that need one of the partner's fields."""
    own, file = result.sample.columns, partner.file
    # One more cell keeps the two files' rows from being compared as if they lined up.
    theirs = {
        name: [*cells, None] for name, cells in partner.sample.columns.items() if name not in own
    }
    return [
        Remedy(f"{file.name} has the labels, and {meaning}", {"join": str(file.path), **options})
        for meaning, options in suggestions({**theirs, **own})
        if not theirs.keys().isdisjoint(ReadOptions(**options).named_fields)
    ][:_MOST_OFFERS_EACH]
