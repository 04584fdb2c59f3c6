"""How each file was understood, and every fault."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from calibreport.api.frames import frame_of
from calibreport.parallel.workers import Workers
from calibreport.read.faults import look_up
from calibreport.read.load import Reading, Results
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.values.replies import confidence_excerpt
from calibreport.text import counted

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS_OF_A_KIND = 200
_RUNS_SHOWN = _REPLIES_SHOWN = 3


class Check:
    """How each file was understood."""

    def __init__(self, reading: Reading) -> None:
        self._sources = reading.answers.sources
        self.faults = list(map(str, reading.faults))
        self.passed_over = dict(reading.answers.passed_over)
        """Each file that gave no answers, with the reason."""
        self.unread_replies = list(unread_replies(reading))

    @property
    def sources(self) -> "pd.DataFrame":
        """A row for each file that was read: its format, its fields' roles and its counts."""
        return frame_of(list(map(asdict, self._sources)))

    def __repr__(self) -> str:
        return "\n".join([f"<Check: {len(self.faults):,} faults>", *self.faults])


def check(source: Results, **reading: Any) -> Check:
    """Tell how each file was understood, and give every fault in place of raising the first.

    Args:
        source: A path, several paths or a DataFrame.
        **reading: The reading options, such as `scale=10`.
    """
    return Check(read_for_checking(source, ReadOptions.from_keywords(**reading)))


def read_for_checking(source: Results, options: ReadOptions) -> Reading:
    with Workers() as workers:
        return Reading(source, options, workers=workers, most_faults=_MOST_ROWS_OF_A_KIND)


def unread_replies(reading: Reading) -> Iterator[str]:
    """For each run with many replies whose confidence cannot be read, a few of them."""
    for file, unread in ((each.file, each.unread) for each in reading.results):
        for name, field, rows in unread[:_RUNS_SHOWN]:
            shown = [
                f"  {file.place(line)}: {confidence_excerpt(chunk.values(field, [index])[0])}"
                for line, chunk, index in look_up(file, rows[:_REPLIES_SHOWN]).values()
            ]
            count = counted(len(rows), "answer")
            yield "\n".join(
                [f"{name.model}: the confidence in {count} cannot be read, as in", *shown]
            )
