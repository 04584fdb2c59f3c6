"""The one table of verdicts from which ranks, findings and bold type all follow."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from calibreport.stats.ranks import Contest, Entry


class Named(Protocol):
    @property
    def name(self) -> Hashable: ...


Entrant = TypeVar("Entrant", bound=Named)


class Place(NamedTuple):
    position: int | None = None
    """1 + the entrants with a better estimate."""
    rank: int | None = None
    """1 + those that clearly beat it."""
    worst_rank: int | None = None
    """The number of entrants, less those that it clearly beats."""


class Standings:
    """Who clearly beats whom on one metric: a benchmark's runs, or the overview's series."""

    def __init__(self, entries: Mapping[Hashable, Sequence[Entry]]) -> None:
        self.entries = entries
        self.names = list(entries)
        self._index = {name: index for index, name in enumerate(entries)}

    def ranks(self, one: Named) -> bool:
        """Whether it had enough answers to be in the table."""
        return one.name in self._index

    def row(self, one: Named) -> NDArray[np.int8]:
        """Along `names`: 1 where it clearly beats that one, −1 where it is beaten, else 0."""
        index = self._index[one.name]
        return self._verdicts[index]

    def beats(self, one: Named, other: Named) -> bool:
        return (
            self.ranks(one)
            and self.ranks(other)
            and bool(self.row(one)[self._index[other.name]] > 0)
        )

    def tied_with(self, one: Named, among: Iterable[Entrant]) -> list[Entrant]:
        """Those of `among` that are ranked and cannot be told from it."""
        if not self.ranks(one):
            return []
        tied = {self.names[index] for index in np.flatnonzero(self.row(one) == 0).tolist()}
        tied.remove(one.name)
        return [other for other in among if other.name in tied]

    def place(self, one: Named) -> Place:
        if not self.ranks(one):
            return Place()
        row = self.row(one)
        beaten_by, beats = int(np.count_nonzero(row < 0)), int(np.count_nonzero(row > 0))
        better = bisect_left(self._losses, _loss(self.entries[one.name]))
        return Place(1 + better, 1 + beaten_by, len(row) - beats)

    @cached_property
    def _verdicts(self) -> Contest:
        return Contest(list(self.entries.values()), rivals=len(self.entries) - 1)

    @cached_property
    def _losses(self) -> list[float]:
        return sorted(map(_loss, self.entries.values()))


def _loss(entries: Sequence[Entry]) -> float:
    return round(sum(entry.loss for entry in entries), 9)
