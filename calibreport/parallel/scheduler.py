"""Share tasks between this process and the workers, where there is enough to do."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

from calibreport.parallel.progress import progress
from calibreport.parallel.workers import Workers, usable_cores

Task = TypeVar("Task")
Result = TypeVar("Result")

BATCH_SECONDS = 0.05
SHARED_FROM_SECONDS = 0.3
"""With less to do, a worker would hardly have started before the work was done."""


def scheduled(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    costs: Sequence[float],
    label: str,
    workers: Workers | None,
) -> Generator[Result]:
    """Like `map`, under a progress bar. `costs` are rough guesses at each task's seconds."""
    batches, apply = list(_batches(tasks, costs)), partial(_apply, function)
    is_worthwhile = sum(costs) >= SHARED_FROM_SECONDS and len(batches) > 1 and usable_cores() > 1
    done = _shared(apply, batches, workers) if workers and is_worthwhile else map(apply, batches)
    with progress(label, len(tasks), "part") as advance:
        for result in chain.from_iterable(done):
            advance(1)
            yield result


def _batches(tasks: Sequence[Task], costs: Sequence[float]) -> Iterator[Sequence[Task]]:
    start, seconds = 0, 0.0
    for end, cost in enumerate(costs, 1):
        if (seconds := seconds + cost) >= BATCH_SECONDS or end == len(tasks):
            yield tasks[start:end]
            start, seconds = end, 0


def _apply(function: Callable[[Task], Result], batch: Sequence[Task]) -> list[Result]:
    return list(map(function, batch))


def _shared(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: Workers
) -> Iterator[Result]:
    waiting = {n: workers.submit(function, task) for n, task in enumerate(tasks) if n}
    ready = {0: function(tasks[0])}
    try:
        for number in range(len(tasks)):
            # Rather than wait for a worker, take over the next task that none has begun.
            while number not in ready and not waiting[number].done():
                if not (taken := next((n for n in waiting if waiting[n].cancel()), None)):
                    break
                del waiting[taken]
                ready[taken] = function(tasks[taken])
            yield ready.pop(number) if number in ready else waiting.pop(number).result()
    finally:
        for future in waiting.values():
            future.cancel()
