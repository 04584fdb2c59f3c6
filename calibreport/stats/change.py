"""The change in a figure between two runs, and whether it is more than noise."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from calibreport.stats.proportions import Z95
from calibreport.stats.sample import Flags, Floats, Interval


class Rows(NamedTuple):
    confidence: Floats
    correct: Flags
    keys: NDArray[Any]
    """Equal for rows that answer one question."""


class Difference(NamedTuple):
    before: float
    after: float
    deviation: float
    expected: float
    """The part of the change that unequal sizes would give even if nothing else differed."""

    @property
    def interval(self) -> Interval:
        change, half = self.after - self.before, Z95 * self.deviation
        return change - max(self.expected, 0) - half, change - min(self.expected, 0) + half

    def p_value(self, direction: int, tolerance: float = 0) -> float:
        """One-sided, for a change in `direction` (1 or −1) that is beyond `tolerance`."""
        expected = max(direction * self.expected, 0)
        excess = direction * (self.after - self.before) - expected - tolerance
        return 1.0 if excess <= 1e-9 else math.erfc(excess / self.deviation / math.sqrt(2)) / 2

    @property
    def two_sided_p_value(self) -> float:
        return min(2 * self.p_value(1 if self.after > self.before else -1), 1.0)


def mean_of(parts: Sequence[Difference], weights: Sequence[float]) -> Difference:
    """The weighted mean of independent differences.

    >>> mean_of([Difference(1, 0, 0.6, 0), Difference(0, 0, 0.8, 0)], [5, 5])
    Difference(before=0.5, after=0.0, deviation=0.5, expected=0.0)
    """
    before, after, deviation, expected = (
        [value * weight / sum(weights) for value, weight in zip(column, weights, strict=True)]
        for column in zip(*parts, strict=True)
    )
    return Difference(sum(before), sum(after), math.hypot(*deviation), sum(expected))


def holm(p_values: Sequence[float], level: float) -> list[bool]:
    """Which tests reject, with at most `level` chance of any false alarm (Holm, 1979).

    >>> holm([0.001, 0.04, 0.03], 0.05)
    [True, False, False]
    """
    rejected = [False] * len(p_values)
    for done, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > level / (len(p_values) - done):
            break
        rejected[index] = True
    return rejected
