"""The way in to the reading stage: paths or a DataFrame in, answers out."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from calibreport.answers import Answers
from calibreport.errors import InputError
from calibreport.parallel.workers import Workers
from calibreport.read.faults import SEVERAL, Fault, NoResultsError, refusal
from calibreport.read.mapping.options import NO_OPTIONS, ReadOptions
from calibreport.read.runs.assembly import Assembly
from calibreport.read.runs.examples import find_examples
from calibreport.read.runs.slices import Slices
from calibreport.read.schedule import Reader
from calibreport.read.settle import Settled
from calibreport.read.sources.config import load_config, merged_presentation
from calibreport.read.sources.finding import Found, find_inputs, with_layers
from calibreport.read.sources.inputs import Input
from calibreport.text import clean, listed, quoted

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["NoResultsError", "Reading", "Results", "read_answers"]

PathLike: TypeAlias = str | os.PathLike[str]
Results: TypeAlias = "PathLike | Sequence[PathLike] | pd.DataFrame"


def read_answers(
    source: Results,
    options: ReadOptions = NO_OPTIONS,
    *,
    by: Sequence[str] = (),
    examples: int = 0,
    workers: Workers | None = None,
) -> Answers:
    """Read results from a path, several paths or a DataFrame.

    `by` names the fields to keep as slices, and `examples` is how many of each run's most
    confident wrong answers to keep with their text. Raises InputError with the first faults.
    """
    reading = Reading(source, options, by, workers)
    reading.raise_faults()
    return reading.answers(examples)


class Reading:
    """All that was found in the input, its faults included."""

    def __init__(
        self,
        source: Results,
        options: ReadOptions,
        by: Sequence[str] = (),
        workers: Workers | None = None,
        most_faults: int = SEVERAL,
    ) -> None:
        by = list(dict.fromkeys([by] if isinstance(by, str) else by))
        self._found, self._place = _find(source, options)
        self.files = self._found.inputs
        self.settled = Reader(by, most_faults).read_all(self.files, workers)
        _keep_latest_editions(self.settled)
        self.passed_over = self._found.passed_over | {
            file.name: each.passed_over
            for file, each in zip(self.files, self.settled, strict=True)
            if each.passed_over and not each.faults
        }
        self._slices = Slices(by, self.settled)
        self.assembly = Assembly(self.files, self.settled, most_faults)
        self.faults = [fault for each in self.settled for fault in each.faults]
        self.faults += self._slices.faults + self.assembly.faults
        self.is_empty = all(each.passed_over for each in self.settled)
        if not self.faults and not any(run.table["grade"].any() for run in self.assembly.runs):
            self.faults.append(self._nothing_graded())

    def raise_faults(self) -> None:
        if self.faults:
            error = refusal(self.faults)
            raise NoResultsError(str(error), self.answers()) if self.is_empty else error

    def answers(self, examples: int = 0) -> Answers:
        runs = [] if self.faults else self.assembly.runs
        found = find_examples(runs, self.files, self.settled, examples)
        return Answers(
            tuple(run.answers(self._slices, each) for run, each in zip(runs, found, strict=True)),
            self.assembly.sources(),
            dict(sorted(self.passed_over.items())),
            merged_presentation(self._found.configs),
            tuple(
                file.name
                for file, each in zip(self.files, self.settled, strict=True)
                if each.is_hollow
            ),
        )

    def _nothing_graded(self) -> Fault:
        if not self.is_empty:
            fix = "Grade the answers first, or name the grade with --field correct=NAME."
            return Fault([f"{self._place}: no row has a grade."], fix)
        passed = [f"  {name}: {reason}" for name, reason in self.passed_over.items()]
        fix = (
            'Rows need a grade and a confidence, as in {"correct": true, "confidence": 85}. '
            "Name other fields with --field correct=NAME --field confidence=NAME."
        )
        return Fault([f"{self._place}: no results were found.", *passed[:SEVERAL]], fix)


def _find(source: object, options: ReadOptions) -> tuple[Found, str]:
    """The inputs, and what a message calls them together."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(source, pandas.DataFrame):
        configs = [load_config(options.config)] if options.config else []
        options = with_layers(options, [config.general for config in configs])
        frame = Input(Path("DataFrame"), "DataFrame", options, frame=source)
        return Found([frame], configs=configs), frame.name
    is_many = isinstance(source, Iterable) and not isinstance(source, str | dict)
    paths = []
    for path in source if isinstance(source, Iterable) and is_many else [source]:
        if not isinstance(path, str | os.PathLike) or "\0" in str(path) or path == "":
            raise InputError(f"{quoted(path)} is neither a path nor a pandas DataFrame.")
        paths.append(Path(path))
    return find_inputs(paths, options), listed((clean(str(path)) for path in paths), 3)


def _keep_latest_editions(settled: list[Settled]) -> None:
    """A retried evaluation leaves two logs, and the later holds all that counts."""
    latest: dict[str, int] = {}
    logs = sorted((each.edition, n) for n, each in enumerate(settled) if each.edition)
    for (task, _), number in logs:
        if task in latest:
            settled[latest[task]] = Settled(passed_over="a later log of the same task replaces it")
        latest[task] = number
