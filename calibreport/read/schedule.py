"""Read each file, sharing large inputs between this process and the workers."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from calibreport.progress import progress
from calibreport.read import limits
from calibreport.read.faults import Fault, broken_rows
from calibreport.read.formats import jsonl
from calibreport.read.formats.registry import format_of
from calibreport.read.inputs import DATA_SUFFIXES, Input, NotResultsError, UnreadableError
from calibreport.read.scan import Scan
from calibreport.read.settle import Settled, settle
from calibreport.workers import Workers

SPAN_BYTES = 32 * limits.MB
BATCH_BYTES = 8 * limits.MB
SHARED_FROM_BYTES = 48 * limits.MB
_FILE_OVERHEAD_BYTES = 150_000  # Any file takes as long as this much JSONL.


class Task(NamedTuple):
    number: int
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
        tasks = [Task(n, file, span) for n, file in enumerate(files) for span in _spans(file)]
        settled: dict[int, Settled] = {}
        parts: dict[int, dict[int, Scan | None]] = {}
        with progress("Reading", sum(file.size for file in files), "B") as advance:
            for (number, file, span), outcome in self._outcomes(tasks, workers):
                advance(len(span) if span else file.size)
                if isinstance(outcome, Settled):
                    settled[number] = outcome
                elif span:
                    parts.setdefault(number, {})[span.start] = outcome
                    if len(parts[number]) * SPAN_BYTES >= file.size:
                        settled[number] = self._read_file(file, _joined(parts.pop(number)))
        return [settled[number] for number in range(len(files))]

    def _outcomes(
        self, tasks: list[Task], workers: Workers | None
    ) -> Iterator[tuple[Task, Settled | Scan | None]]:
        batches = list(_batches(tasks))
        is_large = len(batches) > 1 and sum(task.cost for task in tasks) >= SHARED_FROM_BYTES
        shared = batches[:-1] if workers and workers.count > 1 and is_large else []
        futures = [workers.submit(self.run, batch) for batch in shared if workers]
        try:
            # The workers go from the front, and this process from the back until they meet.
            while batches:
                batch = batches.pop()
                future = futures.pop() if len(futures) > len(batches) else None
                outcomes = future.result() if future and not future.cancel() else self.run(batch)
                yield from zip(batch, outcomes, strict=True)
        finally:
            for future in futures:
                future.cancel()

    def run(self, batch: list[Task]) -> list[Settled | Scan | None]:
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
        except UnreadableError:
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
                return Settled(passed_over=str(error))
            fault = Fault([f"{file.place()}: no results here ({error})."], error.advice)
            return Settled(faults=[*faults, fault], passed_over=str(error))
        except UnreadableError as error:
            if scan is None and not claims_to_be_data:
                return Settled(passed_over="not a format for results")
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


def _joined(parts: dict[int, Scan | None]) -> Scan | None:
    scans = [scan for _, scan in sorted(parts.items()) if scan]
    if len(scans) < len(parts):
        return None
    for scan in scans[1:]:
        scans[0].extend(scan)
    return scans[0]
