"""Answers counted by confidence, in few enough groups that their number no longer matters."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from calibreport.stats.sample import Flags, Floats, Integers, Sample, chunks, distinct, take

FINE_GROUPS = 125

_ODD = np.uint64(0x9E3779B97F4A7C15)


class Tally(NamedTuple):
    """Groups of answers, by ascending confidence. No tie is split."""

    lowest: Floats
    mean: Floats
    """Each group's lowest and mean confidence."""
    rows: Integers
    right: Integers

    @classmethod
    def of(cls, confidence: Floats, correct: Flags) -> Self:
        """A group for each distinct confidence. Answers that have none (NaN) are left out."""
        stated = ~np.isnan(confidence)
        ordered = np.sort(take(confidence, stated))
        levels = distinct(ordered)

        def at_each_level(values: Floats) -> Integers:
            reached = np.searchsorted(values, levels, side="right")
            reached[1:] -= reached[:-1].copy()
            return reached

        right = at_each_level(np.sort(confidence[correct & stated]))
        return cls(levels, levels, at_each_level(ordered), right)

    @classmethod
    def of_sample(cls, sample: Sample) -> Self:
        return cls(sample.levels, sample.levels, sample.count, sample.right)

    def starts(self, most: int) -> Integers:
        """The first group of each of about `most` larger ones. Most of these hold equal shares
        of the answers. The rest part the scale evenly, so that a thin tail is not lost."""
        if len(self.rows) <= most:
            return np.arange(len(self.rows))
        by_value = most // 5
        by_share = most - by_value
        below = np.cumsum(self.rows, dtype=self.rows.dtype)
        rows = int(below[-1])
        marks = (np.arange(by_share) * rows // by_share).astype(below.dtype)
        at_marks = np.searchsorted(below, marks, side="right")
        after_ties = at_marks[self.rows[at_marks] > rows / by_share] + 1
        at_values = np.searchsorted(self.lowest, np.arange(by_value) / by_value)
        starts = distinct(np.concatenate([at_marks, after_ties, at_values]))
        return starts[starts < len(below)]

    def merged(self, starts: Integers) -> "Tally":
        if len(starts) == len(self.rows):
            return self
        count = np.add.reduceat(self.rows, starts)
        mean = np.round(np.add.reduceat(self.mean * self.rows, starts) / count, 9)
        return Tally(self.lowest[starts], mean, count, np.add.reduceat(self.right, starts))

    def coarsened(self) -> "Tally":
        return self.merged(self.starts(FINE_GROUPS))

    def reaching(self, thresholds: Floats) -> tuple[Integers, Integers]:
        """The answers, and the wrong answers, in the groups that reach each threshold."""
        below = np.zeros((2, len(self.rows) + 1), dtype=np.int64)
        np.cumsum([self.rows, self.rows - self.right], axis=1, out=below[:, 1:])
        answers, wrong = (below[:, -1:] - below)[:, np.searchsorted(self.lowest, thresholds)]
        return answers, wrong


def one_attempt_each(
    confidence: Floats, correct: Flags, question: Integers, keys: NDArray[np.uint64]
) -> tuple[Floats, Flags]:
    """One attempt at each question, picked by a hash of its key. `keys` has one a question.

    An attempt with no confidence (NaN) may be picked, as it may turn up in use. Attempts are
    sorted first, so the order of the rows changes nothing.
    """
    # One number holds the question, the confidence to nine places and the outcome, to sort once.
    ordered = np.empty(len(question), dtype=np.int64)
    for part in chunks(len(question)):
        steps = np.rint(np.nan_to_num(confidence[part], nan=2) * 1e9).astype(np.int64)
        ordered[part] = (question[part].astype(np.int64) << 32) + 2 * steps + correct[part]
    ordered.sort()
    ends = np.searchsorted(ordered, np.arange(1, len(keys) + 1, dtype=np.int64) << 32)
    draw = (keys * _ODD >> np.uint64(32)).astype(np.int64) % np.diff(ends, prepend=0)
    picked = ordered[ends - 1 - draw] & 0xFFFFFFFF
    stated = (picked >> 1) / 1e9
    return np.where(stated <= 1, stated, np.nan), picked % 2 == 1
