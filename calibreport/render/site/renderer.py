"""The processes that draw figures, started early so that they are ready when the figures are."""

from concurrent.futures import Future
from contextlib import ExitStack
from itertools import count
from typing import Self

from calibreport.charts.figure import MOST_ROWS, Figure
from calibreport.parallel.workers import MOST_WORKERS, Workers, usable_cores
from calibreport.render.site import svg
from calibreport.render.site.runtime import bundle_runtime, cached_runtime

# Times, in units of drawing one run: a benchmark's empty figures, and starting a process.
_RUNS_IN_A_FRAME = 20
_RUNS_FOR_A_PROCESS = 200


class Renderer(ExitStack):
    def __enter__(self) -> Self:
        self._drawers: list[Workers] = []
        self._turns = count()
        self._add_drawer()
        self._runtime = cached_runtime() or self.enter_context(Workers(1)).submit(bundle_runtime)
        return self

    def expect(self, benchmarks: int, runs: int) -> None:
        """Start more processes, if there is enough to draw."""
        work = min(runs, MOST_ROWS * benchmarks) + _RUNS_IN_A_FRAME * benchmarks
        worthwhile = work // _RUNS_FOR_A_PROCESS + 1
        while len(self._drawers) < min(worthwhile, usable_cores(), MOST_WORKERS):
            self._add_drawer()

    def draw(self, figure: Figure) -> Future[str]:
        drawer = self._drawers[next(self._turns) % len(self._drawers)]
        return drawer.submit(svg.draw, figure.spec())

    def runtime(self) -> str:
        return self._runtime if isinstance(self._runtime, str) else self._runtime.result()

    def _add_drawer(self) -> None:
        self._drawers.append(self.enter_context(Workers(1)))
        self._drawers[-1].submit(svg.start)
