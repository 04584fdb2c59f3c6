"""How large a change a comparison could have caught, and what a smaller one would need."""

import math
from typing import NamedTuple

from calibreport.stats.bins import equal_count_edges
from calibreport.stats.change import Difference
from calibreport.stats.proportions import normal_cut

POWER = 0.8
_ROUNDS = 8


class Sensitivity(NamedTuple):
    """Of the two-sided test of one difference, at the level that the report would use."""

    found: Difference
    level: float
    questions: int
    floor: float = 0
    """The part of the figure that is noise, which hides small changes in the true one."""
    confidences: int = 1
    """How many distinct ones were stated. No more bins than this can add to the noise."""

    def detectable(self) -> float | None:
        """The change that is caught four times in five; None if none of them would be."""
        seen = self._reach * self.found.deviation
        for _ in range(_ROUNDS):
            noise = math.sqrt(self._variance(seen) / self.questions)
            seen = self._reach * noise + abs(self.found.expected)
        change = math.sqrt((math.hypot(self._true, self.floor) + seen) ** 2 - self.floor**2)
        return change - self._true if self._reach**2 < self.questions / 2 else None

    def questions_needed(self, change: float) -> int:
        """On each side, to catch this change four times in five. To two figures."""
        needed = float(self.questions)
        for _ in range(3 * _ROUNDS if self.floor else 1):
            bins = self._bins(needed) / self._bins(self.questions)
            floor = self.floor * math.sqrt(bins * self.questions / needed)
            seen = math.hypot(self._true + change, floor) - math.hypot(self._true, floor)
            enough = self._reach**2 * self._variance(seen) / seen**2
            needed = math.sqrt(needed * enough) if self.floor else enough
        return int(float(f"{max(needed, 10):.2g}"))

    @property
    def _reach(self) -> float:
        return normal_cut(self.level / 2) + normal_cut(1 - POWER)

    @property
    def _true(self) -> float:
        return math.sqrt(max(self.found.before**2 - self.floor**2, 0))

    def _variance(self, change: float) -> float:
        """For one question. The answers that make a change add noise, even if no others differ.

        The two factors were set by simulation: see `python -m benchmarks.comparisons`.
        """
        # An error that is all noise varies less than one that has risen clear of it.
        noise = self.floor / max(self.found.before, self.floor, 1e-9)
        seen = self.found.deviation**2 * self.questions * (1 + 0.6 * noise**2)
        return seen + 1.25 * change + change**2

    def _bins(self, questions: float) -> int:
        rows = max(round(questions), 1)
        return min(len(equal_count_edges(rows, rows)) - 1, self.confidences)
