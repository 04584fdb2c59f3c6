"""Altair layers whose marks are placed, in pixels, by Vega expressions.

Facets and per-panel axes cost the renderer ten times as much as the marks themselves, and a
facet cannot reflow. With expressions, one specification lays itself out for any width.
"""

from collections.abc import Sequence
from typing import Any

import altair as alt

from calibreport.charts.theme import INK, LABEL_SIZE, MUTED, PAPER, SMALL_SIZE

Transform = dict[str, Any]

ONCE = {"sequence": {"start": 0, "stop": 1}}
KEY_LINE = 20
KEY_LAYOUT = {
    "keyColumns": "max(1, floor(width / keyWidth))",
    "keyHeight": f"ceil(length(data('key')) / keyColumns) * {KEY_LINE}",
}


class Expr(str):
    """A Vega expression, as opposed to a constant. Users' text is only ever data to one."""


def field(name: str) -> Expr:
    return Expr(f"datum.{name}")


def layer(
    mark: str,
    *transforms: Transform,
    **properties: Any,
) -> alt.Chart:
    """`properties` are the mark's, apart from `data` and `encoding`, which are the layer's."""
    data, encoding = properties.pop("data", None), properties.pop("encoding", {})
    own = {
        name: {"expr": str(value)} if isinstance(value, Expr) else value
        for name, value in properties.items()
    }
    if mark == "rule":
        # Vega-Lite draws no rule unless its position is an encoding.
        for start in [axis for axis in "xy" if axis in own]:
            first = own.pop(start)
            encoding |= {
                start: {"value": first},
                f"{start}2": {"value": own.pop(f"{start}2", first)},
            }
    channels = alt.FacetedEncoding(**encoding)
    parts: dict[str, Any] = {"data": data, "encoding": channels, "transform": list(transforms)}
    given = {name: part for name, part in parts.items() if part}
    definition: Any = {"type": mark, **own}
    return alt.Chart(mark=definition, **given)


def text(*transforms: Transform, **properties: Any) -> alt.Chart:
    style = {"fill": MUTED, "fontSize": SMALL_SIZE, "align": "left", "baseline": "alphabetic"}
    return layer("text", *transforms, **style | properties)


def dot(*transforms: Transform, **properties: Any) -> alt.Chart:
    style = {"fill": field("colour"), "stroke": field("colour"), "strokeWidth": 1.3, "opacity": 1}
    return layer("point", *transforms, **style | properties)


def flatten(*fields: str) -> Transform:
    return {"flatten": list(fields)}


def calculate(**expressions: str) -> list[Transform]:
    return [{"calculate": expression, "as": name} for name, expression in expressions.items()]


def numbered(name: str) -> Transform:
    """Count the rows from 1."""
    return {"window": [{"op": "row_number", "as": name}]}


def tooltip(title: str = "datum.label", **lines: str) -> Expr:
    """Underscores in a line's name become spaces."""
    rest = "".join(f", '{name.replace('_', ' ')}': {value}" for name, value in lines.items())
    return Expr(f"{{title: {title}{rest}}}")


def percent(value: str) -> str:
    return f"format({value}, '.1%')"


def key_layers() -> list[alt.Chart]:
    """The legend: a symbol, perhaps a number on it, and a label for each row of `key`."""
    data = {"name": "key"}
    place = [
        numbered("slot"),
        *calculate(
            x="(datum.slot - 1) % keyColumns * keyWidth + 9",
            y=f"floor((datum.slot - 1) / keyColumns) * {KEY_LINE} + 9",
        ),
    ]
    baseline = Expr("datum.y + 4")
    symbol = {name: field(name) for name in ("x", "y", "shape", "size", "fill", "fillOpacity")}
    return [
        dot(*place, data=data, stroke=field("stroke"), **symbol),
        text(
            *place,
            data=data,
            x=field("x"),
            y=baseline,
            text=field("number"),
            align="center",
            fill=PAPER,
            fontSize=10,
            fontWeight="bold",
        ),
        text(
            *place,
            data=data,
            x=Expr("datum.x + 13"),
            y=baseline,
            text=field("label"),
            fill=INK,
            fontSize=LABEL_SIZE,
        ),
    ]


def compose(
    layers: Sequence[alt.Chart],
    transforms: Sequence[Transform],
    layout: dict[str, str],
    padding: dict[str, Any],
) -> alt.LayerChart:
    """`layout` names expressions for the marks to use, and must define `height`."""
    parts: dict[str, Any] = {
        "data": {"name": "rows"},
        "transform": list(transforms),
        "params": [alt.VariableParameter(name=n, expr=e) for n, e in (KEY_LAYOUT | layout).items()],
        "autosize": {"type": "none"},
        "padding": {"left": 0, "right": 0, "top": 0, "bottom": 0} | padding,
    }
    return alt.LayerChart(layer=list(layers), **parts)
