"""Every figure of a report: which drawing it uses, and the rows that go into it."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from calibreport.analysis.metrics import (
    ACCURACY,
    AUROC,
    CALIBRATION_ERROR,
    MEAN_CONFIDENCE,
    RANDOM_BASELINE,
)
from calibreport.analysis.results import Benchmark, Comparison, Figures, Report, Run, Series
from calibreport.analysis.wording import count, from_to, whole
from calibreport.charts import intervals, panels
from calibreport.charts.figure import Drawing, Figure, Row
from calibreport.charts.theme import (
    BAND,
    GUIDE,
    INK,
    MUTED,
    PAPER,
    SHAPES,
    WIDTH,
    fit,
    model_colours,
    text_width,
    two_lines,
)

LABEL_WIDTH = 330
DASHES = "M-1.3,0h1M0.3,0h1"


class Catalogue:
    """Each method gives a figure, or None where there is nothing to draw."""

    def __init__(self, report: Report, other_models: Iterable[str] = ()) -> None:
        self._report = report
        self._colours = model_colours(sorted({*report.models, *other_models}))

    def errors(self, benchmark: Benchmark) -> Figure | None:
        rows = [
            self._line(run, run.label, [self._error_dot(run, run)])
            | {"band": _short(run.known(RANDOM_BASELINE)[1])}
            for run in _scored(benchmark)
        ]
        key = [_entry("Error, 95% interval"), _entry("Random confidence", BAND, "square", 150)]
        return _dot_figure(intervals.errors, rows, key)

    def histograms(self, benchmark: Benchmark) -> Figure | None:
        runs = _scored(benchmark)
        rows = [
            {
                "note": run.says_and_scores,
                "bin": [round(10 * part.lower) for part in run.curve],
                "share": _short((part.rows / run.scored for part in run.curve), places=5),
                "right": _short((part.rows * part.accuracy / run.scored for part in run.curve), 5),
            }
            for run in runs
        ]
        key = [
            _entry("Right", shape="square", size=150),
            _entry("Wrong", shape="square", size=150) | {"fillOpacity": 0.32, "stroke": None},
        ]
        top = _ceiling(share for run in runs for share in run.histogram)
        return self._panel_figure(panels.histograms, runs, rows, key, yMax=top)

    def curves(self, benchmark: Benchmark) -> Figure | None:
        runs, least = _scored(benchmark), self._report.options.min_bin
        key = [_entry("Perfect calibration", GUIDE, DASHES, 150)]
        if any(part.rows < least for run in runs for part in run.curve):
            key.append(_entry(f"Under {count(least, 'answer')}") | {"fill": PAPER})
        return self._panel_figure(panels.curves, runs, list(map(_curve, runs)), key, minBin=least)

    def overlay(self, runs: Sequence[Run]) -> Figure:
        """Runs of one model share a colour, so each also gets a shape."""
        names, several = self._report.names, len(self._report.benchmarks) > 1
        labels = [
            f"{run.label} on {names(run.benchmark)}" if several else run.label for run in runs
        ]
        rows = [
            _curve(run)
            | {"model": run.model, "label": label}
            | {"colour": self._colours[run.model], "shape": _shape(at)}
            for at, (run, label) in enumerate(zip(runs, labels, strict=True))
        ]
        key = [_entry(r["label"], r["colour"], r["shape"]) | {"model": r["model"]} for r in rows]
        settings = {"minBin": self._report.options.min_bin, "yMin": 0, "yMax": 1, "leastWidth": 1}
        return Figure(panels.overlay, rows, key, settings | _key_width(key), width=640)

    def selective(self, benchmark: Benchmark) -> Figure | None:
        runs, rows = _scored(benchmark), []
        for run in runs:
            # The most confident few answers alone would only show noise.
            least = min(self._report.options.min_bin, run.scored // 5)
            steps = [step for step in run.selective_curve if step.rows >= least]
            rows.append(
                {
                    "note": f"AUROC {AUROC.format(run.auroc)}",
                    "overall": round(run.scored_accuracy or 0, 4),
                    "threshold": _short(step.threshold for step in steps),
                    "share": _short(step.share for step in steps),
                    "accuracy": _short(step.accuracy or 0 for step in steps),
                }
            )
        accuracies = [accuracy for row in rows for accuracy in row["accuracy"]]
        top = _ceiling(accuracies)
        bottom = min(1 - _ceiling(1 - accuracy for accuracy in accuracies), top - 0.1)
        key = [_entry("Accuracy on all answers", GUIDE, DASHES, 150)]
        return self._panel_figure(
            panels.selective, runs, rows, key, yMin=round(bottom, 1), yMax=top
        )

    def changes(self, pairs: Sequence[Comparison]) -> Figure | None:
        rows = []
        for pair in pairs:
            if change := pair.changes.get(CALIBRATION_ERROR.key):
                label = self._pair_label(pair, pairs)
                hover = {
                    "title": label,
                    CALIBRATION_ERROR.label: from_to(change.before, change.after),
                    "Change": CALIBRATION_ERROR.number(change.change, signed=True),
                    "Interval": CALIBRATION_ERROR.span(change.interval, signed=True),
                }
                dot = self._dot(pair.after, change.change, change.interval, hover)
                rows.append(self._line(pair.after, label, [dot | {"solid": change.significant}]))
        key = [_entry("Clear change"), _entry("Within noise") | {"fill": PAPER}]
        return _dot_figure(intervals.changes, rows, key)

    def shifts(self, pairs: Sequence[Comparison]) -> Figure | None:
        pairs = [pair for pair in pairs if pair.before.scored and pair.after.scored]
        rows = [
            {
                "note": "says {}%, was {}%".format(
                    *(whole(run.known(MEAN_CONFIDENCE)[0]) for run in (pair.after, pair.before))
                ),
                "bin": list(range(10)),
                "before": _short(pair.before.histogram),
                "after": _short(pair.after.histogram),
            }
            for pair in pairs
        ]
        key = [
            _entry("Before", INK, "square", 130) | {"fill": PAPER},
            _entry("After", shape="square", size=130),
        ]
        top = _ceiling(share for row in rows for share in row["before"] + row["after"])
        return self._panel_figure(
            panels.shifts, [pair.after for pair in pairs], rows, key, yMax=top
        )

    def slices(self, benchmark: Benchmark, field: str) -> Figure | None:
        """None with more runs than there are shapes to tell them apart by."""
        runs = _scored(benchmark)
        if len(runs) > len(SHAPES):
            return None
        lines: dict[str, list[Row]] = {}
        for at, run in enumerate(runs):
            place = {"shape": _shape(at), "offset": 10 * (at - (len(runs) - 1) / 2)}
            for part in run.slices:
                if part.field == field and part.scored:
                    dot = self._error_dot(run, part) | place | {"model": run.model}
                    lines.setdefault(part.label, []).append(dot)
        rows = [{"title": fit(label, LABEL_WIDTH), "dots": lines[label]} for label in sorted(lines)]
        key = [
            _entry(run.label, self._colours[run.model], _shape(at)) | {"model": run.model}
            for at, run in enumerate(runs)
        ]
        return _dot_figure(intervals.errors, rows, key, line_height=10 * len(runs) + 14)

    def difficulty(self) -> Figure | None:
        numbers = {benchmark.name: at for at, benchmark in enumerate(self._report.benchmarks, 1)}
        shown = [series for series in self._report.overview if any(r.scored for r in series.runs)]
        rows = []
        for series in shown:
            runs = sorted((run for run in series.runs if run.scored), key=_position)
            places = [_position(run) for run in runs]
            move = series.difficulty
            rows.append(
                {
                    "note": f"says {-100 * move.confidence_drop:+z.0f}, scores "
                    f"{-100 * move.accuracy_drop:+.0f}".replace("-", "−")
                    if move
                    else "",
                    "number": [numbers[run.benchmark] for run in runs],
                    "benchmark": [self._report.names(run.benchmark) for run in runs],
                    "accuracy": _short(accuracy for accuracy, _ in places),
                    "confidence": _short(confidence for _, confidence in places),
                    # A number under a later dot would print over that dot's own.
                    "covered": [
                        numbers[run.benchmark]
                        for at, run in enumerate(runs)
                        if any(math.dist(places[at], later) < 0.055 for later in places[at + 1 :])
                    ],
                }
            )
        key = [
            _entry(benchmark.label, MUTED, size=190) | {"number": numbers[benchmark.name]}
            for benchmark in self._report.benchmarks
        ]
        return self._panel_figure(panels.difficulty, shown, rows, key)

    def _panel_figure(
        self,
        drawing: Drawing,
        owners: Sequence[Run] | Sequence[Series],
        rows: Sequence[Row],
        key: Sequence[Row],
        **settings: float,
    ) -> Figure | None:
        if not rows:
            return None
        least = 250 if len(rows) <= 4 else 165
        titled = [
            {
                "model": owner.model,
                "label": owner.label,
                "title": self._title(owner, least - 8),
                "colour": self._colours[owner.model],
                **row,
            }
            for owner, row in zip(owners, rows, strict=True)
        ]
        lines = max(len(row["title"]) for row in titled)
        layout = {"yMin": 0, "yMax": 1, "leastWidth": least, "titleLines": lines}
        width = min(WIDTH, 60 + 340 * len(rows))
        return Figure(drawing, titled, key, layout | _key_width(key) | settings, width)

    def _title(self, owner: Run | Series, width: int) -> list[str]:
        model = self._report.names(owner.model)
        if owner.label == model:
            return two_lines(model, width)
        return [fit(model, width), fit(self._report.names(owner.variant), width)]

    def _line(self, run: Run, label: str, dots: list[Row]) -> Row:
        return {"model": run.model, "title": fit(label, LABEL_WIDTH), "dots": dots}

    def _dot(self, run: Run, value: float, interval: Sequence[float], hover: Row) -> Row:
        value, low, high = _short([value, *interval])
        look = {"colour": self._colours[run.model], "shape": "circle", "solid": True, "offset": 0}
        return {"value": value, "low": low, "high": high, "tooltip": hover, **look}

    def _error_dot(self, run: Run, figures: Figures) -> Row:
        error, interval = figures.known(CALIBRATION_ERROR)
        hover = {
            "title": run.label,
            CALIBRATION_ERROR.label: CALIBRATION_ERROR.format(error),
            "Interval": CALIBRATION_ERROR.span(interval),
            **{m.label: m.format(figures.value(m)) for m in (RANDOM_BASELINE, ACCURACY)},
            "Answers": f"{figures.scored:,}",
        }
        return self._dot(run, error, interval, hover) | {"solid": bool(figures.versus_random)}

    def _pair_label(self, pair: Comparison, pairs: Sequence[Comparison]) -> str:
        if pair.after.benchmark == pairs[0].after.benchmark == pairs[-1].after.benchmark:
            return pair.after.label
        return f"{pair.after.label} on {self._report.names(pair.after.benchmark)}"


def _scored(benchmark: Benchmark) -> list[Run]:
    return [run for run in benchmark.runs if run.scored]


def _position(run: Run) -> tuple[float, float]:
    return run.scored_accuracy or 0, run.mean_confidence or 0


def _curve(run: Run) -> Row:
    return {
        "note": f"error {CALIBRATION_ERROR.format(run.calibration_error)}, n = {run.scored:,}",
        "bin": [round(10 * part.lower) for part in run.curve],
        "confidence": _short(part.mean_confidence for part in run.curve),
        "accuracy": _short(part.accuracy for part in run.curve),
        "low": _short(part.accuracy_interval[0] for part in run.curve),
        "high": _short(part.accuracy_interval[1] for part in run.curve),
        "count": [part.rows for part in run.curve],
    }


def _dot_figure(
    drawing: Drawing, rows: Sequence[Row], key: Sequence[Row], line_height: int = 26
) -> Figure | None:
    if not rows:
        return None
    ends = [dot[end] for row in rows for dot in row["dots"] for end in ("low", "high")]
    ends += [end for row in rows for end in row.get("band", ())]
    step = 0.1 if max(map(abs, ends)) > 0.2 else 0.02
    settings = {
        "xMin": -_ceiling((-end for end in ends), step) if min(ends) < 0 else 0,
        "xMax": _ceiling(ends, step),
        "labelWidth": round(max(text_width(row["title"]) for row in rows)),
        "lineHeight": line_height,
    }
    return Figure(drawing, rows, key, settings | _key_width(key))


def _entry(label: str, colour: str = MUTED, shape: str = "circle", size: int = 64) -> Row:
    symbol: dict[str, Any] = {"fill": colour, "stroke": colour, "shape": shape, "size": size}
    return {"label": fit(label, LABEL_WIDTH), "number": "", "fillOpacity": 1, **symbol}


def _key_width(key: Sequence[Row]) -> dict[str, float]:
    return {"keyWidth": round(max((text_width(row["label"]) for row in key), default=0)) + 36}


def _shape(index: int) -> str:
    return SHAPES[index % len(SHAPES)]


def _ceiling(values: Iterable[float], step: float = 0.1) -> float:
    """The end of an axis: the first multiple of `step` above zero that holds the values."""
    return round(max(math.ceil(max(values, default=0) / step - 1e-9), 1) * step, 2)


def _short(values: Iterable[float], places: int = 4) -> list[float]:
    return [round(value, places) for value in values]
