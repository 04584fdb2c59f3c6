"""Dots with intervals on one axis: one line for each row of the data."""

import altair as alt

from calibreport.charts.drawings.marks import (
    ONCE,
    Expr,
    calculate,
    compose,
    dot,
    field,
    flatten,
    key_layers,
    layer,
    numbered,
    text,
)
from calibreport.charts.theme import BAND, INK, LABEL_SIZE, MUTED, PAPER

NARROW = 640
AXIS_HEIGHT = 44


def errors() -> alt.LayerChart:
    return _lines("Calibration error (points; lower is better)")


def changes() -> alt.LayerChart:
    return _lines("Change in calibration error (points; lower is better)")


def _lines(title: str) -> alt.LayerChart:
    # On a narrow screen each label moves above its line, to leave the width to the axis.
    layout = {
        "stacked": f"width < {NARROW} ? 15 : 0",
        "plotLeft": "stacked ? 10 : labelWidth + 18",
        "plotRight": "width - 14",
        "step": "lineHeight + stacked",
        "plotTop": "keyHeight + 8",
        "height": "plotTop + max(1, length(data('rows'))) * step",
    }
    place = [numbered("line"), *calculate(middle="plotTop + datum.line * step - lineHeight / 2")]
    scale = {
        "domain": [{"expr": "xMin"}, {"expr": "xMax"}],
        "range": [{"expr": "plotLeft"}, {"expr": "plotRight"}],
    }
    axis = {
        "title": title,
        "titleX": {"expr": "(plotLeft + plotRight) / 2"},
        "tickCount": {"expr": "stacked ? 5 : 10"},
        "labelExpr": "format(100 * datum.value, '.1~f')",
        "grid": False,
        "ticks": True,
        "tickColor": MUTED,
        "labelFlush": False,
    }

    def along(start: str, end: str | None = None) -> dict[str, object]:
        x = {"field": start, "type": "quantitative", "scale": scale, "axis": axis}
        return {"x": x} | ({"x2": {"field": end}} if end else {})

    dots = flatten("dots"), *calculate(**{name: f"datum.dots.{name}" for name in _DOT_FIELDS})
    y, hover = Expr("datum.middle + datum.dots.offset"), field("dots.tooltip")
    banded = (
        {"filter": "isValid(datum.band)"},
        *calculate(start="datum.band[0]", end="datum.band[1]"),
    )
    layers = [
        layer(
            "rule",
            x=Expr("plotLeft"),
            x2=Expr("plotRight"),
            y=Expr("datum.middle + lineHeight / 2"),
            stroke=BAND,
            strokeWidth=0.7,
        ),
        layer(
            "rule",
            data=ONCE,
            x=Expr("scale('x', 0)"),
            y=Expr("plotTop + stacked"),
            y2=Expr("height"),
            stroke=MUTED,
            strokeWidth=0.8,
            opacity=Expr("xMin < 0 || !stacked ? 1 : 0"),
        ),
        layer(
            "rect",
            *banded,
            encoding=along("start", "end"),
            y=Expr("datum.middle - 8"),
            y2=Expr("datum.middle + 8"),
            fill=BAND,
            stroke=BAND,
            cornerRadius=2,
            tooltip=field("dots[0].tooltip"),
        ),
        layer(
            "rule",
            *dots,
            encoding=along("low", "high"),
            y=y,
            stroke=field("colour"),
            strokeWidth=2,
            strokeCap="round",
            tooltip=hover,
        ),
        dot(
            *dots,
            encoding=along("value"),
            y=y,
            size=64,
            shape=field("dots.shape"),
            fill=Expr(f"datum.dots.solid ? datum.colour : '{PAPER}'"),
            tooltip=hover,
        ),
        text(
            x=Expr("stacked ? plotLeft : labelWidth + 6"),
            y=Expr("datum.middle + (stacked ? -lineHeight / 2 - 1 : 4)"),
            text=field("title"),
            align=Expr("stacked ? 'left' : 'right'"),
            fill=INK,
            fontSize=LABEL_SIZE,
        ),
        *key_layers(),
    ]
    return compose(layers, place, layout, padding={"bottom": AXIS_HEIGHT})


_DOT_FIELDS = ("value", "low", "high", "colour")
