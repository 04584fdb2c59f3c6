"""The processes that draw figures, started early so that they are ready when the figures are."""

import json
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cached_property
from itertools import count
from typing import Self

from calibreport.charts.figure import Figure, Spec
from calibreport.parallel.workers import MOST_WORKERS, Workers, usable_cores
from calibreport.render.site import assets, drawing

# An engine is slow on its first figures, so with fewer a further one would only take memory.
_FIGURES_FOR_A_PROCESS = 100
# A site's figures are small, and with a limit the engine collects its garbage sooner.
_HEAP_MEGABYTES = 256


class Renderer(ExitStack):
    def __init__(self, *, for_page: bool = True) -> None:
        super().__init__()
        self._for_page = for_page

    def __enter__(self) -> Self:
        self._drawers: list[Workers] = []
        self._turns: defaultdict[str, Iterator[int]] = defaultdict(count)
        self._add_drawer()
        self._definitions = self._fetch(assets.definitions())
        if self._for_page:
            self._runtime = self._fetch(assets.runtime())
        return self

    @cached_property
    def definitions(self) -> dict[str, Spec]:
        specs: dict[str, Spec] = json.loads(self._definitions.result())
        return specs

    @property
    def runtime(self) -> str:
        return self._runtime.result()

    def expect(self, figures: int) -> None:
        """Start more processes, if there is enough to draw."""
        worthwhile = figures // _FIGURES_FOR_A_PROCESS + 1
        while len(self._drawers) < min(worthwhile, usable_cores(), MOST_WORKERS):
            self._add_drawer()

    def svg(self, figure: Figure, width: int) -> Future[str]:
        spec = figure.fitted(self.definitions[figure.kind], width)
        return self._drawer(figure).submit(drawing.svg, json.dumps(spec), figure.rows())

    def image(self, figure: Figure, spec: Spec, form: str, scale: int = 1) -> Future[bytes]:
        """`form` is "png" or "pdf", and `spec` is the figure's definition, made to measure."""
        whole = spec | {"datasets": {"rows": figure.rows()}}
        return self._drawer(figure).submit(drawing.image, whole, form, scale)

    def _drawer(self, figure: Figure) -> Workers:
        """Each kind is dealt in turn, since some take much longer than others."""
        return self._drawers[next(self._turns[figure.kind]) % len(self._drawers)]

    def _add_drawer(self) -> None:
        self._drawers.append(self.enter_context(Workers(1)))
        self._drawers[-1].submit(drawing.start, _HEAP_MEGABYTES if self._for_page else None)

    def _fetch(self, asset: assets.Asset) -> Future[str]:
        if (text := asset.kept()) is None:
            return self.enter_context(Workers(1)).submit(asset.make_and_keep)
        ready: Future[str] = Future()
        ready.set_result(text)
        return ready
