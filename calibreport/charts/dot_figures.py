"""The figures that are dots with intervals, and the rows that go into them."""

from collections.abc import Sequence

from calibreport.analysis.metrics import (
    ACCURACY,
    CALIBRATION_ERROR,
    RANDOM_BASELINE,
)
from calibreport.analysis.results import Benchmark, Comparison, Figures, Report, Run
from calibreport.analysis.wording import from_to
from calibreport.charts.drawings import dots
from calibreport.charts.figure import Drawing, Figure, Row
from calibreport.charts.parts import LABEL_WIDTH, ceiling, entry, key_width, shape, short
from calibreport.charts.theme import (
    BAND,
    PAPER,
    SHAPES,
    Colours,
    fit,
    text_width,
    told_apart,
)


class DotFigures:
    """Each method gives a figure, or None where there is nothing to draw."""

    def __init__(self, report: Report, colours: Colours) -> None:
        self._report = report
        self._colours = colours

    def errors(self, benchmark: Benchmark) -> Figure | None:
        rows = [
            self._line(run, run.label, [self._error_dot(run, run)])
            | {"band": short(run.known(RANDOM_BASELINE)[1])}
            for run in benchmark.scored_runs
        ]
        key = [entry("Error, 95% interval"), entry("Random confidence", BAND, "square", 150)]
        return _dot_figure(dots.errors, rows, key)

    def changes(self, pairs: Sequence[Comparison]) -> Figure | None:
        rows, several = [], len({pair.after.benchmark for pair in pairs}) > 1
        for pair in pairs:
            if change := pair.changes.get(CALIBRATION_ERROR.key):
                label = pair.after.label + several * self._report.names.on(pair.after.benchmark)
                hover = {
                    "title": label,
                    CALIBRATION_ERROR.label: from_to(change.before, change.after),
                    "Change": CALIBRATION_ERROR.number(change.change, signed=True),
                    "Interval": CALIBRATION_ERROR.span(change.interval, signed=True),
                }
                dot = self._dot(pair.after, change.change, change.interval, hover)
                rows.append(self._line(pair.after, label, [dot | {"solid": change.significant}]))
        key = [entry("Clear change"), entry("Within noise") | {"fill": PAPER}]
        return _dot_figure(dots.changes, rows, key)

    def slices(self, benchmark: Benchmark, field: str) -> Figure | None:
        """None with more runs than there are shapes to tell them apart by."""
        runs = benchmark.scored_runs
        if len(runs) > len(SHAPES):
            return None
        lines: dict[str, list[Row]] = {}
        for at, run in enumerate(runs):
            place = {"shape": shape(at), "offset": 10 * (at - (len(runs) - 1) / 2)}
            for part in run.slices:
                if part.field == field and part.scored:
                    dot = self._error_dot(run, part) | place | {"model": run.model}
                    lines.setdefault(part.label, []).append(dot)
        rows = [{"title": label, "dots": lines[label]} for label in sorted(lines)]
        key = [
            entry(run.label, self._colours(run), shape(at)) | {"model": run.model}
            for at, run in enumerate(runs)
        ]
        return _dot_figure(dots.errors, rows, key, line_height=10 * len(runs) + 14)

    def _line(self, run: Run, label: str, dots: list[Row]) -> Row:
        return {"model": run.model, "title": label, "dots": dots}

    def _dot(self, run: Run, value: float, interval: Sequence[float], hover: Row) -> Row:
        value, low, high = short([value, *interval])
        look = {"colour": self._colours(run), "shape": "circle", "solid": True, "offset": 0}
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


def _dot_figure(
    drawing: Drawing, rows: Sequence[Row], key: Sequence[Row], line_height: int = 26
) -> Figure | None:
    if not rows:
        return None
    titles = told_apart((row["title"] for row in rows), lambda text: fit(text, LABEL_WIDTH))
    rows = [row | {"title": titles[row["title"]]} for row in rows]
    ends = [dot[end] for row in rows for dot in row["dots"] for end in ("low", "high")]
    ends += [end for row in rows for end in row.get("band", ())]
    step = 0.1 if max(map(abs, ends)) > 0.2 else 0.02
    settings = {
        "xMin": -ceiling((-end for end in ends), step) if drawing is dots.changes else 0,
        "xMax": ceiling(ends, step),
        "labelWidth": round(max(text_width(row["title"]) for row in rows)),
        "lineHeight": line_height,
    }
    return Figure(drawing, rows, key, settings | key_width(key))
