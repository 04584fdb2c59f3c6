"""The figures that are small multiples, and the rows that go into them."""

import math
from collections.abc import Sequence

from calibreport.analysis.metrics import (
    AUROC,
    CALIBRATION_ERROR,
    MEAN_CONFIDENCE,
)
from calibreport.analysis.results import Benchmark, Comparison, Report, Run, Series
from calibreport.analysis.wording import whole
from calibreport.charts.drawings import panels
from calibreport.charts.drawings.grid import GUTTER, WIDEST_CELL
from calibreport.charts.figure import Drawing, Figure, Row
from calibreport.charts.parts import ceiling, entry, key_width, shape, short
from calibreport.charts.theme import (
    GUIDE,
    INK,
    MUTED,
    PAPER,
    WIDTH,
    Colours,
    fit,
    text_width,
    told_apart,
    two_lines,
)
from calibreport.text import counted

DASHES = "M-1.3,0h1M0.3,0h1"


class PanelFigures:
    """Each method gives a figure, or None where there is nothing to draw."""

    def __init__(self, report: Report, colours: Colours) -> None:
        self._report = report
        self._colours = colours

    def histograms(self, benchmark: Benchmark) -> Figure | None:
        runs = benchmark.scored_runs
        rows = [
            {
                "note": run.says_and_scores,
                "bin": [part.index for part in run.curve],
                "share": short((part.rows / run.scored for part in run.curve), places=5),
                "right": short((part.rows * part.accuracy / run.scored for part in run.curve), 5),
                "accuracy": [part.accuracy for part in run.curve],
            }
            for run in runs
        ]
        key = [
            entry("Right", symbol="square", size=150),
            entry("Wrong", symbol="square", size=150) | {"fillOpacity": 0.32, "stroke": None},
        ]
        top = ceiling((share for run in runs for share in run.histogram), 0.2)
        return self._panel_figure(panels.histograms, runs, rows, key, yMax=top)

    def curves(self, benchmark: Benchmark) -> Figure | None:
        runs, least = benchmark.scored_runs, self._report.options.min_bin
        key = [entry("Perfect calibration", GUIDE, DASHES, 150)]
        if any(part.rows < least for run in runs for part in run.curve):
            key.append(entry(f"Under {counted(least, 'answer')}") | {"fill": PAPER})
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
            | {"colour": self._colours(run), "shape": shape(at)}
            for at, (run, label) in enumerate(zip(runs, labels, strict=True))
        ]
        key = [entry(r["label"], r["colour"], r["shape"]) | {"model": r["model"]} for r in rows]
        settings = {"minBin": self._report.options.min_bin, "yMin": 0, "yMax": 1, "leastWidth": 1}
        return Figure(panels.overlay, rows, key, settings | key_width(key), width=640)

    def selective(self, benchmark: Benchmark) -> Figure | None:
        runs = benchmark.scored_runs
        rows: list[Row] = []
        for run in runs:
            # The most confident few answers alone would only show noise.
            least = min(self._report.options.min_bin, run.scored // 5)
            steps = [step for step in run.selective_curve if step.rows >= least]
            rows.append(
                {
                    "note": f"AUROC {AUROC.format(run.auroc)}",
                    "overall": round(run.scored_accuracy or 0, 4),
                    "threshold": short(step.threshold for step in steps),
                    "share": short(step.share for step in steps),
                    "accuracy": short(step.accuracy or 0 for step in steps),
                }
            )
        accuracies = [accuracy for row in rows for accuracy in row["accuracy"]]
        top = ceiling(accuracies)
        bottom = min(1 - ceiling(1 - accuracy for accuracy in accuracies), top - 0.1)
        key = [entry("Accuracy on all answers", GUIDE, DASHES, 150)]
        return self._panel_figure(
            panels.selective, runs, rows, key, yMin=round(bottom, 1), yMax=top
        )

    def shifts(self, pairs: Sequence[Comparison]) -> Figure | None:
        pairs = [pair for pair in pairs if pair.before.scored and pair.after.scored]
        several = len({pair.after.benchmark for pair in pairs}) > 1
        rows: list[Row] = [
            {
                "note": fit(self._report.names(pair.after.benchmark), 142)
                if several
                else _shift(pair),
                "bin": list(range(10)),
                "before": short(pair.before.histogram),
                "after": short(pair.after.histogram),
            }
            for pair in pairs
        ]
        key = [
            entry("Before", INK, "square", 130) | {"fill": PAPER},
            entry("After", symbol="square", size=130),
        ]
        top = ceiling((share for row in rows for share in row["before"] + row["after"]), 0.2)
        return self._panel_figure(
            panels.shifts, [pair.after for pair in pairs], rows, key, yMax=top
        )

    def difficulty(self) -> Figure | None:
        numbers = {benchmark.name: at for at, benchmark in enumerate(self._report.benchmarks, 1)}
        shown = [
            series for series in self._report.overview if sum(r.scored > 0 for r in series.runs) > 1
        ]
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
                    "accuracy": short(accuracy for accuracy, _ in places),
                    "confidence": short(confidence for _, confidence in places),
                    # A number under a later dot would print over that dot's own.
                    "covered": [
                        numbers[run.benchmark]
                        for at, run in enumerate(runs)
                        if any(
                            math.dist(places[at], later) < 0.055
                            for later in places[at + 1 : at + 9]
                        )
                    ],
                }
            )
        key = [
            entry(benchmark.label, MUTED, size=190) | {"number": numbers[benchmark.name]}
            for benchmark in self._report.benchmarks
        ]
        return self._panel_figure(panels.difficulty, shown, rows, key)

    def _panel_figure(
        self,
        drawing: Drawing,
        owners: Sequence[Run | Series],
        rows: Sequence[Row],
        key: Sequence[Row],
        **settings: float,
    ) -> Figure | None:
        if not rows:
            return None
        titles = self._titles(owners, 242 if len(rows) <= 4 else 142)
        titled = [
            {
                "model": owner.model,
                "label": owner.label,
                "title": title,
                "colour": self._colours(owner),
                **row,
            }
            for owner, title, row in zip(owners, titles, rows, strict=True)
        ]
        lines = max(len(row["title"]) for row in titled)
        widest = max(text_width(line) for row in titled for line in row["title"])
        least = max(round(widest) + 8, 150)
        layout = {"yMin": 0, "yMax": 1, "leastWidth": least, "titleLines": lines}
        width = min(WIDTH, GUTTER + WIDEST_CELL * len(rows))
        return Figure(drawing, titled, key, layout | key_width(key) | settings, width)

    def _titles(self, owners: Sequence[Run | Series], width: int) -> list[list[str]]:
        """A name on up to two lines, or the model on one and the variant on the other."""
        names = self._report.names
        parts = [[names(owner.model), names(owner.variant)] for owner in owners]
        wrapped = told_apart((owner.label for owner in owners), lambda text: two_lines(text, width))
        fitted = told_apart(
            (text for pair in parts for text in pair), lambda text: fit(text, width)
        )
        return [
            wrapped[owner.label] if owner.label in pair else [fitted[text] for text in pair]
            for owner, pair in zip(owners, parts, strict=True)
        ]


def _shift(pair: Comparison) -> str:
    after, before = (whole(run.known(MEAN_CONFIDENCE)[0]) for run in (pair.after, pair.before))
    return f"says {after}%, was {before}%"


def _position(run: Run) -> tuple[float, float]:
    return run.scored_accuracy or 0, run.mean_confidence or 0


def _curve(run: Run) -> Row:
    return {
        "note": f"error {CALIBRATION_ERROR.format(run.calibration_error)}, n = {run.scored:,}",
        "bin": [part.index for part in run.curve],
        "confidence": short(part.mean_confidence for part in run.curve),
        "accuracy": short(part.accuracy for part in run.curve),
        "low": short(part.accuracy_interval[0] for part in run.curve),
        "high": short(part.accuracy_interval[1] for part in run.curve),
        "count": [part.rows for part in run.curve],
    }
