"""Go back to a file for what the first pass does not keep: lines, and the text of chosen rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibreport.read.formats.chunk import Chunk
from calibreport.read.formats.registry import format_of
from calibreport.read.sources.inputs import Input


def revisit(file: Input, rows: NDArray[Any]) -> Iterator[tuple[Chunk, int, list[int]]]:
    """Each chunk that holds some of the rows, with its first row's number and their indices."""
    rows, start = np.unique(rows).astype(np.int64), 0
    for chunk in format_of(file).read(file) if len(rows) else ():
        low, high = np.searchsorted(rows, [start, start + chunk.size])
        if high > low:
            yield chunk, start, (rows[low:high] - start).tolist()
        if high == len(rows):
            return
        start += chunk.size


def look_up(file: Input, rows: NDArray[Any], field: str | None) -> dict[int, tuple[int, object]]:
    """The line of each of the rows, and its value of a field."""
    found = {}
    for chunk, start, indices in revisit(file, rows):
        lines, values = chunk.lines(), chunk.values(field)
        found.update({start + index: (lines[index], values[index]) for index in indices})
    return found
