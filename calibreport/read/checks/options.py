"""Doubts that only the whole input can raise or settle."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from calibreport.read.faults import Fault
from calibreport.read.files import FileResult
from calibreport.read.mapping.inference.infer import NO_GRADE
from calibreport.read.mapping.inference.suggestions import suggestions
from calibreport.read.mapping.patterns import fields_named
from calibreport.read.mapping.roles import NAMES, id_like, role_of
from calibreport.read.remedies import Remedy
from calibreport.read.sources.inputs import Input
from calibreport.text import did_you_mean, quoted

_MOST_PARTNERS = 3


def unknown_fields(files: Sequence[Input], results: Sequence[FileResult]) -> Iterator[Fault]:
    """An option that names a field applies to the files that have it, and one of them must."""
    fields: dict[str, dict[str, None]] = {}
    for file, result in zip(files, results, strict=True):
        conditions = {name.rstrip("!") for name in file.options.where}
        for name in file.options.named_fields if result.fields else ():
            if not (name in conditions and name in NAMES):
                fields.setdefault(name, {}).update(dict.fromkeys(result.fields))
    is_all_seen = all(result.fields or not result.faults for result in results)
    for name, seen in fields.items() if is_all_seen else ():
        if not fields_named([name], tuple(seen)):
            yield Fault([f"No row has a field named {quoted(name)}."], did_you_mean(name, seen))


def with_join_remedies(files: Sequence[Input], results: Sequence[FileResult]) -> list[FileResult]:
    """To a file with no grade, offer the labels in another that has ids and gave no answers."""
    partners = [
        (file, result)
        for file, result in zip(files, results, strict=True)
        if result.passed_over
        and (id_like(tuple(result.fields)) or any(role_of(n).role == "id" for n in result.fields))
    ][:_MOST_PARTNERS]

    def offered(result: FileResult, fault: Fault) -> Fault:
        if NO_GRADE not in fault.places[0] or fault.remedies:
            return fault
        remedies = [
            Remedy(
                f"{file.name} has the labels, and {meaning}", {"join": str(file.path), **options}
            )
            for file, partner in partners
            for meaning, options in suggestions(
                {**partner.sample.columns, **result.sample.columns}
            )[:3]
        ]
        return fault._replace(remedies=remedies)

    return [
        replace(r, faults=[offered(r, f) for f in r.faults]) if r.faults else r for r in results
    ]
