"""The way in to the reading stage: paths or a DataFrame in, answers out."""

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from calibreport.answers import LEFT_OUT, NO_WANTS, UNGRADED, Answers, Wants
from calibreport.errors import InputError
from calibreport.ids import QuestionIds
from calibreport.parallel.workers import Workers
from calibreport.read.checks.options import unknown_fields, with_join_remedies
from calibreport.read.dividing import read_files
from calibreport.read.faults import SEVERAL, Fault, NoResultsError, refusal
from calibreport.read.files import FileReader
from calibreport.read.mapping.options import NO_OPTIONS, ReadOptions
from calibreport.read.runs.assembly import Assembly
from calibreport.read.runs.examples import most_confident_wrong
from calibreport.read.runs.logs import reconciled
from calibreport.read.runs.slices import slice_faults
from calibreport.read.sources.config import load_config, merged_presentation
from calibreport.read.sources.finding import Found, find_inputs, with_layers
from calibreport.read.sources.inputs import Input
from calibreport.text import clean, listed, quoted

if TYPE_CHECKING:
    import pandas as pd

PathLike: TypeAlias = str | os.PathLike[str]
Results: TypeAlias = "PathLike | Sequence[PathLike] | pd.DataFrame"


def read_answers(
    source: Results,
    options: ReadOptions = NO_OPTIONS,
    wants: Wants = NO_WANTS,
    workers: Workers | None = None,
) -> Answers:
    """Read results from a path, several paths or a DataFrame, or raise the first faults."""
    return Reading(source, options, wants, workers).answers_or_raise()


class Reading:
    """All that was found in the input. If there are faults, its answers have no runs."""

    def __init__(
        self,
        source: Results,
        options: ReadOptions,
        wants: Wants = NO_WANTS,
        workers: Workers | None = None,
        most_faults: int = SEVERAL,
    ) -> None:
        wants = wants._replace(ids=True, text=True) if wants.examples else wants
        found, self._place = _find(source, options)
        results = read_files(FileReader(wants, most_faults), found.inputs, workers)
        self.results = results = with_join_remedies(reconciled(results))
        assembly = Assembly(results, wants, most_faults)
        self.fields = list(dict.fromkeys(field for each in results for field in each.fields))
        self.faults = [fault for each in results for fault in each.faults]
        self.faults += [*slice_faults(wants.by, assembly.runs, self.fields), *assembly.faults]
        self.faults = list(unknown_fields(results)) or self.faults
        passed = (each for each in results if each.passed_over and not each.faults)
        self.passed_over = found.passed_over | {each.file.name: each.passed_over for each in passed}
        self.is_empty = all(each.passed_over not in ("", LEFT_OUT) for each in results)
        if not self.faults and all((run.grade == UNGRADED).all() for run in assembly.runs):
            self.faults.append(self._nothing_graded())
        ids = QuestionIds(frozenset(block for each in results for block in each.id_blocks))
        runs = [] if self.faults else assembly.runs
        if wants.examples:
            runs = [replace(r, examples=most_confident_wrong(r, ids, wants.examples)) for r in runs]
        self.answers = Answers(
            tuple(runs),
            assembly.sources,
            dict(sorted(self.passed_over.items())),
            merged_presentation(found.configs),
            tuple(each.file.name for each in results if each.is_hollow),
            ids,
        )

    def answers_or_raise(self) -> Answers:
        if self.faults:
            error = refusal(self.faults)
            raise NoResultsError(str(error), self.answers) if self.is_empty else error
        return self.answers

    def _nothing_graded(self) -> Fault:
        if LEFT_OUT in self.passed_over.values() and not any(r.parts for r in self.results):
            return Fault([f"{self._place}: --where leaves no row."], "Check its values.")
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
