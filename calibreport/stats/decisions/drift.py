"""Evidence that a threshold or a map does not hold on other answers.

Evidence is in standard deviations, and arrays hold many tests at once.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from calibreport.stats.decisions.tally import Tally
from calibreport.stats.sample import Floats, Integers

FALSE_ALARMS = 0.05
MAP_TOLERANCE = 0.03
"""A map is a smooth guess, and is not blamed for a gap as small as this."""
BANDS = 4
"""A map is tried on all the answers, and on the least, middle and most confident thirds."""


def evidence_above(events: Floats | Integers, trials: Floats | Integers, rate: Floats) -> Floats:
    """How surely the events' chance is above `rate`; 0 where it does not look so.

    This is the root of the likelihood ratio statistic, with one event fewer. Its normal tail is
    never less than the exact binomial tail (Zubkov and Serov, 2013).
    """
    tiny = 1e-12
    rate = np.clip(rate, tiny, 1 - tiny)
    seen = np.clip((events - 1) / np.maximum(trials, tiny), rate, 1 - tiny)
    divergence = seen * np.log(seen / rate) + (1 - seen) * np.log((1 - seen) / (1 - rate))
    evidence: Floats = np.sqrt(2 * trials * np.maximum(divergence, 0))
    return np.round(evidence, 6)


class Bands(NamedTuple):
    """Several runs' independent answers, side by side so that a map is tried on all at once."""

    confidence: Floats
    weight: Integers
    third: Integers
    """For each group of answers: its mean confidence, its size, and 3 · its run + its third."""
    rows: Floats
    right: Floats
    """[run, band]"""

    @classmethod
    def of(cls, tallies: Sequence[Tally]) -> Self:
        third = np.concatenate([3 * run + _thirds(tally) for run, tally in enumerate(tallies)])
        _, confidence, count, right = map(np.concatenate, zip(*tallies, strict=True))
        totals = (_by_band(third, values, len(tallies)) for values in (count, right))
        return cls(confidence, count, third, *totals)

    def expected(self, stated: Sequence[float], corrected: Sequence[float]) -> Floats:
        """[run, band]: the accuracy that a map expects."""
        chances = self.weight * np.interp(self.confidence, stated, corrected)
        return _by_band(self.third, chances, len(self.rows)) / np.maximum(self.rows, 1)

    @property
    def accuracy(self) -> Floats:
        return self.right / np.maximum(self.rows, 1)

    def evidence(self, expected: Floats, fitted_on: Floats | float) -> Floats:
        """How surely each band's accuracy is not the `expected` one of a map.

        A map that was fitted on few questions is itself unsure, so the answers count for less.
        """
        worth = 1 / (1 + self.rows[:, :1] / fitted_on)
        count, right = worth * self.rows, worth * self.right
        return np.maximum(
            evidence_above(right, count, expected + MAP_TOLERANCE),
            evidence_above(count - right, count, 1 - expected + MAP_TOLERANCE),
        )

    def stated(self, run: int, band: int) -> float | None:
        """The mean confidence in a band; None if it has all the answers."""
        if self.rows[run, band] == self.rows[run, 0]:
            return None
        inside = self.third == 3 * run + band - 1
        return float(np.average(self.confidence[inside], weights=self.weight[inside]))


def _thirds(tally: Tally) -> Integers:
    twice_the_rank = 2 * np.cumsum(tally.rows) - tally.rows
    return 3 * twice_the_rank // max(2 * int(tally.rows.sum()), 1)


def _by_band(third: Integers, values: Floats | Integers, runs: int) -> Floats:
    thirds = np.bincount(third, values, 3 * runs).reshape(runs, 3)
    return np.concatenate([thirds.sum(axis=1, keepdims=True), thirds], axis=1, dtype=float)


def band_to_blame(evidence: Floats, cut: float) -> Integers:
    """For each run, the band that fails most surely; 0, which is the whole, if that fails too."""
    return np.where(evidence[..., 0] > cut, 0, evidence.argmax(axis=-1))
