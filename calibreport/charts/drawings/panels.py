"""The drawings that are small multiples."""

import altair as alt

from calibreport.charts.drawings.grid import FIRST_IN_PANEL, at_x, at_y, grid
from calibreport.charts.drawings.marks import (
    Expr,
    Transform,
    dot,
    field,
    flatten,
    layer,
    percent,
    text,
    tooltip,
)
from calibreport.charts.theme import GUIDE, INK, PAPER

COUNTS_HEIGHT = 24


def histograms() -> alt.LayerChart:
    bins = flatten("bin", "share", "right", "accuracy")
    hover = tooltip(
        Confidence=_BIN_RANGE,
        Share_of_answers=percent("datum.share"),
        Accuracy=percent("datum.accuracy"),
    )
    bar = {**_bar_ends(), "fill": field("colour"), "tooltip": hover}
    marks = [
        layer("rect", bins, y=at_y("datum.share"), y2=at_y("0"), fillOpacity=0.32, **bar),
        layer("rect", bins, y=at_y("datum.right"), y2=at_y("0"), **bar),
    ]
    return grid(marks, "Confidence", "Share of answers", aspect=0.56)


def shifts() -> alt.LayerChart:
    bins = flatten("bin", "before", "after")
    hover = tooltip(
        Confidence=_BIN_RANGE, Before=percent("datum.before"), After=percent("datum.after")
    )
    bar = {**_bar_ends(), "y2": at_y("0"), "tooltip": hover}
    outline = {"fill": "transparent", "stroke": INK, "strokeWidth": 1}
    marks = [
        layer("rect", bins, y=at_y("datum.after"), fill=field("colour"), fillOpacity=0.75, **bar),
        layer(
            "rect", bins, {"filter": "datum.before > 0"}, y=at_y("datum.before"), **outline, **bar
        ),
    ]
    return grid(marks, "Confidence", "Share of answers", aspect=0.56)


def curves() -> alt.LayerChart:
    # In a narrow panel, neighbouring counts alternate between two lines.
    y = Expr("datum.top - 6 - (plotWidth < 250 ? (datum.bin + 1) % 2 * 10 : 0)")
    count = Expr(
        "format(datum.count, datum.count < 1e3 ? 'd' : datum.count < 1e5 ? '.2~s' : '.3~s')"
    )
    x = at_x("(datum.bin + 0.5) / 10")
    counts = text(_CURVE_BINS, x=x, y=y, text=count, align="center", fontSize=9.5)
    marks = [*_curve_marks(size=30), counts]
    return grid(marks, "Confidence", "Accuracy", aspect=0.92, headroom=COUNTS_HEIGHT)


def overlay() -> alt.LayerChart:
    """Every row's curve in a single panel."""
    return grid(_curve_marks(size=70), "Confidence", "Accuracy", aspect=0.92, together=True)


def selective() -> alt.LayerChart:
    steps = flatten("threshold", "share", "accuracy")
    x, y, overall = at_x("datum.share"), at_y("datum.accuracy"), at_y("datum.overall")
    hover = tooltip(
        Confidence_at_least=percent("datum.threshold"),
        Answered=percent("datum.share"),
        Accuracy=percent("datum.accuracy"),
    )
    marks = [
        layer("rule", x=at_x("0"), x2=at_x("1"), y=overall, stroke=GUIDE, strokeDash=[4, 3]),
        _line(steps, x=x, y=y),
        dot(
            steps, {"filter": "panels <= 12 || datum.share == 1"}, x=x, y=y, size=14, tooltip=hover
        ),
    ]
    return grid(marks, "Share of questions answered, most confident first", "Accuracy", aspect=0.62)


def difficulty() -> alt.LayerChart:
    points = flatten("number", "benchmark", "accuracy", "confidence")
    x, y = at_x("datum.accuracy"), at_y("datum.confidence")
    hover = tooltip(
        Benchmark="datum.benchmark",
        Accuracy=percent("datum.accuracy"),
        Mean_confidence=percent("datum.confidence"),
    )
    number = {"text": field("number"), "fill": PAPER, "fontSize": 10, "fontWeight": "bold"}
    marks = [
        _diagonal(),
        _line(points, x=x, y=y),
        dot(points, x=x, y=y, size=190, stroke=PAPER, strokeWidth=1, tooltip=hover),
        text(
            points,
            {"filter": "indexof(datum.covered, datum.number) < 0"},
            x=x,
            y=Expr(f"{y} + 3.5"),
            align="center",
            tooltip=hover,
            **number,
        ),
    ]
    return grid(marks, "Accuracy", "Mean confidence", aspect=0.92, headroom=4)


_BIN_RANGE = "datum.bin * 10 + '% to ' + (datum.bin + 1) * 10 + '%'"
_CURVE_BINS = flatten("bin", "confidence", "accuracy", "low", "high", "count")


def _curve_marks(size: int) -> list[alt.Chart]:
    solid = "datum.count >= minBin"
    x, y, colour = at_x("datum.confidence"), at_y("datum.accuracy"), field("colour")
    hover = tooltip(
        Bin=_BIN_RANGE,
        Mean_confidence=percent("datum.confidence"),
        Accuracy=percent("datum.accuracy"),
        Interval=f"{percent('datum.low')} + ' to ' + {percent('datum.high')}",
        Answers="format(datum.count, ',')",
    )
    bar = {"y": at_y("datum.low"), "y2": at_y("datum.high"), "opacity": Expr(f"{solid} ? 1 : 0.25")}
    point = {
        "shape": Expr("datum.shape || 'circle'"),
        "fill": Expr(f"{solid} ? datum.colour : '{PAPER}'"),
        "strokeOpacity": Expr(f"{solid} ? 1 : 0.55"),
    }
    return [
        _diagonal(),
        layer("rule", _CURVE_BINS, x=x, stroke=colour, **bar),
        _line(_CURVE_BINS, {"filter": solid}, x=x, y=y),
        dot(_CURVE_BINS, x=x, y=y, size=size, tooltip=hover, **point),
    ]


def _line(*transforms: Transform, x: Expr, y: Expr) -> alt.Chart:
    each = {"detail": {"field": "row", "type": "nominal"}}
    return layer(
        "line", *transforms, encoding=each, x=x, y=y, stroke=field("colour"), strokeWidth=1.8
    )


def _bar_ends() -> dict[str, Expr]:
    return {
        "x": Expr(f"{at_x('datum.bin / 10')} + 1"),
        "x2": Expr(f"{at_x('(datum.bin + 1) / 10')} - 1"),
    }


def _diagonal() -> alt.Chart:
    return layer(
        "rule",
        FIRST_IN_PANEL,
        x=at_x("0"),
        y=at_y("0"),
        x2=at_x("1"),
        y2=at_y("1"),
        stroke=GUIDE,
        strokeDash=[4, 3],
    )
