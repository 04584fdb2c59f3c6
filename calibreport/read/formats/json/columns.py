"""Tables that JSON holds as a list for each field, or as a list for each row."""

from collections.abc import Mapping, Sequence
from itertools import islice

from msgspec import Raw

from calibreport.grouping import grouped
from calibreport.read.formats.json.row_sets import SAMPLE_ROWS, Route, RowSet, fields_of, promise
from calibreport.read.formats.json.values import (
    decode_raw,
    is_array,
    is_object,
    items_of,
    members_of,
)
from calibreport.read.formats.tables.headers import positional_names
from calibreport.read.mapping.patterns import fields_named
from calibreport.read.mapping.roles import roles_in

_HEADERS = ("columns", "header", "headers", "fields")
_FEWEST_ROWS, _MOST_LABELS = 3, 30

Lists = Mapping[str, Sequence[Raw]]


def parallel_lists(lists: Lists, route: Route, named: Sequence[str]) -> RowSet | None:
    """The lists of one length that are likeliest to be a table's columns.

    A list that is needed joins them whatever its length, so that the mismatch is reported.
    """
    groups = grouped((len(cells), name) for name, cells in lists.items() if cells).values()
    if not groups:
        return None
    names = max(groups, key=lambda own: (len(_needs(own, named)), len(own), len(lists[own[0]])))
    met = _needs(names, named)
    names = names + [name for name in lists if _needs([name], named) - met and lists[name]]
    table = RowSet(route, columns={name: lists[name] for name in names})
    return table if len(names) > 1 and _may_be_answers(table, named) else None


def indexed_columns(
    objects: Mapping[str, Raw], route: Route, named: Sequence[str], *, is_partner: bool
) -> RowSet | None:
    """An object for each field, with the same keys in each, as pandas writes by default."""
    names = list(islice(objects, SAMPLE_ROWS))
    if len(objects) < 2 - is_partner:
        return None
    keys = list(members_of(objects[names[0]]))
    is_numbered = all(map(str.isdigit, keys))
    is_plain = len(_needs(names, named)) >= 2 - is_partner
    if not (is_plain or (is_numbered and len(keys) > len(objects) and not names[0].isdigit())):
        return None
    columns = {}
    for name, raw in objects.items():
        cells = members_of(raw)
        if cells.keys() != set(keys):
            return None
        if not is_plain and any(map(is_object, cells.values())):
            return None
        columns[name] = [cells[key] for key in keys]
    # A frame's row numbers say nothing of its questions.
    return RowSet(route, columns=columns, keys=keys if is_partner or not is_numbered else ())


def header_in(lists: Lists) -> list[str]:
    """The names beside rows that are lists, as in pandas' orient="split"."""
    cells = next((lists[name] for name in _HEADERS if name in lists), ())
    return [str(decode_raw(cell)) for cell in cells]


def listed_rows(
    rows: Sequence[Raw], route: Route, named: Sequence[str], header: Sequence[str] = ()
) -> RowSet | None:
    """A list for each row. The first may be the header."""
    if not rows or not all(map(is_array, rows)):
        return None
    first, last = decode_raw(rows[0]), decode_raw(rows[-1])
    if not header and _is_all_text(first) and (roles_in(first) or not _is_all_text(last)):
        header, rows = first, rows[1:]
    names = header or positional_names(len(first))
    if not header and len(rows) <= len(names) and not fields_named(named, tuple(names)):
        return None
    columns: dict[str, list[Raw]] = {name: [] for name in names}
    for row in rows:
        for name, cell in zip(names, items_of(row), strict=False):
            columns[name].append(cell)
    table = RowSet(route, columns=columns, is_headless=not header)
    return table if _may_be_answers(table, named) else None


def _needs(names: Sequence[str], named: Sequence[str]) -> set[str]:
    """Which of the things that reading needs some fields would give."""
    roles = roles_in(names) & {"correct", "confidence", "response"}
    return roles | {name for name in named if fields_named([name], tuple(names))}


def _may_be_answers(table: RowSet, named: Sequence[str]) -> bool:
    """Under names that say nothing, answers have grades or labels, which curves and tokens lack."""
    if promised := promise([table], named):
        return promised > 0
    return len(table) >= _FEWEST_ROWS and any(
        1 < len(set(map(repr, cells))) <= min(_MOST_LABELS, max(len(cells) / 2, 2))
        for cells in fields_of([table]).values()
    )


def _is_all_text(cells: Sequence[object]) -> bool:
    return set(map(type, cells)) == {str}
