"""How each file was understood, and every fault."""

from dataclasses import asdict, dataclass
from typing import Any

from calibreport.answers import Answers
from calibreport.api.frames import frame_of
from calibreport.parallel.workers import Workers
from calibreport.read.load import Reading, Results
from calibreport.read.mapping.options import NO_OPTIONS, ReadOptions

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
    return Checked(reading.answers, tuple(map(str, reading.faults)))


class Check:
    """How each file was understood."""

    def __init__(self, checked: Checked) -> None:
        self.faults = list(checked.faults)
        self.passed_over = dict(checked.answers.passed_over)
        self.sources = frame_of(list(map(asdict, checked.answers.sources)))

    def __repr__(self) -> str:
        return "\n".join([f"<Check: {len(self.faults):,} faults>", *self.faults])


def check(source: "Results", **reading: Any) -> Check:
    """Tell how each file was understood, and give every fault in place of raising the first."""
    return Check(check_files(source, ReadOptions.from_keywords(**reading)))
