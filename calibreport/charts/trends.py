"""The rows of the figures of calibration over time."""

from collections import Counter
from collections.abc import Iterator, Sequence

from calibreport.analysis.ordering import magnitude
from calibreport.analysis.results import Report
from calibreport.analysis.trends.results import Point, Trend
from calibreport.charts.colours import Colours
from calibreport.charts.figure import Figure, Row, Subject, Trace
from calibreport.charts.labels import titles
from calibreport.charts.traces import in_points


class Trends:
    """With no benchmark, a trend is of the means over them all."""

    def __init__(self, report: Report, colours: Colours) -> None:
        self._report = report
        self._colours = colours

    def of(self, benchmark: str | None, by: str) -> list[Trend]:
        """`by` is "release" or "variant"."""
        return [
            each for each in self._report.trends if (each.benchmark, each.by) == (benchmark, by)
        ]

    def released(self, benchmark: str | None) -> Figure:
        models = _models(self.of(benchmark, "release"), self._colours)
        return Figure("released", [Trace(who, _day(each) | _error(each)) for who, each in models])

    def causes(self, benchmark: str | None) -> Figure:
        models = _models(self.of(benchmark, "release"), self._colours)
        found = [Trace(who, _day(each) | row) for who, each in models for row in _measures(each)]
        return Figure("causes", found)

    def steps(self, benchmark: str) -> Figure:
        """A line for each series of variants."""
        names, trends = self._report.names, self.of(benchmark, "variant")
        models = Counter(trend.model for trend in trends)
        labels = [
            names(each.model) + f", from {each.points[0].label}" * (models[each.model] > 1)
            for each in trends
        ]
        shown, found = titles(labels), []
        steps = titles(point.label for trend in trends for point in trend.points)
        for trend, label in zip(trends, labels, strict=True):
            model = trend.points[0].model
            who = Subject(model, benchmark, None, label, shown[label], self._colours(model))
            for point in trend.points:
                step = {
                    "step": point.label,
                    "step_title": steps[point.label],
                    "place": magnitude(point.x),
                }
                error = _error(point)
                first = _measure("Calibration error, in points", error.pop("error")) | error
                found += [Trace(who, step | row) for row in (first, *_measures(point))]
        return Figure("steps", found)


def _models(trends: Sequence[Trend], colours: Colours) -> Iterator[tuple[Subject, Point]]:
    for trend in trends:
        shown = titles(point.label for point in trend.points)
        for point in trend.points:
            model, variant, label = point.model, point.variant, point.label
            colour = colours(model, variant)
            yield Subject(model, trend.benchmark, variant, label, shown[label], colour), point


def _day(point: Point) -> Row:
    return {"released": str(point.x), "day": str(point.x)}


def _error(point: Point) -> Row:
    low, high = point.calibration_error_interval
    return in_points(error=point.calibration_error, low=low, high=high) | {"solid": True}


def _measures(point: Point) -> Iterator[Row]:
    yield _measure("Accuracy, %", round(100 * point.accuracy, 1))
    yield _measure("Mean confidence, %", round(100 * point.mean_confidence, 1))
    if point.auroc is not None:
        yield _measure("AUROC", round(point.auroc, 3))


def _measure(name: str, value: float) -> Row:
    return {"part": "measures", "measure": name, "value": value}
