"""The layout of small multiples on shared axes: one panel for each row of the data."""

import altair as alt

from calibreport.charts.drawings.marks import (
    ONCE,
    Expr,
    calculate,
    compose,
    field,
    flatten,
    key_layers,
    layer,
    numbered,
    text,
    tooltip,
)
from calibreport.charts.theme import INK, LABEL_SIZE, PANEL, PAPER

GUTTER, GAP, LINE = 54, 14, 15
WIDEST_CELL = 420
FIRST_IN_PANEL = {"filter": "datum.row == datum.panel"}


def at_x(share: str) -> Expr:
    return Expr(f"datum.left + ({share}) * plotWidth")


def at_y(value: str) -> Expr:
    return Expr(f"datum.top + (yMax - ({value})) / (yMax - yMin) * plotHeight")


def grid(
    marks: list[alt.Chart],
    x_title: str,
    y_title: str,
    aspect: float,
    headroom: int = 0,
    *,
    together: bool = False,
) -> alt.LayerChart:
    """Frame the marks. `aspect` is a plot's height over its width, and `headroom` is left free
    above it. With `together`, all rows share one large, untitled panel."""
    widest = 560 if together else WIDEST_CELL
    layout = {
        "panels": "1" if together else "max(1, length(data('rows')))",
        "lines": f"ceil(panels / max(1, floor((width - {GUTTER}) / leastWidth)))",
        "columns": "ceil(panels / lines)",
        "cellWidth": f"min(floor((width - {GUTTER}) / columns), {widest})",
        "plotWidth": f"cellWidth - {GAP}",
        "plotHeight": f"round(plotWidth * {aspect})",
        "headHeight": "6" if together else f"(titleLines + 1) * {LINE} + {headroom + 9}",
        "cellHeight": "headHeight + plotHeight + 32",
        "gridTop": "keyHeight + 6",
        "height": "gridTop + lines * cellHeight + 12",
    }
    place = [
        numbered("row"),
        *calculate(
            panel="1" if together else "datum.row",
            left=f"{GUTTER} + (datum.panel - 1) % columns * cellWidth",
            head="gridTop + floor((datum.panel - 1) / columns) * cellHeight",
            top="datum.head + headHeight",
        ),
    ]
    names = [] if together else _names()
    layers = [*_frames(), *marks, *names, *_axis_titles(x_title, y_title), *key_layers()]
    return compose(layers, place, layout, padding={})


def _frames() -> list[alt.Chart]:
    """Each panel's background and gridlines, with tick labels below it and left of each line."""
    ticks = FIRST_IN_PANEL, *calculate(tick="[0, 0.5, 1]"), flatten("tick")
    level = "yMin + datum.tick * (yMax - yMin)"
    middle, x_ends = at_y("(yMin + yMax) / 2"), {"x": at_x("0"), "x2": at_x("1")}
    y_ends = {"y": at_y("yMax"), "y2": at_y("yMin")}
    return [
        layer("rect", FIRST_IN_PANEL, fill=PANEL, **x_ends, **y_ends),
        layer("rule", FIRST_IN_PANEL, stroke=PAPER, y=middle, **x_ends),
        layer("rule", FIRST_IN_PANEL, stroke=PAPER, x=at_x("0.5"), **y_ends),
        text(
            *ticks,
            x=at_x("datum.tick"),
            y=Expr("datum.top + plotHeight + 16"),
            text=Expr("format(datum.tick, '.0%')"),
            align=Expr("['left', 'center', 'right'][2 * datum.tick]"),
        ),
        text(
            *ticks,
            {"filter": f"datum.left == {GUTTER}"},
            x=GUTTER - 6,
            y=Expr(f"{at_y(level)} + 1 + 6 * datum.tick"),
            text=Expr(f"format({level}, '.1~%')"),
            align="right",
        ),
    ]


def _names() -> list[alt.Chart]:
    bold = {"fill": INK, "fontSize": LABEL_SIZE, "fontWeight": "bold", "lineHeight": LINE}
    first = Expr(f"datum.head + (titleLines + 1 - length(datum.title)) * {LINE}")
    last = Expr(f"datum.head + (titleLines + 1) * {LINE}")
    return [
        text(x=field("left"), y=first, text=field("title"), tooltip=tooltip(), **bold),
        text(x=field("left"), y=last, text=field("note")),
    ]


def _axis_titles(x_title: str, y_title: str) -> list[alt.Chart]:
    style = {"data": ONCE, "align": "center", "fontSize": LABEL_SIZE}
    across = Expr(f"{GUTTER} + (columns * cellWidth - {GAP}) / 2")
    down = Expr("gridTop + (lines * cellHeight + headHeight - 30) / 2")
    return [
        text(x=across, y=Expr("height - 5"), text=x_title, **style),
        text(x=11, y=down, angle=270, text=y_title, **style),
    ]
