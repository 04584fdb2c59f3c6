"""The theme, as pieces of charts. Set on each chart, it lets `|` and `&` join any two."""

from typing import Any

import altair as alt

from calibreport.charts import theme

ROWS = alt.NamedData("rows")
WHOLE = alt.Scale(domain=[0, 1])
IN_ORDER = alt.EncodingSortField("order", op="min")
COLOUR = alt.Color("colour:N", scale=None)
_THIN = "datum.solid === false"
NAME = alt.Tooltip("label:N", title="title")
"""A tooltip's heading."""

# Labels are never given a limit. They are short already, and Vega can cut an emoji in two.
ONE_LINE = "replace(datum.value, '\\n', '')"
_LINES = "split(datum.value, '\\n')"
_AXIS: dict[str, Any] = {
    "domain": False,
    "ticks": False,
    "tickCount": 5,
    "gridColor": theme.GRID,
    "labelColor": theme.MUTED,
    "labelFontSize": theme.SMALL_SIZE,
    "labelPadding": 6,
    "titleColor": theme.MUTED,
    "titleFontSize": theme.LABEL_SIZE,
    "titleFontWeight": "normal",
    "titlePadding": 8,
}


def axis(title: str | None, **settings: Any) -> alt.Axis:
    return alt.Axis(title=title, **_AXIS | settings)


def share_axis(title: str | None, **settings: Any) -> alt.Axis:
    return axis(title, format="~%", **settings)


def name_axis() -> alt.Axis:
    """Names down the side, on one line or two."""
    return axis(
        None,
        labelColor=theme.INK,
        labelFontSize=theme.LABEL_SIZE,
        labelExpr=_LINES,
        labelLimit=0,
        labelLineHeight=12,
        labelOffset=alt.ExprRef(f"6 - 6 * length({_LINES})"),
        labelPadding=10,
        tickCount=alt.Undefined,
    )


def legend(**settings: Any) -> alt.Legend:
    settings = {"labelExpr": _LINES} | settings
    return alt.Legend(
        title=None, labelColor=theme.INK, labelFontSize=theme.LABEL_SIZE, labelLimit=0, **settings
    )


def percent(field: str, title: str) -> alt.Tooltip:
    return alt.Tooltip(f"{field}:Q", title=title, format=".1%")


def points(field: str, title: str) -> alt.Tooltip:
    return alt.Tooltip(f"{field}:Q", title=title, format=".1f")


def part(name: str) -> alt.Chart:
    """The rows for one layer."""
    return alt.Chart().transform_filter(alt.datum.part == name)


def dots(chart: alt.Chart, size: int = 70) -> alt.Chart:
    """In their subject's colour, and hollow where they rest on little."""
    return chart.mark_point(filled=True, size=size, opacity=1, strokeWidth=1.6).encode(
        color=COLOUR,
        stroke=alt.Stroke("colour:N", scale=None),
        fillOpacity=alt.when(_THIN).then(alt.value(0)).otherwise(alt.value(1)),
    )


def line(chart: alt.Chart) -> alt.Chart:
    """With round ends, without which a line of one point makes the PNG renderer complain."""
    return chart.mark_line(strokeWidth=1.8, strokeCap="round")


def intervals(chart: alt.Chart, width: float = 1) -> alt.Chart:
    """Upright, and faint where they rest on little."""
    strength = alt.when(_THIN).then(alt.value(0.2)).otherwise(alt.value(0.45))
    return chart.mark_rule(strokeWidth=width).encode(
        y="low:Q", y2="high:Q", color=COLOUR, strokeOpacity=strength
    )


def keyed_dots(chart: alt.Chart, size: int, order: str = "order") -> alt.Chart:
    """Dots with a shape for each subject, and a legend. Subjects may share a colour."""
    # A legend knows only the value that it stands for, so that value starts with the colour.
    colour, title = "slice(datum.value, 0, 7)", "split(slice(datum.value, 7), '\\n')"
    key = legend(
        labelExpr=title,
        symbolFillColor=alt.ExprRef(colour),
        symbolStrokeColor=alt.ExprRef(colour),
        symbolSize=80,
        rowPadding=4,
        gridAlign="all",
    )
    shape = alt.Shape("key:N", sort=alt.EncodingSortField(order, op="min"), legend=key)
    return (
        dots(chart, size)
        .transform_calculate(key=alt.datum.colour + alt.datum.title)
        .encode(shape=shape)
    )


def named_dots(chart: alt.Chart, x: str) -> list[alt.Chart]:
    """The layers of a scatter of errors against the field `x`: intervals, dots and names.

    A name goes left of its dot, or under it, if the next dot up or down would be in its way.
    """
    in_the_way = " || ".join(
        f"(isValid(datum.{way}_x) && abs(datum.{way}_y - datum.error) < datum.top / 22"
        f" && inrange(datum.{way}_x - datum.{x}, [0, (datum.last - datum.first) / 4], false))"
        for way in ("lag", "lead")
    )
    has_room = f"datum.{x} - datum.first > (datum.last - datum.first) / 6"
    names = (
        chart.transform_joinaggregate(first=f"min({x})", last=f"max({x})", top="max(high)")
        .transform_window(
            sort=[alt.SortField("error")],
            lag_x=f"lag({x})",
            lag_y="lag(error)",
            lead_x=f"lead({x})",
            lead_y="lead(error)",
        )
        .transform_calculate(side=f"!({in_the_way}) ? 'right' : {has_room} ? 'left' : 'below'")
        .mark_text(
            align=alt.ExprRef("datum.side == 'left' ? 'right' : 'left'"),
            dx=alt.ExprRef("datum.side == 'left' ? -10 : datum.side == 'right' ? 10 : 4"),
            dy=alt.ExprRef("datum.side == 'below' ? 14 : 0"),
            color=theme.INK,
            fontSize=theme.LABEL_SIZE,
            lineBreak="\n",
        )
    )
    return [intervals(chart, 1.5), dots(chart, size=110), names.encode(text="title:N")]


def diagonal() -> alt.Chart:
    """Where confidence equals accuracy."""
    return (
        part("summary")
        .mark_rule(color=theme.GUIDE, strokeDash=[4, 3])
        .encode(x=alt.datum(0), y=alt.datum(0), x2=alt.datum(1), y2=alt.datum(1))
    )


def whole(*layers: alt.Chart, width: int, height: int | alt.Step) -> alt.LayerChart:
    view = alt.ViewBackground(stroke=None)
    return alt.LayerChart(layer=layers, data=ROWS, width=width, height=height, view=view)


def panel(*layers: alt.Chart, aspect: float) -> alt.LayerChart:
    """With its subject's note above it."""
    note = (
        part("summary")
        .mark_text(align="left", dy=-9, color=theme.MUTED, fontSize=theme.SMALL_SIZE)
        .encode(x=alt.value(0), y=alt.value(0), text="note:N")
    )
    view = alt.ViewBackground(fill=theme.PANEL, stroke=None, cornerRadius=4)
    return alt.LayerChart(layer=[*layers, note], width=300, height=round(300 * aspect), view=view)


def grid(each: alt.LayerChart, x_title: str | None, field: str = "title") -> alt.FacetChart:
    """Each panel has its own labels below, since a shared axis would stand under empty places."""
    header = alt.Header(
        title=x_title,
        titleOrient="bottom",
        titleColor=theme.MUTED,
        titleFontSize=theme.LABEL_SIZE,
        titleFontWeight="normal",
        labelExpr=_LINES,
        labelAnchor="start",
        labelAlign="left",
        labelColor=theme.INK,
        labelFontSize=theme.LABEL_SIZE,
        labelFontWeight="bold",
        labelLimit=0,
        labelPadding=2,
    )
    return alt.FacetChart(
        ROWS,
        spec=each,
        facet=alt.Facet(field=field, type="nominal", sort=IN_ORDER, header=header),
        spacing=theme.GRID_MEASURES["gap"],
    ).resolve_axis(x="independent")
