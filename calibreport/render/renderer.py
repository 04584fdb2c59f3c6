"""The processes that draw figures, started early so that they are ready when the figures are."""

from concurrent.futures import Future
from contextlib import ExitStack
from typing import Self

from calibreport.charts.figure import Figure
from calibreport.render import svg
from calibreport.render.runtime import bundle_runtime, cached_runtime
from calibreport.workers import Workers


class Renderer(ExitStack):
    def __enter__(self) -> Self:
        self._drawer = self.enter_context(Workers(1))
        self._drawer.submit(svg.start)
        self._runtime = cached_runtime() or self.enter_context(Workers(1)).submit(bundle_runtime)
        return self

    def draw(self, figure: Figure) -> Future[str]:
        return self._drawer.submit(svg.draw, figure.spec())

    def runtime(self) -> str:
        return self._runtime if isinstance(self._runtime, str) else self._runtime.result()
