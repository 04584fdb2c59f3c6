"""Bins of confidence, and how confidence levels are shared out among them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from calibreport.stats.sample import Floats, Integers, Sample, distinct


def cut(rows: int, size: int) -> Integers:
    """Edges of bins of `size` sorted rows, with the remainder in the last."""
    edges = np.arange(rows // size + 1) * size
    edges[-1] = rows
    return edges


def equal_count_edges(rows: int, questions: int) -> Integers:
    """Five bins under 500 questions; then 100 questions a bin, up to 100 bins.

    >>> equal_count_edges(12, 12).tolist()
    [0, 2, 4, 6, 8, 10, 12]
    """
    if questions < 500:
        return cut(rows, max(1, rows // 5))
    return cut(rows, max(100 * rows // questions, rows // 100))


def lower_edges(bins: int) -> Floats:
    # Dividing gives the very floats that "0.3" and "0.7" are read as; multiplying by 0.1 does not.
    return np.arange(bins) / bins


@dataclass(frozen=True)
class Bins:
    """Levels gathered into segments, each inside one bin or else one level across several.

    A level that a bin edge cuts through is shared in proportion, so no tie order exists.
    There are at most two segments a bin, however many levels there are.
    """

    starts: Integers
    """The first level of each segment."""
    share: Floats
    """[segment, bin]: the part of the segment's rows that lies in the bin."""

    @classmethod
    def of(cls, count: Integers, edges: Integers) -> Self:
        bounds = np.zeros(len(count) + 1, dtype=edges.dtype)
        count.cumsum(out=bounds[1:])
        below = bounds.searchsorted(edges, side="right") - 1
        above = bounds.searchsorted(edges, side="left")
        cuts = distinct(np.concatenate([below, above]))
        # Neighbouring bins within one level have the same gap, so one bin can stand for them.
        needed = np.ones(len(edges), dtype=bool)
        needed[1:-1] = above[2:] - below[:-2] > 1
        edges = edges[needed]
        start, end = bounds[cuts[:-1], None], bounds[cuts[1:], None]
        overlap = np.minimum(end, edges[1:]) - np.maximum(start, edges[:-1])
        return cls(cuts[:-1], np.maximum(overlap, 0) / (end - start))

    @classmethod
    def of_equal_count(cls, sample: Sample, bins: int) -> Self:
        return cls.of(sample.count, distinct(np.arange(bins + 1) * sample.rows // bins))

    @classmethod
    def of_equal_width(cls, sample: Sample, bins: int) -> Self:
        """Closed on the left, with 1.0 in the last. Empty ones are left out."""
        starts = distinct(sample.levels.searchsorted(lower_edges(bins)))
        starts = starts[starts < len(sample.levels)]
        return cls(starts, np.eye(len(starts)))

    def by_segment(self, per_level: Floats | Integers) -> Floats:
        return np.add.reduceat(per_level, self.starts).astype(float)

    def totals(self, per_level: Floats | Integers) -> Floats:
        return self.by_segment(per_level) @ self.share
