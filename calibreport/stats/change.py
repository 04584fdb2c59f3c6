"""The change in each figure between two runs, and whether it is more than noise."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from calibreport.stats.bins import Bins, equal_count_edges
from calibreport.stats.calibration import bins_of, calibration_error, independent_rows
from calibreport.stats.proportions import Z95
from calibreport.stats.resample import SEED, Draws, deal, draw_at_size, resample
from calibreport.stats.sample import Flags, Floats, Interval, Sample, distinct, positions
from calibreport.stats.scores import auroc, brier

_SAME_SIZE = 0.9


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


def differences(before: Rows, after: Rows, *, paired: bool) -> dict[str, Difference]:
    """The change in each figure of `Draws` that both sides have.

    The questions that paired sides share are resampled together.
    """
    samples = Sample.of(*before), Sample.of(*after)
    if paired:
        every = distinct(np.concatenate([before.keys, after.keys]))
        groups = deal(samples, [positions(side.keys, every) for side in (before, after)])
    else:
        groups = [deal([sample], [sample.question])[0] for sample in samples]
    bins = [bins_of(sample) for sample in samples]
    first, second = map(resample, samples, bins, groups)
    old, new = map(_estimates, samples, bins)
    sizes = sorted(sample.rows for sample in samples)
    alike = paired and sizes[0] >= _SAME_SIZE * sizes[1]
    null = None if alike else _changes_from_size_alone(before, after, samples)
    questions = min(sample.questions for sample in samples)

    found = {}
    for index, (figure, start, end) in enumerate(zip(Draws._fields, old, new, strict=True)):
        if start is None or end is None:
            continue
        one, other = first[index], second[index]
        variance = float((other - one).var() if paired else one.var() + other.var())
        if null and not paired:
            variance = max(variance, float(null[index].var()))
        # As in a score test: a few questions that all moved alike have no spread, yet prove little.
        deviation = math.sqrt(variance + (end - start) ** 2 / questions)
        expected = float(null[index].mean()) if null and figure == "calibration_error" else 0.0
        found[figure] = Difference(start, end, deviation, expected)
    return found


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


def _estimates(sample: Sample, bins: Bins) -> list[float | None]:
    """In the order of `Draws`."""
    error = calibration_error(sample, bins)
    return [error, sample.accuracy, sample.mean_confidence, brier(sample), auroc(sample)]


def _changes_from_size_alone(before: Rows, after: Rows, samples: Sequence[Sample]) -> Draws:
    """Draw both sides from the pooled rows, each at its own size and with its own bins."""
    pooled = Sample.of(
        np.concatenate([before.confidence, after.confidence]),
        np.concatenate([before.correct, after.correct]),
    )
    rng = np.random.default_rng(SEED)
    sides = []
    for sample in samples:
        edges = equal_count_edges(sample.rows, sample.questions) * pooled.rows // sample.rows
        size = max(round(independent_rows(sample)), 1)
        sides.append(draw_at_size(pooled, Bins.of(pooled.count, edges), size, rng))
    return Draws(*(second - first for first, second in zip(*sides, strict=True)))
