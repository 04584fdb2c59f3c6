"""Calibration over time: by release date, or over variants such as training steps."""

import altair as alt

from calibreport.charts import theme
from calibreport.charts.definitions import style
from calibreport.charts.definitions.style import COLOUR, NAME, part, points

_VALUE = alt.Tooltip("value:Q", title="Value")


def released() -> alt.LayerChart:
    models = alt.Chart().encode(
        x=_date(ticks=6),
        y=alt.Y("error:Q", axis=style.axis("Calibration error (lower is better)")),
        tooltip=[NAME, _released(), points("error", "Calibration error")],
    )
    return style.whole(*style.named_dots(models, "released"), width=560, height=340)


def causes() -> alt.FacetChart:
    """What lies behind the errors: how often models are right, what they say, what they know."""
    models = part("measures").encode(x=_date(ticks=3), y=_measure(), color=COLOUR)
    dots = models.mark_circle(size=60, opacity=1).encode(tooltip=[NAME, _released(), _VALUE])
    return _by_measure(dots)


def steps() -> alt.FacetChart:
    names = style.axis(
        None,
        labelExpr=style.ONE_LINE,
        labelAngle=-35,
        labelOverlap=True,
        labelLimit=0,
        tickCount=alt.Undefined,
    )
    variants = part("measures").encode(
        x=alt.X("step_title:O", sort=alt.EncodingSortField("place", op="min"), axis=names),
        y=_measure(),
    )
    hover = [NAME, alt.Tooltip("step:N", title="Variant"), _VALUE]
    return _by_measure(
        style.line(variants).encode(color=COLOUR, detail="title:N"),
        style.intervals(variants),
        style.keyed_dots(variants, 30).encode(tooltip=hover),
    )


def _date(ticks: int) -> alt.X:
    axis = style.axis("Release date", format="%b %Y", tickCount=ticks, gridColor=theme.GRID)
    return alt.X("released:T", scale={"type": "utc", "padding": 24}, axis=axis)


def _released() -> alt.Tooltip:
    return alt.Tooltip("day:N", title="Released")


def _measure() -> alt.Y:
    """From zero, so that noise does not look like a trend."""
    return alt.Y("value:Q", axis=style.axis(None, grid=False, labelFlush=True, tickCount=4))


def _by_measure(*layers: alt.Chart) -> alt.FacetChart:
    each = style.panel(*layers, aspect=0.6)
    return style.grid(each, None, "measure").resolve_scale(y="independent")
