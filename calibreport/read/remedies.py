"""Options that would settle a doubt, in the forms that users paste."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from calibreport.text import flag


class Remedy(NamedTuple):
    meaning: str
    """What must be true for it to be right. It follows the word "If"."""
    options: Mapping[str, Any]
    """As keywords in Python."""

    def as_flags(self) -> str:
        """
        >>> Remedy("", {"field": {"correct": "Is hit"}, "where": {"set!": "dev"}}).as_flags()
        "--field 'correct=Is hit' --where 'set!=dev'"
        """
        return shlex.join(word for item in self.options.items() for word in _words(*item))

    def as_toml(self) -> list[str]:
        """
        >>> Remedy("", {"field": {"correct": "hit"}, "rename": {"very low": "5%"}}).as_toml()
        ['field.correct = "hit"', 'rename."very low" = "5%"']
        """
        lines = []
        for name, value in self.options.items():
            if isinstance(value, Mapping):
                lines += [f"{name}.{toml_key(key)} = {_toml(each)}" for key, each in value.items()]
            else:
                lines.append(f"{name} = {_toml(value)}")
        return lines


def merged_options(one: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, Any]:
    """Both sets. An option that is a mapping in each, such as `field`, has the keys of both."""
    both = (name for name in one if name in other and isinstance(one[name], Mapping))
    return {**one, **other, **{name: {**one[name], **other[name]} for name in both}}


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z][\w-]*", key, re.ASCII) else _toml(key)


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _words(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, given in value.items():
            for each in given if isinstance(given, list) else [given]:
                yield from (flag(name), f"{key}={each}")
    elif value is True:
        yield flag(name)
    else:
        yield from (flag(name), *map(str, value if isinstance(value, list) else [value]))
