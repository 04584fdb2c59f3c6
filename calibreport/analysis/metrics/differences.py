"""The change in each metric from one run to another."""

import math
from collections.abc import Sequence

import numpy as np

from calibreport.analysis.metrics import TESTED
from calibreport.analysis.metrics.definition import Measurement, Metric
from calibreport.stats.bins import Bins, equal_count_edges
from calibreport.stats.calibration import independent_rows
from calibreport.stats.change import Difference, Rows
from calibreport.stats.resample import SEED, Resampled, deal, draw_at_size
from calibreport.stats.sample import Sample, distinct, positions

_SAME_SIZE = 0.9


def differences(
    before: Rows, after: Rows, *, paired: bool, metrics: Sequence[Metric] = TESTED
) -> dict[str, Difference]:
    """The change from `before` to `after` in each of `metrics` that both have, by key.

    If `paired`, the questions that the sides share are resampled together.
    """
    samples = Sample.of(*before), Sample.of(*after)
    if paired:
        every = distinct(np.concatenate([before.keys, after.keys]))
        groups = deal(samples, [positions(side.keys, every) for side in (before, after)])
    else:
        groups = [deal([sample], [sample.question])[0] for sample in samples]
    old, new = (Measurement(each.sample, dealt=each) for each in map(Resampled, samples, groups))
    sizes = sorted(sample.rows for sample in samples)
    alike = paired and sizes[0] >= _SAME_SIZE * sizes[1]
    pooled = [] if alike else _pooled_at_each_size(samples)
    questions = min(sample.questions for sample in samples)

    found = {}
    for metric in metrics:
        start, end = old.value(metric), new.value(metric)
        if start is None or end is None:
            continue
        one, other = old.draws(metric), new.draws(metric)
        variance, expected = (other - one).var() if paired else one.var() + other.var(), 0.0
        if pooled:
            from_size_alone = pooled[1].draws(metric) - pooled[0].draws(metric)
            variance = variance if paired else max(variance, from_size_alone.var())
            expected = float(from_size_alone.mean()) * metric.inflated
        # As in a score test: a few questions that all moved alike have no spread, yet prove little.
        deviation = math.sqrt(variance + (end - start) ** 2 / questions)
        found[metric.key] = Difference(start, end, deviation, expected)
    return found


def _pooled_at_each_size(samples: Sequence[Sample]) -> list[Measurement]:
    """Draw both sides from the pooled rows, each at its own size and with its own bins."""
    pooled = Sample.of(
        np.concatenate([sample.confidence for sample in samples]),
        np.concatenate([sample.correct for sample in samples]),
    )
    rng = np.random.default_rng(SEED)
    sides = []
    for sample in samples:
        edges = equal_count_edges(sample.rows, sample.questions) * pooled.rows // sample.rows
        bins, size = Bins.of(pooled.count, edges), max(round(independent_rows(sample)), 1)
        dealt = draw_at_size(pooled, bins.starts, size, rng)
        sides.append(Measurement(pooled, dealt=dealt, binned=bins))
    return sides
