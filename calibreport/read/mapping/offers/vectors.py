"""Fields that hold a probability for each class: in a list, an object or a column each."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from calibreport.read.mapping import words
from calibreport.read.mapping.offers.profiles import Profile
from calibreport.read.mapping.patterns import splits, without_statistics
from calibreport.read.values.columns import Array

_PERCENT = 100
_SLACK = 0.06
_MOST_ROWS_ASTRAY = 0.2
_MOST_CLASSES = 1000


class Vector(NamedTuple):
    name: str
    """As --field probabilities takes it."""
    fields: Sequence[str]
    classes: Sequence[str]
    rows: Array
    """A row of numbers for each sampled row."""
    scale: Mapping[str, str]

    def likeliest(self) -> list[str]:
        """Each row's class, or "" where it has no numbers."""
        best = np.nan_to_num(self.rows, nan=-np.inf).argmax(axis=1)
        has_numbers = np.count_nonzero(~np.isnan(self.rows), axis=1)
        return [self.classes[n] if has else "" for n, has in zip(best, has_numbers, strict=True)]


def vectors_in(profiles: Sequence[Profile], fields: Container[str]) -> list[Vector]:
    own = [each for each in profiles if not each.is_in_list]
    found: list[Vector] = []
    for vector in (*filter(None, map(_in_cells, own)), *_in_columns(own, fields)):
        if not any(set(vector.fields) <= set(other.fields) for other in found):
            found += [vector._replace(scale=scale) for scale in _scales(vector, own)]
    return found


def adds_up(rows: Array) -> bool:
    """Whether nearly every row's numbers come to 1, or to 100."""
    rows = rows[(np.nan_to_num(rows) != 0).any(axis=1)]
    if not len(rows) or (rows < 0).any():
        return False
    totals = np.nansum(np.minimum(rows, 2 * _PERCENT), axis=1)  # Larger numbers could overflow.
    return any(
        (abs(totals / top - 1) > _SLACK).mean() <= _MOST_ROWS_ASTRAY for top in (1, _PERCENT)
    )


def _scales(vector: Vector, profiles: Sequence[Profile]) -> Iterator[dict[str, str]]:
    """Logarithms need not add up, and so columns of them must be named after some labels."""
    has_no_positive = not (vector.rows > 0).any()
    if adds_up(vector.rows):
        if not np.isin(np.nan_to_num(vector.rows), (0, 1)).all():
            yield {}
    elif has_no_positive and adds_up(np.exp(vector.rows)):
        yield {"scale": "log"}
    elif words.says(vector.name, words.LOGARITHM) and (vector.rows < 0).any():
        labels = (set(each.words) for each in profiles if len(each.words) > 1)
        if "{class}" not in vector.name or any(each <= set(vector.classes) for each in labels):
            yield from [{"scale": "log"}] * has_no_positive
            yield {"scale": "logit"}


def _in_cells(field: Profile) -> Vector | None:
    cells = [cell for cell in field.structures if cell]
    # Lists of several lengths are of tokens, unless they add up.
    if not cells or len(set(map(type, cells))) > 1:
        return None
    by_class = [dict(enumerate(c)) if isinstance(c, list) else c or {} for c in field.structures]
    classes = list(dict.fromkeys(key for cell in by_class for key in cell))
    if not 1 < len(classes) <= _MOST_CLASSES:
        return None
    try:
        rows = np.array([[cell.get(key) for key in classes] for cell in by_class], float)
    except (TypeError, ValueError, OverflowError):
        return None
    is_ragged = isinstance(cells[0], list) and len(set(map(len, cells))) > 1
    if rows.ndim != 2 or np.isinf(rows).any() or (is_ragged and not adds_up(rows)):
        return None
    inner = [field.name, f"{field.name}.{{attempt}}"]
    return Vector(field.name, inner, [str(key).casefold() for key in classes], rows, {})


def _in_columns(profiles: Sequence[Profile], fields: Container[str]) -> Iterator[Vector]:
    """Columns whose names differ in one stretch. The largest group, most narrowly named, first."""
    groups: dict[tuple[str, str], dict[str, Profile]] = defaultdict(dict)
    for each in profiles:
        for before, middle, after in splits(each.name) if each.is_numeric else ():
            if before or after:
                groups[before, after][middle] = each
    for before, after in sorted(groups, key=lambda key: (-len(groups[key]), -len("".join(key)))):
        classes = without_statistics(groups[before, after])
        group = {key: each for key, each in groups[before, after].items() if key in classes}
        if len(group) > 1 and len({len(each.cells) for each in group.values()}) == 1:
            is_object = before[1:].endswith(".") and not after and before[:-1] in fields
            name = before[:-1] if is_object else f"{before}{{class}}{after}"
            rows = np.column_stack([each.numbers for each in group.values()])
            parts = [each.name for each in group.values()]
            yield Vector(name, parts, [key.casefold() for key in group], rows, {})
