"""Read each file, sharing large inputs between this process and the workers."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from calibreport.parallel.progress import progress
from calibreport.parallel.workers import Workers, share
from calibreport.read.faults import SEVERAL, Fault, broken_rows
from calibreport.read.formats.json import jsonl
from calibreport.read.formats.registry import format_of
from calibreport.read.scan import Scan, TooBrokenError
from calibreport.read.settle import Settled, settle
from calibreport.read.sources import limits
from calibreport.read.sources.inputs import (
    DATA_SUFFIXES,
    EMPTY,
    NO_ROWS,
    Input,
    NotResultsError,
    UnreadableError,
)

SPAN_BYTES = 16 * limits.MB
BATCH_BYTES = 8 * limits.MB
SHARED_FROM_BYTES = 48 * limits.MB
_FILE_OVERHEAD_BYTES = 150_000  # Any file takes as long as this much JSONL.


Outcome = Settled | Scan | None


class Task(NamedTuple):
    file: Input
    span: range | None = None

    @property
    def cost(self) -> int:
        return (len(self.span) if self.span else self.file.size) + _FILE_OVERHEAD_BYTES


@dataclass(frozen=True)
class Reader:
    by: Sequence[str]
    most_faults: int

    def read_all(self, files: Sequence[Input], workers: Workers | None) -> list[Settled]:
        tasks = [Task(file, span) for file in files for span in _spans(file)]
        settled: list[Settled] = []
        whole: Scan | None = None
        with progress("Reading", sum(file.size for file in files), "B") as advance:
            for (file, span), outcome in zip(tasks, self._outcomes(tasks, workers), strict=True):
                advance(len(span) if span else file.size)
                if isinstance(outcome, Settled):
                    settled.append(outcome)
                    continue
                if span and span.start and whole and outcome:
                    whole.extend(outcome)
                else:
                    whole = None if span and span.start else outcome
                if span and span.stop == file.size:
                    settled.append(self._read_file(file, whole))
        return settled

    def _outcomes(self, tasks: list[Task], workers: Workers | None) -> Iterator[Outcome]:
        batches = list(_batches(tasks))
        is_large = sum(task.cost for task in tasks) >= SHARED_FROM_BYTES
        return chain.from_iterable(share(self.run, batches, workers if is_large else None))

    def run(self, batch: list[Task]) -> list[Outcome]:
        # Once a large block has been freed, glibc keeps smaller ones for reuse. Otherwise it
        # asks the system for fresh pages for each block read, which doubles the time.
        bytes(16 * limits.MB)
        with collector_paused():
            return [
                self._scan_span(task.file, task.span) if task.span else self._read_file(task.file)
                for task in batch
            ]

    def _scan_span(self, file: Input, span: range) -> Scan | None:
        """None stands for a fault, whose line is only known by reading from the start."""
        scan = Scan(jsonl.NAME, file.options, self.by)
        try:
            for chunk in jsonl.read(file, span):
                scan.add(chunk)
        except (UnreadableError, TooBrokenError):
            return None
        return scan

    def _scan(self, file: Input) -> Scan:
        form = format_of(file)
        scan = Scan(form.NAME, file.options, self.by)
        for chunk in form.read(file):
            scan.add(chunk)
        return scan

    def _read_file(self, file: Input, scan: Scan | None = None) -> Settled:
        claims_to_be_data = file.is_named or file.path.suffix.lower() in DATA_SUFFIXES
        faults = []
        try:
            scan = scan or self._scan(file)
            if scan.broken and not file.options.skip_invalid:
                faults.append(broken_rows(file, scan.broken, self.most_faults))
            settled = settle(file, scan, self.most_faults)
        except NotResultsError as error:
            if faults and claims_to_be_data and scan and not scan.size:
                return Settled(faults=faults)
            if not file.is_named:
                is_hollow = claims_to_be_data and str(error) in (EMPTY, NO_ROWS)
                return Settled(passed_over=str(error), is_hollow=is_hollow)
            fault = Fault([f"{file.place()}: no results here ({error})."], error.advice)
            return Settled(faults=[*faults, fault], passed_over=str(error))
        except (UnreadableError, TooBrokenError) as error:
            if scan is None and not claims_to_be_data:
                return Settled(passed_over="not a format for results")
            if isinstance(error, TooBrokenError):
                first = broken_rows(file, SEVERAL, SEVERAL).places
                return Settled(faults=[Fault(first, str(error))])
            return Settled(faults=[*faults, Fault([f"{file.place(error.line)}: {error}"])])
        except RecursionError:
            return Settled(faults=[Fault([f"{file.place()}: a value is nested too deeply."])])
        return Settled(faults=faults + settled.faults) if faults else settled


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


def _batches(tasks: list[Task]) -> Iterator[list[Task]]:
    batch, cost = [], 0
    for task in tasks:
        batch.append(task)
        if (cost := cost + task.cost) >= BATCH_BYTES:
            yield batch
            batch, cost = [], 0
    if batch:
        yield batch
