"""The files beside a log that say what was run."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from calibreport.read.formats.json.values import JSON_FAULTS
from calibreport.read.refusals import UnreadableError
from calibreport.read.sources.inputs import Document, Input

T = TypeVar("T")


def read_neighbour(file: Input, path: Path, decode: Callable[[Document], T]) -> T:
    """A damaged one is refused, since without it two runs could pass for one."""
    try:
        return decode(replace(file, path=path, size=path.stat().st_size).read_whole())
    except (UnreadableError, ValueError, *JSON_FAULTS) as error:
        raise UnreadableError(f"{path.name} beside it cannot be read: {error}") from None
