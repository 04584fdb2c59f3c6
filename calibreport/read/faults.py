"""What is wrong with the input, in words that give the place, the value, the cause and the fix."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from calibreport.answers import Answers
from calibreport.errors import InputError
from calibreport.read.formats.chunk import Chunk
from calibreport.read.formats.registry import format_of
from calibreport.read.refusals import Remedy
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
    remedies: Sequence[Remedy] = ()

    def __str__(self) -> str:
        more = f"... and {counted(self.more, 'more row')} like this." if self.more else ""
        offers = [f"If {each.meaning}:\n      {each.as_flags()}" for each in self.remedies]
        return "\n".join(
            [*self.places, *(f"  {line}" for line in (more, self.fix, *offers) if line)]
        )


class RowFault(NamedTuple):
    """A fault as the rules find it: in arrays that hold neither lines nor values."""

    rows: NDArray[Any]
    field: str
    cause: str
    fix: str
    remedies: Sequence[Remedy] = ()

    def located(self, file: Input, most: int) -> Fault:
        places = [
            f"{file.place(line)}: {self.field} is "
            f"{quoted(chunk.values(self.field, [index])[0])}, {self.cause}."
            for line, chunk, index in look_up(file, self.rows[:most]).values()
        ]
        return Fault(places, self.fix, len(self.rows) - len(places), self.remedies)


def look_up(file: Input, rows: NDArray[Any]) -> dict[int, tuple[int, Chunk, int]]:
    """Each row's line, its chunk and its place in that, from reading the file again."""
    wanted, found, start = np.unique(rows).tolist(), dict[int, tuple[int, Chunk, int]](), 0
    for chunk in format_of(file).read(file):
        if own := [row - start for row in wanted if start <= row < start + chunk.size]:
            lines = chunk.lines()
            found.update({start + index: (lines[index], chunk, index) for index in own})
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
    lines, offered = [], []
    for fault in faults[:SEVERAL]:
        offers = [each for each in fault.remedies if "exclude" not in each.options]
        is_repeat = offers and offers in offered
        lines.append(
            str(fault._replace(fix="The same choices apply.", remedies=()) if is_repeat else fault)
        )
        offered.append(offers)
    if len(faults) > SEVERAL:
        more = counted(len(faults) - SEVERAL, "more fault")
        lines.append(f"... and {more}. `calibreport check` lists them all.")
    if any(fault.remedies for fault in faults):
        lines.append("To keep a choice, or make one for each file, run `calibreport init FOLDER`.")
    return InputError("\n".join(lines))
