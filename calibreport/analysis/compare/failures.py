"""Apply the gates to results."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from calibreport.analysis.compare.gates import Gates
from calibreport.analysis.compare.pairs import FALSE_ALARMS, Contrast
from calibreport.analysis.metrics import ACCURACY, CALIBRATION_ERROR, Metric
from calibreport.analysis.results import Names, Report, Run
from calibreport.stats.change import holm

LARGE_LOSS = 0.2

Gate = Literal["max_calibration_error", "min_accuracy", "regression", "lost_run", "lost_rows"]


class Failure(Struct, frozen=True):
    gate: Gate
    model: str
    benchmark: str
    variant: str | None
    text: str


def limit_failures(report: Report, gates: Gates) -> Iterator[Failure]:
    """A run that lacks the figure for most of its rows fails too, being broken."""
    limits: tuple[tuple[Gate, Metric, float | None], ...] = (
        ("max_calibration_error", CALIBRATION_ERROR, gates.max_calibration_error),
        ("min_accuracy", ACCURACY, gates.min_accuracy),
    )
    for run in report.runs:
        for gate, metric, limit in limits:
            if limit is not None and (fault := _breach(run, metric, limit)):
                yield _failure(gate, run, report.names, fault)


def _breach(run: Run, metric: Metric, limit: float) -> str | None:
    value, rows = run.value(metric), run.graded if metric is ACCURACY else run.scored
    if value is None:
        return f"no {metric.noun} could be measured"
    if metric.direction * (value - limit) < -1e-9:
        side = "below" if metric.direction > 0 else "above"
        return (
            f"{metric.noun} is {metric.format(value)}, {side} the limit of {metric.format(limit)}"
        )
    if 2 * rows < run.rows:
        return f"{metric.noun} rests on only {rows:,} of {run.rows:,} rows"
    return None


def regressions(
    runs: Sequence[Run], contrasts: Sequence[Contrast], tolerance: float, names: Names
) -> Iterator[Failure]:
    """One-sided tests for a worse calibration error or accuracy, corrected for their number."""
    tests = [
        (run, metric, found[metric.key])
        for run, (_, found) in zip(runs, contrasts, strict=True)
        for metric in (CALIBRATION_ERROR, ACCURACY)
        if metric.key in found
    ]
    p_values = [found.p_value(-metric.direction, tolerance) for _, metric, found in tests]
    for (run, metric, found), worse in zip(tests, holm(p_values, FALSE_ALARMS), strict=True):
        if worse:
            verb = "rose" if found.after > found.before else "fell"
            figures = f"from {metric.format(found.before)} to {metric.format(found.after)}"
            yield _failure("regression", run, names, f"{metric.noun} {verb} {figures}")


def losses(
    pairs: Sequence[tuple[Run, Run]], lost: Sequence[Run], names: Names
) -> Iterator[Failure]:
    """Runs that have gone, or that have lost a large part of their rows."""
    for run in lost:
        yield _failure("lost_run", run, names, "the run has gone")
    for before, after in pairs:
        counts = (
            ("graded rows", before.graded, after.graded, before.rows),
            ("scored rows", before.scored, after.scored, before.rows),
            ("scored questions", before.scored_questions, after.scored_questions, before.questions),
        )
        for noun, old, new, possible in counts:
            # A model that sometimes gives no confidence does so a varying number of times.
            by_chance = 3 * math.sqrt(2 * old * (1 - old / max(possible, 1)))
            if old - new > max(LARGE_LOSS * old, min(by_chance, old / 2)):
                yield _failure("lost_rows", after, names, f"{noun} fell from {old:,} to {new:,}")
                break


def _failure(gate: Gate, run: Run, names: Names, fault: str) -> Failure:
    text = f"{names.run(run.model, run.variant)}{names.on(run.benchmark)}: {fault}."
    return Failure(gate, *run.name, text)
