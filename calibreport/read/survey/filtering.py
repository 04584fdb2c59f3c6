"""--where: leave rows out before anything is made of them."""

from collections.abc import Mapping

import numpy as np

from calibreport.read.mapping.options import ReadOptions
from calibreport.read.mapping.patterns import fields_for, fields_named
from calibreport.read.mapping.roles import NAMED_ONLY, NAMES, RUN_ROLES, Roles
from calibreport.read.survey.survey import Survey
from calibreport.read.values.columns import hashed
from calibreport.read.values.labels import label_text


def fields_tested(
    condition: str, fields: tuple[str, ...], options: ReadOptions, pinned: Roles
) -> list[str]:
    """The fields that a condition may be about. It may name their role."""
    name = condition.rstrip("!")
    if options.gives(name) or (name in RUN_ROLES and name in pinned):
        return []  # `allows` tests the name that the run ends up with.
    if name in (*NAMES, *NAMED_ONLY):
        return fields_for(name, fields, options.field, pinned) or fields_named([name], fields)
    return fields_named([name], fields)


def filtered(survey: Survey, options: ReadOptions) -> Survey:
    if not options.where:
        return survey
    keep = np.ones(survey.size, bool)
    for condition, values in options.where.items():
        for field in fields_tested(condition, survey.fields, options, survey.hints.roles)[:1]:
            wanted = np.array([hashed(label_text(value, options)) for value in values], np.uint64)
            keep &= np.isin(survey.column("label", field), wanted) != condition.endswith("!")
    return survey if keep.all() else survey.take(keep)


def allows(options: ReadOptions, names: Mapping[str, str]) -> bool:
    """Whether the conditions allow names that come from a path or a pattern, and not a field."""
    for condition, values in options.where.items():
        if (role := condition.rstrip("!")) in names:
            wanted = {label_text(value, options) for value in values}
            if (label_text(names[role], options) in wanted) == condition.endswith("!"):
                return False
    return True
