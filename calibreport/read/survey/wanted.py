"""Which of a file's fields the survey keeps, and as what."""

from collections.abc import Iterator

from calibreport.answers import Wants
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.mapping.patterns import NO_FIELD, fields_for, fields_named
from calibreport.read.mapping.roles import Roles, id_like, question_texts
from calibreport.read.survey.filtering import fields_tested
from calibreport.read.survey.survey import KINDS, Kind


def wanted_columns(
    fields: tuple[str, ...], options: ReadOptions, pinned: Roles, wants: Wants
) -> Iterator[tuple[Kind, str]]:
    """Confidences come before replies, which they can spare."""
    for role, kind in KINDS.items():
        yield from ((kind, field) for field in fields_for(role, fields, options.field, pinned))
    yield from (("name", field) for field in fields_named(wants.by, fields))
    labels = fields_named([*(options.match or ()), *options.field.get("label", ())], fields)
    for condition in options.where:
        labels += fields_tested(condition, fields, options, pinned)
    yield from (("label", field) for field in labels)
    if "id" not in pinned and NO_FIELD not in options.field.get("id", ()):
        yield from (("id", field) for field in id_like(fields))
        if not fields_for("id", fields, options.field, pinned):
            yield from (("hash", field) for field in question_texts(fields))
