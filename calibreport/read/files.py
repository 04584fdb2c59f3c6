"""Read each file: survey it, infer its mapping and apply that. Workers share large inputs."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from calibreport.answers import Wants
from calibreport.parallel.scheduler import scheduled
from calibreport.parallel.workers import Workers
from calibreport.read.faults import SEVERAL, Fault, broken_rows
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.json import jsonl
from calibreport.read.formats.registry import format_of
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.infer import infer
from calibreport.read.mapping.survey import Survey
from calibreport.read.mapping.surveyor import Surveyor
from calibreport.read.runs.parts import Application, Part
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import (
    EMPTY,
    NO_ROWS,
    Input,
    NotResultsError,
    TooBrokenError,
    UnreadableError,
)

SPAN_BYTES = 16 * limits.MB
_BYTES_A_SECOND = 150 * limits.MB
_SECONDS_FOR_ANY_FILE = 0.001


@dataclass(frozen=True)
class FileResult:
    """One file, understood. One with faults, or that is passed over, has no mapping or parts."""

    format: str = ""
    fields: Sequence[str] = ()
    hints: Hints = field(default_factory=Hints)
    mapping: FileMapping | None = None
    parts: Sequence[Part] = ()
    notes: Sequence[str] = ()
    skipped: int = 0
    slice_values: Mapping[int, str] = field(default_factory=dict)
    id_blocks: Sequence[bytes] = ()
    faults: Sequence[Fault] = ()
    passed_over: str = ""
    is_hollow: bool = False


class _Task(NamedTuple):
    file: Input
    span: range | None


@dataclass(frozen=True)
class FileReader:
    wants: Wants
    most_faults: int

    def read_all(self, files: Sequence[Input], workers: Workers | None) -> list[FileResult]:
        spans = list(map(_spans, files))
        tasks = [_Task(file, span) for file, own in zip(files, spans, strict=True) for span in own]
        sizes = [len(span) if span else file.size for file, span in tasks]
        costs = [size / _BYTES_A_SECOND + _SECONDS_FOR_ANY_FILE for size in sizes]
        done = scheduled(self._perform, tasks, costs, "Reading", workers)
        return [self._join(f, islice(done, len(own))) for f, own in zip(files, spans, strict=True)]

    def _perform(self, task: _Task) -> FileResult | Survey | None:
        """None stands for a fault in a span, whose line is known only by reading from the start."""
        with collector_paused():
            if task.span is None:
                return self._read(task.file)
            with suppress(UnreadableError, TooBrokenError):
                return self._survey(*task)
            return None

    def _join(self, file: Input, outcomes: Iterable[FileResult | Survey | None]) -> FileResult:
        surveyor, is_whole = Surveyor(jsonl.NAME, file.options, self.wants), True
        for outcome in outcomes:
            if isinstance(outcome, FileResult):
                return outcome
            is_whole = is_whole and outcome is not None
            if is_whole and outcome:
                surveyor.extend(outcome)
        return self._read(file, surveyor.survey() if is_whole else None)

    def _survey(self, file: Input, span: range | None = None) -> Survey:
        form = jsonl if span else format_of(file)
        surveyor = Surveyor(form.NAME, file.options, self.wants)
        for chunk in jsonl.read(file, span) if span else form.read(file):
            surveyor.add(chunk)
        return surveyor.survey()

    def _read(self, file: Input, survey: Survey | None = None) -> FileResult:
        faults: list[Fault] = []
        try:
            survey = survey or self._survey(file)
            if survey.broken and not file.options.skip_invalid:
                faults.append(broken_rows(file, survey.broken, self.most_faults))
            return self._understand(file, survey, faults)
        except NotResultsError as error:
            return _not_results(file, error, faults)
        except (UnreadableError, TooBrokenError) as error:
            if survey is None and not file.claims_to_be_data:
                return FileResult(passed_over="not a format for results")
            faults.append(_unreadable(file, error))
        except RecursionError:
            faults.append(Fault([f"{file.place()}: a value is nested too deeply."]))
        return FileResult(fields=survey.fields if survey else (), faults=faults)

    def _understand(self, file: Input, survey: Survey, faults: list[Fault]) -> FileResult:
        mapping = infer(file, survey)
        applied = Application(file, survey, mapping, self.wants)
        faults = faults + [f.located(file, self.most_faults) for f in applied.faults if len(f.rows)]
        if faults:
            return FileResult(survey.format, survey.fields, survey.hints, faults=faults)
        id_fields = mapping.fields.get("id", ())
        return FileResult(
            *(survey.format, survey.fields, survey.hints, mapping, applied.parts),
            notes=(*mapping.notes, *applied.notes),
            skipped=applied.skipped,
            slice_values=applied.slice_values,
            id_blocks=[block for name in id_fields for block in survey.id_blocks[name]],
            is_hollow=not applied.parts,
        )


def _not_results(file: Input, error: NotResultsError, faults: list[Fault]) -> FileResult:
    is_hollow = file.claims_to_be_data and str(error) in (EMPTY, NO_ROWS)
    if faults and is_hollow:
        return FileResult(faults=faults)
    refusal = Fault([f"{file.place()}: no results here ({error})."], error.advice)
    faults = [*faults, refusal] if file.is_named else []
    return FileResult(faults=faults, passed_over=str(error), is_hollow=is_hollow)


def _unreadable(file: Input, error: UnreadableError | TooBrokenError) -> Fault:
    if isinstance(error, UnreadableError):
        return Fault([f"{file.place(error.line)}: {error}"])
    fix = (
        f"Over {limits.BROKEN_ROWS:,} rows are like this, so reading stopped. Mend them, or leave "
        "them out with --skip-invalid."
    )
    return Fault(broken_rows(file, SEVERAL, SEVERAL).places, fix)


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


def _spans(file: Input) -> Sequence[range | None]:
    """The byte ranges in which to read a file. Only plain JSONL can be entered midway."""
    if file.size > SPAN_BYTES:
        with suppress(UnreadableError, NotResultsError), file.open() as stream:
            if stream.seekable() and format_of(file) is jsonl:
                starts = range(0, file.size, SPAN_BYTES)
                return [range(start, min(start + SPAN_BYTES, file.size)) for start in starts]
    return [None]
