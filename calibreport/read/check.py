"""How each file was understood, and every fault."""

from dataclasses import dataclass

from calibreport.read.answers import Answers
from calibreport.read.load import Reading, Results
from calibreport.read.options import NO_OPTIONS, ReadOptions
from calibreport.workers import Workers

_MOST_ROWS_OF_A_KIND = 200


@dataclass(frozen=True)
class Checked:
    answers: Answers
    """It describes the files that could be read. If there are faults, it has no runs."""
    faults: tuple[str, ...]


def check_files(source: Results, options: ReadOptions = NO_OPTIONS) -> Checked:
    """Read results as a report would, but give the faults back instead of raising the first."""
    with Workers() as workers:
        reading = Reading(source, options, workers=workers, most_faults=_MOST_ROWS_OF_A_KIND)
    return Checked(reading.answers(), tuple(map(str, reading.faults)))
