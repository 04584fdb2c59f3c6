"""What is wrong with the input, in words that give the place, the value, the cause and the fix."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from calibreport.answers import Answers
from calibreport.errors import InputError
from calibreport.read.formats.registry import format_of
from calibreport.read.sources.inputs import Input
from calibreport.text import counted, quoted

SEVERAL = 5


class NoResultsError(InputError):
    """The input holds no results at all, as opposed to results that cannot be read."""

    def __init__(self, message: str, answers: Answers) -> None:
        super().__init__(message)
        self.answers = answers
        """It has no runs, and tells what was passed over."""


class Fault(NamedTuple):
    """One kind of fault in one file."""

    places: Sequence[str]
    """A line for each of the first occurrences."""
    fix: str = ""
    more: int = 0

    def __str__(self) -> str:
        more = f"... and {counted(self.more, 'more row')} like this." if self.more else ""
        return "\n".join([*self.places, *(f"  {line}" for line in (more, self.fix) if line)])


class RowFault(NamedTuple):
    """A fault as the rules find it: in arrays that hold neither lines nor values."""

    rows: NDArray[Any]
    field: str
    cause: str
    fix: str

    def located(self, file: Input, most: int) -> Fault:
        places = [
            f"{file.place(line)}: {self.field} is {quoted(value)}, {self.cause}."
            for line, value in look_up(file, self.rows[:most], self.field).values()
        ]
        return Fault(places, self.fix, len(self.rows) - len(places))


def look_up(file: Input, rows: NDArray[Any], field: str | None) -> dict[int, tuple[int, object]]:
    """The line of each of the rows, and its value of a field, from reading the file again."""
    wanted, found, start = np.unique(rows).tolist(), dict[int, tuple[int, object]](), 0
    for chunk in format_of(file).read(file):
        if own := [row - start for row in wanted if start <= row < start + chunk.size]:
            lines, values = chunk.lines(), chunk.values(field)
            found.update({start + index: (lines[index], values[index]) for index in own})
        if len(found) == len(wanted):
            break
        start += chunk.size
    return found


def broken_rows(file: Input, count: int, most: int) -> Fault:
    def places() -> Iterator[str]:
        for chunk in format_of(file).read(file):
            yield from (f"{file.place(line)}: {cause}" for line, cause in chunk.broken)

    shown = list(islice(places(), min(count, most)))
    fix = "Mend such rows, or leave them out with --skip-invalid."
    return Fault(shown, fix, count - len(shown))


def refusal(faults: Sequence[Fault]) -> InputError:
    lines = [str(fault) for fault in faults[:SEVERAL]]
    if len(faults) > SEVERAL:
        more = counted(len(faults) - SEVERAL, "more fault")
        lines.append(f"... and {more}. `calibreport check` lists them all.")
    return InputError("\n".join(lines))
