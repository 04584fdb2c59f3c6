"""Share the work on many runs between this process and the workers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from calibreport.answers import RunAnswers
from calibreport.parallel.progress import progress
from calibreport.parallel.workers import Workers, share

T = TypeVar("T")
Task = tuple[RunAnswers, *tuple[Any, ...]]

# Work is counted in rows. Measuring anything at all costs as much as this many more.
_OVERHEAD_ROWS = 10_000
_BATCH_ROWS = 200_000
_SHARED_FROM_ROWS = 3_000_000
# Sending a larger run to a worker would double the memory that it takes.
_LARGEST_SHARED_RUN = 1_000_000


def spread(
    function: Callable[..., T], tasks: Sequence[Task], label: str, workers: Workers | None
) -> list[T]:
    """`function(*task)` for each task, in order."""
    batches: list[list[Task]] = []
    work = next_batch = 0
    for task in tasks:
        if work >= next_batch:
            batches.append([])
            next_batch = work + _BATCH_ROWS
        batches[-1].append(task)
        work += _work(task[0])
    apply = partial(_apply, function)
    largest = max((len(task[0].grade) for task in tasks), default=0)
    is_shared = work >= _SHARED_FROM_ROWS and largest <= _LARGEST_SHARED_RUN
    results: list[T] = []
    with progress(label, len(tasks), "run") as advance:
        for batch in share(apply, batches, workers if is_shared else None):
            results += batch
            advance(len(batch))
    return results


def _work(answers: RunAnswers) -> int:
    slices = sum(len(labels.values) for labels in answers.slices.values())
    return len(answers.grade) * (1 + len(answers.slices)) + _OVERHEAD_ROWS * (1 + slices)


def _apply(function: Callable[..., T], batch: Sequence[Task]) -> list[T]:
    return [function(*task) for task in batch]
