"""What the work on runs costs, so that the scheduler can share it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from calibreport.answers import RunAnswers
from calibreport.parallel.scheduler import scheduled
from calibreport.parallel.workers import Workers

T = TypeVar("T")
Task = tuple[RunAnswers, *tuple[Any, ...]]

_SECONDS_A_ROW, _SECONDS_A_RUN = 1e-7, 1e-3
# Sending a larger run to a worker would double the memory that it takes.
_LARGEST_SHARED_RUN = 1_000_000


def for_each_run(
    function: Callable[..., T], tasks: Sequence[Task], label: str, workers: Workers | None
) -> list[T]:
    """`function(*task)` for each task, in order. It gets its run without the rows' text."""
    tasks = [(replace(run, texts={}), *rest) for run, *rest in tasks]
    if workers and any(len(task[0].grade) > _LARGEST_SHARED_RUN for task in tasks):
        workers.release()
        workers = None
    costs = [_seconds(task[0]) for task in tasks]
    return list(scheduled(partial(_apply, function), tasks, costs, label, workers))


def _seconds(run: RunAnswers) -> float:
    slices = sum(len(labels.values) for labels in run.slices.values())
    return _SECONDS_A_ROW * len(run.grade) * (1 + len(run.slices)) + _SECONDS_A_RUN * (1 + slices)


def _apply(function: Callable[..., T], task: Task) -> T:
    return function(*task)
