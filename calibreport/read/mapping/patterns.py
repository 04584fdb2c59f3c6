"""The fields that a name in an option stands for. It may be a pattern, such as ok_{model}."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from calibreport.read.mapping.roles import MOST_WORDS, NESTING_DOT, Roles, candidates, matches
from calibreport.read.mapping.words import STATISTIC, WORD

NO_FIELD = "none"
"""As in --field id=none: no field serves the role."""
PLACEHOLDER = re.compile(r"\{(model|benchmark|variant|attempt|class)\}")


class Binding(NamedTuple):
    field: str
    names: dict[str, str]
    """What stood in each placeholder."""


def bindings(wanted: str, fields: Iterable[str]) -> list[Binding]:
    """Each field that fits a pattern, or the one that a plain name best stands for.

    >>> bindings("ok_{model}", ["id", "OK_gpt-4.1"])
    [Binding(field='OK_gpt-4.1', names={'model': 'gpt-4.1'})]
    """
    if not PLACEHOLDER.search(wanted):
        return [Binding(field, {}) for field in matches(wanted, fields)[:1]]
    fitting = (_compiled(wanted).fullmatch(field) for field in fields)
    return [Binding(found[0], found.groupdict()) for found in fitting if found]


def class_columns(wanted: str, fields: Iterable[str]) -> list[tuple[Binding, dict[str, str]]]:
    """Like `bindings`, but fields that differ only in {class} are one, with a field a class."""
    if "{class}" not in wanted:
        return [(binding, {}) for binding in bindings(wanted, fields)]
    groups: dict[str, tuple[Binding, dict[str, str]]] = {}
    found = bindings(wanted, fields)
    classes = without_statistics([each.names["class"] for each in found])
    for field, names in (each for each in found if each.names["class"] in classes):
        others = {part: text for part, text in names.items() if part != "class"}
        name = wanted
        for part, text in others.items():
            name = name.replace(f"{{{part}}}", text)
        groups.setdefault(name, (Binding(name, others), {}))[1][names["class"]] = field
    return list(groups.values())


def without_statistics(classes: Collection[str]) -> set[str]:
    """Beside p_cat and p_dog, p_max is no class."""
    real = {name for name in classes if name.casefold() not in STATISTIC}
    return real if len(real) > 1 else set(classes)


def splits(field: str) -> Iterator[tuple[str, str, str]]:
    """Each stretch of words that a placeholder could stand for, with what is before and after.

    >>> list(splits("p_a"))
    [('', 'p', '_a'), ('', 'p_a', ''), ('p_', 'a', '')]
    """
    found = list(WORD.finditer(field))
    for first, last in combinations_with_replacement(found if len(found) <= MOST_WORDS else [], 2):
        start, end = first.start(), last.end()
        if not NESTING_DOT.search(field[start:end]):
            yield field[:start], field[start:end], field[end:]


def fields_named(names: Iterable[str], fields: tuple[str, ...]) -> list[str]:
    """Every field that any of the names may stand for, best first."""
    return list(dict.fromkeys(field for name in names for field in _fitting(name, fields)))


def fields_for(role: str, fields: tuple[str, ...], named: Roles, pinned: Roles) -> list[str]:
    """The fields that could serve a role: those that the user names, or the format, or else any."""
    if NO_FIELD in named.get(role, ()):
        return []
    if found := fields_named(named.get(role, ()), fields):
        return found
    if role in pinned:
        return [name for name in pinned[role] if name in fields]
    return candidates(fields)[role]


@lru_cache(maxsize=256)
def _fitting(name: str, fields: tuple[str, ...]) -> list[str]:
    is_pattern = PLACEHOLDER.search(name)
    return [each.field for each in bindings(name, fields)] if is_pattern else matches(name, fields)


@lru_cache(maxsize=64)
def _compiled(pattern: str) -> re.Pattern[str]:
    parts = PLACEHOLDER.split(pattern)
    pieces = (f"(?P<{part}>.+?)" if n % 2 else re.escape(part) for n, part in enumerate(parts))
    # As with a plain name, the parents may be left out.
    return re.compile(r"(?:.*\.)??" * bool(parts[0]) + "".join(pieces), re.IGNORECASE)
