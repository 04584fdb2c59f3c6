"""The change in each metric from one run to another."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibreport.analysis.metrics import TESTED
from calibreport.analysis.metrics.definition import Measurement, Metric
from calibreport.stats.bins import Bins, equal_count_edges
from calibreport.stats.change import Difference, Rows
from calibreport.stats.resample import SEED, Resampled, deal, draw_at_size
from calibreport.stats.sample import Sample, distinct, positions

_SAME_SIZE = 0.9


def differences(
    before: Rows, after: Rows, *, paired: bool, metrics: Sequence[Metric] = TESTED, bins: int = 10
) -> dict[str, Difference]:
    """The change from `before` to `after` in each of `metrics` that both have, by key.

    If `paired`, the questions that the sides share are resampled together. `bins` is the
    number for the ECEs.
    """
    samples = Sample.of(*before), Sample.of(*after)
    if paired:
        every = distinct(np.concatenate([before.keys, after.keys]))
        groups = deal(samples, [positions(side.keys, every) for side in (before, after)])
    else:
        groups = [deal([sample], [sample.question])[0] for sample in samples]
    old, new = (Measurement(r.sample, bins=bins, dealt=r) for r in map(Resampled, samples, groups))
    sizes = sorted(sample.rows for sample in samples)
    alike = paired and sizes[0] >= _SAME_SIZE * sizes[1]
    pooled = [] if alike else _pooled_at_each_size([old, new])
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
            expected = float(from_size_alone.mean()) if metric.inflated else 0.0
        # As in a score test: a few questions that all moved alike have no spread, yet prove little.
        deviation = math.sqrt(variance + (end - start) ** 2 / questions)
        found[metric.key] = Difference(start, end, deviation, expected)
    return found


def _pooled_at_each_size(sides: Sequence[Measurement]) -> list[Measurement]:
    """Draw both sides from the pooled rows, each at its own size and with its own bins."""
    pooled = Sample.of(
        np.concatenate([side.sample.confidence for side in sides]),
        np.concatenate([side.sample.correct for side in sides]),
    )
    whole, rng = Measurement(pooled, bins=sides[0].bins), np.random.default_rng(SEED)

    def at_size_of(side: Measurement) -> Measurement:
        rows, questions = side.sample.rows, side.sample.questions
        own = Bins.of(pooled.count, equal_count_edges(rows, questions) * pooled.rows // rows)
        starts = np.concatenate([own.starts, whole.equal_width.starts, whole.equal_count.starts])
        dealt = draw_at_size(pooled, distinct(starts), max(round(side.independent_rows), 1), rng)
        return replace(whole, dealt=dealt, binned=own)

    return list(map(at_size_of, sides))
