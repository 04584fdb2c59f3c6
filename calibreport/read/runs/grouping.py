"""Put a file's rows together by the run that they name."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from calibreport.answers import RunName
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.inference.run_names import name_codes
from calibreport.read.mapping.roles import RUN_ROLES
from calibreport.read.refusals import UnreadableError
from calibreport.read.sources import limits
from calibreport.read.survey.survey import TOO_MANY, Survey
from calibreport.read.values.columns import Array, codes_in

Rows = slice | Array

_MOST_COMBINATIONS = 1 << 32


def rows_by_run(survey: Survey, mapping: FileMapping) -> Iterator[tuple[RunName, Rows]]:
    """Each run's rows in file order: as a slice, which copies nothing, if they lie together."""
    roles = [role for role in RUN_ROLES if role in mapping.fields]
    codes = {role: name_codes(survey, *mapping.fields[role]) for role in roles}
    combined = _combined(survey, mapping, codes)
    order = None
    if not (combined[1:] >= combined[:-1]).all():
        order = np.argsort(combined, kind="stable")
        combined = combined[order]
    edges = [0, *(np.flatnonzero(combined[1:] != combined[:-1]) + 1).tolist(), survey.size]
    if len(edges) - 1 > limits.RUNS:
        raise _too_many_runs()
    for start, stop in pairwise(edges):
        first = start if order is None else order[start]
        own = {role: survey.names[column[first]] for role, column in codes.items()}
        model, benchmark, variant = (own.get(role) or mapping.fixed[role] for role in RUN_ROLES)
        rows = slice(start, stop) if order is None else order[start:stop].astype(np.uint32)
        yield RunName(model, benchmark, variant or None), rows


def _combined(survey: Survey, mapping: FileMapping, codes: dict[str, Array]) -> Array:
    """One code for each combination of names, in the smallest type that holds them."""
    combined, combinations = np.zeros(survey.size, np.uint8), 1
    for role, column in codes.items():
        used, places = codes_in(column), dict[str, int]()
        names = [survey.names[code] or mapping.fixed[role] for code in used]
        numbers = [places.setdefault(name, len(places)) * combinations for name in names]
        combinations *= len(places)
        if TOO_MANY in places or combinations > _MOST_COMBINATIONS:
            raise _too_many_runs()
        if len(places) > 1:
            dense = np.zeros(len(survey.names), np.min_scalar_type(combinations))
            dense[used] = numbers
            combined = combined + dense[column]
    return combined


def _too_many_runs() -> UnreadableError:
    return UnreadableError(
        f"there are over {limits.RUNS:,} runs, the limit. If a field is not really the model, "
        "benchmark or variant, override it with --field ROLE=NAME or --set ROLE=VALUE."
    )
