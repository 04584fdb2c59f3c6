"""Run functions in other processes.

The standard library's pools either fork, which is unsafe in a notebook, or import the user's
script again, which needs a `__main__` guard. These workers are fresh interpreters on a pipe:
they need neither, and they end with the pipe, however the parent dies.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, ParamSpec, Self, TypeVar, cast

from calibreport.errors import CalibreportError

P = ParamSpec("P")
T = TypeVar("T")

MOST_WORKERS = 4
# A worker takes the parent's import path, so it runs the same calibreport.
_WORKER = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """A pool whose processes start with their first task and end with the `with` block."""

    def __init__(self, count: int | None = None) -> None:
        """By default, a worker for each core that the parent leaves free."""
        spare_cores = min(usable_cores() - 1, MOST_WORKERS)
        self._threads = ThreadPoolExecutor(count or max(spare_cores, 1))
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
        for process in self._processes.values():
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        self.release()

    def release(self) -> None:
        """End the processes, which must be idle, to free their memory. A task starts them anew."""
        while self._processes:  # A dead worker's pipe is broken, or on Windows invalid.
            with suppress(OSError), self._processes.popitem()[1] as process:
                process.kill()

    def submit(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Queue a call to a module-level function. Its arguments and result must pickle."""
        return self._threads.submit(self._call, (function, args, kwargs))

    def _call(self, task: object) -> Any:
        process = self._own_process()
        tasks, results = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        try:
            pickle.dump(task, tasks, pickle.HIGHEST_PROTOCOL)
            tasks.flush()
            result, error = pickle.load(results)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise CalibreportError(
                f"A worker process ended early (status {process.wait()}). "
                "It was killed or ran out of memory. Drawing also fails under `ulimit -v`."
            ) from None
        if error is not None:
            raise error
        return result

    def _own_process(self) -> subprocess.Popen[bytes]:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise CalibreportError("The workers have been stopped.")
            if thread not in self._processes:
                self._processes[thread] = subprocess.Popen(
                    [sys.executable, "-c", _WORKER, *sys.path],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,  # A native crash would print its whole stack.
                    env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
                    start_new_session=True,  # Ctrl-C is the parent's to handle.
                )
            return self._processes[thread]


def serve() -> None:
    """Answer tasks from standard input until it closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Results get their own descriptor, so that a library's stray print cannot corrupt them.
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            function, args, kwargs = pickle.load(sys.stdin.buffer)
            outcome: tuple[object, Exception | None]
            try:
                outcome = function(*args, **kwargs), None
            except Exception as error:
                outcome = None, error
            pickle.dump(outcome, results, pickle.HIGHEST_PROTOCOL)
            results.flush()
    os._exit(0)
