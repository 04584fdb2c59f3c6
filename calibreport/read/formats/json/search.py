"""Find the sets of results in a JSON document, among its settings, totals and other tables."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import msgspec
from msgspec import Raw

from calibreport.grouping import grouped
from calibreport.read.formats.chunk import chunk_of
from calibreport.read.formats.json.columns import (
    header_in,
    indexed_columns,
    listed_rows,
    parallel_lists,
)
from calibreport.read.formats.json.row_sets import (
    SMALL_BYTES,
    Route,
    RowSet,
    fields_of,
    promise,
    section_field,
)
from calibreport.read.formats.json.values import (
    JSON_FAULTS,
    NULL,
    decode_raw,
    is_array,
    is_object,
    items_of,
    members_of,
)
from calibreport.read.mapping.patterns import fields_named
from calibreport.read.mapping.roles import RUN_ROLES, candidates, id_like, question_texts
from calibreport.read.sources import limits
from calibreport.text import as_name

Node = list[Raw] | dict[str, Raw]

_PROBED = 40
"""How many of an object's members are opened to tell whether it is rows or holds them."""
_FEWEST_KEYS = 10
"""Fewer objects under keys, within a row, are its models' answers."""
_DEEPEST, _MOST_SETTINGS = 4, 200


@dataclass(frozen=True)
class Search:
    named: Sequence[str]
    """The fields that options name."""
    is_partner: bool
    """Whether the file is joined to results, and so may have as little as one field."""

    def results_in(self, root: Node) -> list[RowSet]:
        """The most promising set and all that are like it, in the document's order."""
        found = self._sets_in(root, ())
        if len(found) < 2:
            return found
        kinds = grouped((each.shape, each) for each in found)
        promises = {shape: self.promise(*sets) for shape, sets in kinds.items()}
        best = max(
            kinds, key=lambda k: (promises[k], bool(kinds[k][0].rows), sum(map(len, kinds[k])))
        )
        leader, fields = kinds[best][0], fields_of(kinds[best]).keys()

        def is_like(shape: tuple[object, ...]) -> bool:
            other = kinds[shape][0]
            if bool(other.rows) != bool(leader.rows) or promises[shape] < 0:
                return False
            if promises[shape] == promises[best] > 0:
                return True
            # A model may have no confidences, and every attempt at a question may have failed.
            return len(other.route) == len(leader.route) and (
                len(kinds[best]) > _PROBED
                or (promises[shape] > 0 and fields_of(kinds[shape]).keys() <= fields)
            )

        chosen = {best, *filter(is_like, kinds)}
        return [each for each in found if each.shape in chosen]

    def promise(self, *sets: RowSet) -> int:
        return promise(sets, self.named)

    def promise_as_row(self, members: Mapping[str, Raw]) -> int:
        """Going by an object's plain values alone."""
        return self.promise(_one_row(_plain(members)))

    def _sets_in(self, node: Node, route: Route) -> list[RowSet]:
        return (
            self._in_list(node, route) if isinstance(node, list) else self._in_object(node, route)
        )

    def _within(self, members: Iterable[tuple[str, Raw]], route: Route) -> list[RowSet]:
        found = []
        for key, raw in members if len(route) < _DEEPEST else ():
            with suppress(*JSON_FAULTS):
                found += self._sets_in(
                    items_of(raw) if is_array(raw) else members_of(raw), (*route, key)
                )
        return found

    def _in_list(self, items: list[Raw], route: Route) -> list[RowSet]:
        numbered = ((str(n), raw) for n, raw in enumerate(items, 1) if _is_container(raw))
        if any(map(is_object, items)):
            with suppress(*JSON_FAULTS):
                if is_object(items[0]) and self.wraps_a_run(items[0], len(items), route):
                    return self._within(numbered, route)
            return [RowSet(route, items)]
        if items and is_array(items[0]) and any(map(is_object, items_of(items[0])[:1])):
            return self._within(numbered, route)
        if table := listed_rows(items, route, self.named):
            return [table]
        return [] if route else [RowSet(route, items)]

    def wraps_a_run(self, item: Raw, siblings: int, route: Route = ()) -> bool:
        """Whether an object in a list holds a run's answers, and is not one question's row."""
        if any("{attempt}" in name for name in self.named):
            return False
        members = members_of(item)
        if _names_a_question(_plain(members)) or not (inner := self._within([("", item)], route)):
            return False
        longest = max(inner, key=len)
        if longest.keys and len(longest) < _FEWEST_KEYS:
            return False
        holder = longest.route[len(route) + 1 :][:1]
        rest = {k: v for k, v in members.items() if k not in holder and not is_array(v)}
        return self.promise(longest) > max(self.promise(_one_row(rest)), 0) and (
            len(longest) > siblings or _names_a_question(fields_of([longest]))
        )

    def _in_object(self, members: dict[str, Raw], route: Route) -> list[RowSet]:
        objects = {key: raw for key, raw in members.items() if is_object(raw)}
        containers = [item for item in members.items() if _is_container(item[1])]
        if table := indexed_columns(objects, route, self.named, is_partner=self.is_partner):
            lists = ((key, raw) for key, raw in containers if key not in objects)
            return _with_names([table, *self._within(lists, route)], _plain(members))
        inner = self._within(containers[:_PROBED], route)
        rows = {key: raw for key, raw in members.items() if key in objects or raw == NULL}
        if len(rows) > 2 * (len(members) - len(rows)):
            keyed = RowSet(route, list(rows.values()), keys=list(rows))
            if not self._is_wrapper(keyed, inner):
                return _with_names([keyed], _plain(members))
        inner += self._within(containers[_PROBED:], route)
        inner = self._with_own_lists(members, route, inner)
        holders = {each.route[len(route)] for each in inner if each.route != route}
        settings = {k: v for k, v in members.items() if k not in holders and not is_array(v)}
        return _with_names(inner, settings)

    def _with_own_lists(
        self, members: dict[str, Raw], route: Route, inner: list[RowSet]
    ) -> list[RowSet]:
        """The sets within an object, and the one that its lists make together."""
        of_rows = {each.route[len(route)] for each in inner if each.rows}
        lists = {k: items_of(v) for k, v in members.items() if is_array(v) and k not in of_rows}
        if not lists:
            return inner
        if header := header_in(lists):
            tables = (listed_rows(rows, route, self.named, header) for rows in lists.values())
            if table := next(filter(None, tables), None):
                return [table]
        # Lists such as the labels may be shared by several models, each with lists of its own.
        lengths = set(map(len, lists.values()))
        for key, raw in members.items():
            nested = members_of(raw) if is_object(raw) and key not in of_rows else {}
            own = {f"{key}.{name}": items_of(v) for name, v in nested.items() if is_array(v)}
            lists |= {name: cells for name, cells in own.items() if len(cells) in lengths}
        table = parallel_lists(lists, route, self.named)
        if table is None or 0 < self.promise_as_row(members) >= self.promise(table):
            return inner
        used = {part for name in table.columns for part in (name, name.rpartition(".")[0])}
        return [table, *(each for each in inner if each.route[len(route)] not in used)]

    def _is_wrapper(self, keyed: RowSet, inner: Sequence[RowSet]) -> bool:
        """Whether an object of objects is around one of the `inner` sets, and is not the rows."""
        if not inner:
            return False
        outer = self.promise(keyed)
        return any(self._outweighs(each, keyed, outer) for each in inner)

    def _outweighs(self, inner: RowSet, keyed: RowSet, outer_promise: int) -> bool:
        promised = self.promise(inner)
        if len(inner) > len(keyed):
            return promised > 0 or outer_promise <= 0
        if promised <= 0:
            return False
        if fields_named(self.named, (section_field(len(keyed.route)),)):
            return True
        if len(keyed) > _PROBED:
            # Many members with a few rows each are questions with attempts, unless those have ids.
            has_ids, is_question = (_names_a_question(fields_of([s])) for s in (inner, keyed))
            return promised > outer_promise and has_ids and not is_question
        alone = (self.promise(RowSet((), [row])) for row in keyed.rows)
        return promised > outer_promise or sum(each >= promised for each in alone) < 2


def _one_row(members: Mapping[str, Raw]) -> RowSet:
    return RowSet((), [Raw(msgspec.json.encode(members))])


def _is_container(raw: Raw) -> bool:
    return is_object(raw) or is_array(raw)


def _plain(members: Mapping[str, Raw]) -> dict[str, Raw]:
    return {k: v for k, v in members.items() if len(v) < SMALL_BYTES and not _is_container(v)}


def _names_a_question(fields: Iterable[str]) -> bool:
    names = tuple(fields)
    return bool(candidates(names)["id"] or id_like(names) or question_texts(names))


def _with_names(sets: list[RowSet], settings: Mapping[str, Raw]) -> list[RowSet]:
    """The sets, with any name of a run that the settings beside them give. The nearest wins."""
    if not (sets and settings):
        return sets
    small = ((key, raw) for key, raw in settings.items() if len(raw) < SMALL_BYTES)
    chunk = chunk_of([{key: decode_raw(raw) for key, raw in islice(small, _MOST_SETTINGS)}], list)
    names: dict[str, str] = {}
    for role in RUN_ROLES:
        for field in candidates(tuple(chunk.fields))[role]:
            value = chunk.values(field)[0]
            if isinstance(value, str) and 0 < len(as_name(value)) <= limits.LABEL_CHARACTERS:
                names.setdefault(role, as_name(value))
    return [replace(each, names={**names, **each.names}) for each in sets] if names else sets
