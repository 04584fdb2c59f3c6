"""The rows that figures show of a run. Errors are in points, and shares are fractions."""

from collections.abc import Iterable, Sequence
from typing import Literal

from calibreport.analysis.metrics import AUROC, CALIBRATION_ERROR, RANDOM_BASELINE
from calibreport.analysis.results import Bin, Comparison, Figures, Run
from calibreport.analysis.wording import whole
from calibreport.charts.figure import Row
from calibreport.text import counted

Binning = Literal["width", "count"]


def error(figures: Figures) -> Row:
    value, (low, high) = figures.known(CALIBRATION_ERROR)
    random, (random_low, random_high) = figures.known(RANDOM_BASELINE)
    return in_points(
        error=value,
        low=low,
        high=high,
        random=random,
        random_low=random_low,
        random_high=random_high,
    ) | {
        "accuracy": round(figures.accuracy or 0, 3),
        "confidence": round(figures.mean_confidence or 0, 3),
        "answers": figures.scored,
        "solid": figures.has_enough_scored,
    }


def change(pair: Comparison) -> Row:
    found = {**pair.changes, **pair.whole}[CALIBRATION_ERROR.key]
    low, high = found.interval
    sizes = in_points(before=found.before, after=found.after, change=found.change)
    return sizes | in_points(low=low, high=high) | {"solid": found.significant}


def summary(note: str, **values: float) -> Row:
    """One row for a panel, which carries its note and its guide lines."""
    return {"part": "summary", "note": note, **values}


def curve_summary(run: Run) -> Row:
    error = CALIBRATION_ERROR.format(run.calibration_error)
    return summary(f"error {error}, {counted(run.scored, 'answer')}")


def histogram(run: Run) -> Row:
    return {
        "part": "histogram",
        "lower": shares(part.lower for part in run.curve),
        "upper": shares(part.upper for part in run.curve),
        "answers": [part.rows for part in run.curve],
        "share": shares(part.rows / run.scored for part in run.curve),
        "accuracy": shares(part.accuracy for part in run.curve),
    }


def curve(run: Run, binning: Binning, least_rows: int) -> Row:
    bins: Sequence[Bin] = run.curve if binning == "width" else run.adaptive_curve
    return {
        "part": "curve",
        "bins": binning,
        "confidence": shares(part.mean_confidence for part in bins),
        "accuracy": shares(part.accuracy for part in bins),
        "low": shares(part.accuracy_interval[0] for part in bins),
        "high": shares(part.accuracy_interval[1] for part in bins),
        "answers": [part.rows for part in bins],
        "solid": [part.rows >= least_rows for part in bins],
    }


def selective(run: Run, least_rows: int) -> list[Row]:
    # The most confident few answers alone would only show noise.
    least = min(least_rows, run.scored // 5)
    steps = [step for step in run.selective_curve if step.rows >= least]
    overall = round(run.scored_accuracy or 0, 3)
    return [
        summary(f"AUROC {AUROC.format(run.auroc)}", accuracy=overall),
        {
            "part": "steps",
            "threshold": [step.threshold for step in steps],
            "share": shares(step.share for step in steps),
            "accuracy": shares(step.accuracy or 0 for step in steps),
        },
    ]


def shift(pair: Comparison) -> list[Row]:
    before, after = pair.before, pair.after
    note = f"says {whole(after.mean_confidence or 0)}%, was {whole(before.mean_confidence or 0)}%"
    return [
        summary(note),
        {
            "part": "histogram",
            "lower": [tenth / 10 for tenth in range(10)],
            "upper": [tenth / 10 for tenth in range(1, 11)],
            "before": shares(before.histogram),
            "after": shares(after.histogram),
        },
    ]


def shares(values: Iterable[float]) -> list[float]:
    """To the tenth of a point that a tooltip shows, so that nothing is rounded twice."""
    return [round(value, 3) for value in values]


def in_points(**values: float) -> Row:
    return {name: round(100 * value, 1) + 0.0 for name, value in values.items()}
