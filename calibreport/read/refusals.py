"""Why a file is not read, and the options that would settle that, as users paste them."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from calibreport.read.sources import limits
from calibreport.text import flag, quoted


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


class UnreadableError(Exception):
    """A whole file cannot be read. The message gives the cause and the fix."""

    def __init__(
        self, message: str, line: int | None = None, remedies: Sequence[Remedy] = ()
    ) -> None:
        super().__init__(message)
        self.line, self.remedies = line, remedies


class NoGradeError(UnreadableError):
    """It seems to hold results, but no field is plainly their grade. Another file may have that."""


class TooBrokenError(UnreadableError):
    """So many rows cannot be read that there is no point in going on."""


class NotResultsError(Exception):
    """A file holds something other than results. The reason is published; the advice is not."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(reason)
        self.reason, self.advice = reason, advice


def repeated_column(name: str, line: int | None = None) -> UnreadableError:
    return UnreadableError(f"two columns are named {quoted(name)}. Rename one.", line)


def row_too_long(line: int) -> UnreadableError:
    return UnreadableError(
        f"this row is over {limits.ROW_BYTES // limits.MB} MB, the limit. "
        "Leave its largest fields out.",
        line,
    )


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
