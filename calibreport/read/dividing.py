"""Divide the files, and the spans of a large one, among the workers."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from calibreport.errors import InputError
from calibreport.parallel.scheduler import scheduled
from calibreport.parallel.workers import Workers
from calibreport.read.files import FileReader, FileResult
from calibreport.read.formats.json import jsonl
from calibreport.read.formats.registry import format_of
from calibreport.read.formats.tables import delimited
from calibreport.read.refusals import NotResultsError, UnreadableError
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import Input
from calibreport.read.survey.survey import Survey
from calibreport.read.survey.surveyor import Surveyor
from calibreport.text import listed

SPAN_BYTES = 16 * limits.MB
_BYTES_A_SECOND = 150 * limits.MB
_SECONDS_FOR_ANY_FILE = 0.001

Outcome = FileResult | Survey | None
"""None stands for a fault, which is met again in reading from the start, and then has its line."""


class _Task(NamedTuple):
    file: Input
    span: range | None
    stops_at_survey: bool

    @property
    def seconds(self) -> float:
        size = len(self.span) if self.span else self.file.size
        return size / _BYTES_A_SECOND + _SECONDS_FOR_ANY_FILE


def read_files(
    reader: FileReader, files: Sequence[Input], workers: Workers | None
) -> list[FileResult]:
    partners = {key: each for file in files for key, each in _partners(file).items()}
    jobs = [_tasks(each, is_joined=True) for each in partners.values()]
    jobs += [_tasks(file, is_joined=bool(file.options.join)) for file in files]
    tasks = [task for job in jobs for task in job]
    costs = [task.seconds for task in tasks]
    done = scheduled(partial(_perform, reader), tasks, costs, "Reading", workers)
    outcomes = (_gathered(reader, job, done) for job in jobs)
    surveyed = {}
    for (key, partner), outcome in zip(partners.items(), outcomes, strict=False):
        assert not isinstance(outcome, FileResult)
        surveyed[key] = partner, reader.partner_survey(partner, outcome)
    results = []
    for file, outcome in zip(files, outcomes, strict=True):
        if not isinstance(outcome, FileResult):
            outcome = reader.read(file, outcome, [surveyed[key] for key in _partners(file)])
        results.append(outcome)
    done.close()  # This ends the progress bar.
    return results


def _perform(reader: FileReader, task: _Task) -> Outcome:
    with collector_paused():
        if not task.stops_at_survey:
            return reader.read(task.file)
        with suppress(UnreadableError, NotResultsError, RecursionError):
            return reader.survey(task.file, task.span)
        return None


def _gathered(reader: FileReader, job: Sequence[_Task], done: Iterator[Outcome]) -> Outcome:
    """One outcome from those of a file's spans, each of which is let go once it is added."""
    if len(job) == 1:
        return next(done)
    surveyor, is_whole = None, True
    for outcome in islice(done, len(job)):
        is_whole = is_whole and isinstance(outcome, Survey)
        if is_whole and isinstance(outcome, Survey):
            surveyor = surveyor or Surveyor(outcome.format, job[0].file.options, reader.wants)
            surveyor.extend(outcome)
    return surveyor.survey() if surveyor and is_whole else None


@contextmanager
def collector_paused() -> Iterator[None]:
    """Decoding makes millions of objects and no cycles, so collecting would only cost time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _partners(file: Input) -> dict[tuple[Path, int], Input]:
    """The files to join to one. Each is surveyed once for all files that have the same options."""
    with suppress(OSError):
        return {
            (path, id(file.options)): Input(path, path.name, file.options, path.stat().st_size)
            for path in file.options.join or ()
        }
    raise InputError(
        f"--join: there is no such file as {listed(map(str, file.options.join or ()))}."
    )


def _tasks(file: Input, *, is_joined: bool) -> list[_Task]:
    return [_Task(file, span, is_joined or span is not None) for span in _spans(file)]


def _spans(file: Input) -> Sequence[range | None]:
    """The byte ranges in which to read a file. Only plain JSONL and CSV can be entered midway."""
    if file.size > SPAN_BYTES:
        with suppress(UnreadableError, NotResultsError), file.open() as stream:
            form = format_of(file)
            has_lines = form is jsonl or (form is delimited and delimited.has_a_row_a_line(file))
            if has_lines and stream.seekable():
                starts = range(0, file.size, SPAN_BYTES)
                return [range(start, min(start + SPAN_BYTES, file.size)) for start in starts]
    return [None]
