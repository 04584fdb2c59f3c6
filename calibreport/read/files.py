"""Read each file: survey it, infer its mapping and apply that. Workers share large inputs."""

import gc
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from calibreport.answers import Wants
from calibreport.errors import InputError
from calibreport.parallel.scheduler import scheduled
from calibreport.parallel.workers import Workers
from calibreport.read.checks.pooling import pooling_doubts
from calibreport.read.checks.results import result_doubts
from calibreport.read.faults import SEVERAL, Fault, RowFault, broken_rows, refusal
from calibreport.read.formats.hints import Hints
from calibreport.read.formats.json import jsonl
from calibreport.read.formats.registry import format_of
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.inference.choosing import Chooser
from calibreport.read.mapping.inference.infer import infer
from calibreport.read.mapping.inference.suggestions import suggestions
from calibreport.read.runs.parts import Application, Part, Unread
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import (
    EMPTY,
    LEFT_OUT,
    NO_ROWS,
    Input,
    NotResultsError,
    TooBrokenError,
    UnreadableError,
)
from calibreport.read.survey.filtering import filtered
from calibreport.read.survey.joining import joined
from calibreport.read.survey.sample import Sample
from calibreport.read.survey.survey import Survey
from calibreport.read.survey.surveyor import Surveyor
from calibreport.text import listed

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_NOT_JSON = re.compile(rb'\s*+[^\[{"/#`\dtfn-]')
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
    unread: Sequence[Unread] = ()
    faults: Sequence[Fault] = ()
    passed_over: str = ""
    is_hollow: bool = False
    sample: Sample = field(default_factory=Sample)
    """Of a file that gave no answers, in case another's labels are in it."""


Outcome = FileResult | Survey | None
"""None stands for a fault, which is met again in reading from the start, and then has its line."""


class _Task(NamedTuple):
    file: Input
    span: range | None
    stops_at_survey: bool


@dataclass(frozen=True)
class FileReader:
    wants: Wants
    most_faults: int

    def read_all(self, files: Sequence[Input], workers: Workers | None) -> list[FileResult]:
        partners = {key: each for file in files for key, each in _partners(file).items()}
        jobs = [_tasks(each, is_joined=True) for each in partners.values()]
        jobs += [_tasks(file, is_joined=bool(file.options.join)) for file in files]
        tasks = [task for own in jobs for task in own]
        sizes = [len(span) if span else file.size for file, span, _ in tasks]
        costs = [size / _BYTES_A_SECOND + _SECONDS_FOR_ANY_FILE for size in sizes]
        done = scheduled(self._perform, tasks, costs, "Reading", workers)
        outcomes = (self._gathered(own[0].file, islice(done, len(own))) for own in jobs)
        surveys = {
            key: self._partner_survey(each, next(outcomes)) for key, each in partners.items()
        }
        return [
            outcome
            if isinstance(outcome, FileResult)
            else self._read(
                file, outcome, [(partners[key], surveys[key]) for key in _partners(file)]
            )
            for file, outcome in zip(files, outcomes, strict=True)
        ]

    def _perform(self, task: _Task) -> Outcome:
        with collector_paused():
            if not task.stops_at_survey:
                return self._read(task.file)
            with suppress(UnreadableError, TooBrokenError, NotResultsError, RecursionError):
                return self._survey(task.file, task.span)
            return None

    def _gathered(self, file: Input, outcomes: Iterable[Outcome]) -> Outcome:
        """One outcome from those of a file's spans."""
        surveyor, is_whole = None, True
        for outcome in outcomes:
            if isinstance(outcome, FileResult):
                return outcome
            is_whole = is_whole and outcome is not None
            if is_whole and outcome:
                surveyor = surveyor or Surveyor(outcome.format, file.options, self.wants)
                surveyor.extend(outcome)
        return surveyor.survey() if surveyor and is_whole else None

    def _partner_survey(self, file: Input, outcome: Outcome) -> Survey:
        try:
            survey = outcome if isinstance(outcome, Survey) else self._survey(file)
            if not survey.size:
                raise NotResultsError(NO_ROWS)
        except (NotResultsError, RecursionError) as error:
            raise InputError(f"{file.place()}: there is nothing to join ({error}).") from None
        except (UnreadableError, TooBrokenError) as error:
            raise refusal([_unreadable(file, error)]) from None
        if survey.broken and not file.options.skip_invalid:
            raise refusal([broken_rows(file, survey.broken, self.most_faults)])
        return survey

    def _survey(self, file: Input, span: range | None = None) -> Survey:
        form = jsonl if span else format_of(file)
        surveyor = Surveyor(form.NAME, file.options, self.wants)
        for chunk in jsonl.read(file, span) if span else form.read(file):
            surveyor.add(chunk)
        return surveyor.survey()

    def _read(
        self,
        file: Input,
        survey: Survey | None = None,
        partners: Sequence[tuple[Input, Survey]] = (),
    ) -> FileResult:
        faults: list[Fault] = []
        try:
            survey = survey or self._survey(file)
            if survey.broken and not file.options.skip_invalid:
                faults.append(broken_rows(file, survey.broken, self.most_faults))
            for other, partner in partners if survey.size else ():
                survey = joined(file, survey, other, partner)
            return self._understand(file, filtered(survey, file.options), faults)
        except NotResultsError as error:
            return _with_outline(_not_results(file, error, faults), survey)
        except (UnreadableError, TooBrokenError) as error:
            if survey is None and not file.claims_to_be_data:
                return FileResult(passed_over="not a format for results")
            faults.append(_unreadable(file, error))
        except RecursionError:
            faults.append(Fault([f"{file.place()}: a value is nested too deeply."]))
        return _with_outline(FileResult(faults=faults), survey)

    def _understand(self, file: Input, survey: Survey, faults: list[Fault]) -> FileResult:
        mapping = infer(file, survey)
        applied = Application(file, survey, mapping, self.wants)
        faults = faults + [self._located(file, survey, f) for f in applied.faults if len(f.rows)]
        if faults:
            return FileResult(survey.format, survey.fields, survey.hints, faults=faults)
        chooser = Chooser(survey, file.options)
        for doubt in chain(
            result_doubts(chooser, mapping, applied.parts),
            pooling_doubts(file, chooser, mapping, self.wants.by),
        ):
            raise doubt
        id_fields = mapping.fields.get("id", ())
        return FileResult(
            *(survey.format, survey.fields, survey.hints, mapping, applied.parts),
            notes=(*mapping.notes, *applied.notes),
            skipped=applied.skipped,
            slice_values=applied.slice_values,
            id_blocks=[block for name in id_fields for block in survey.id_blocks.get(name, ())],
            unread=applied.unread,
            is_hollow=not applied.parts,
        )

    def _located(self, file: Input, survey: Survey, fault: RowFault) -> Fault:
        """If most of a field is at fault, it may be the wrong field."""
        if 2 * len(fault.rows) > survey.size and not (
            survey.hints.roles or file.options.named_fields
        ):
            others = [
                each for each in suggestions(survey.sample.columns) if each not in fault.remedies
            ]
            fault = fault._replace(remedies=[*fault.remedies, *others[:5]])
        file, rows = survey.place_of(file, fault.field, fault.rows)
        return fault._replace(rows=rows).located(file, self.most_faults)


def _with_outline(result: FileResult, survey: Survey | None) -> FileResult:
    return replace(result, fields=survey.fields, sample=survey.sample) if survey else result


def _not_results(file: Input, error: NotResultsError, faults: list[Fault]) -> FileResult:
    if file.path.suffix.lower() in _JSON_SUFFIXES and _NOT_JSON.match(file.head()):
        return FileResult(
            faults=[Fault([f"{file.place()}: this is not JSON. Fetch or export it again."])]
        )
    is_hollow = file.claims_to_be_data and str(error) in (EMPTY, NO_ROWS)
    if faults and is_hollow:
        return FileResult(faults=faults)
    fault = Fault([f"{file.place()}: no results here ({error})."], error.advice)
    faults = [*faults, fault] if file.is_named and str(error) != LEFT_OUT else []
    return FileResult(faults=faults, passed_over=str(error), is_hollow=is_hollow)


def _unreadable(file: Input, error: UnreadableError | TooBrokenError) -> Fault:
    if isinstance(error, UnreadableError):
        return Fault([f"{file.place(error.line)}: {error}"], remedies=error.remedies)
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
    """The byte ranges in which to read a file. Only plain JSONL can be entered midway."""
    if file.size > SPAN_BYTES:
        with suppress(UnreadableError, NotResultsError), file.open() as stream:
            if stream.seekable() and format_of(file) is jsonl:
                starts = range(0, file.size, SPAN_BYTES)
                return [range(start, min(start + SPAN_BYTES, file.size)) for start in starts]
    return [None]
