"""The figures that set several runs on the same axes."""

import altair as alt

from calibreport.charts.definitions import style
from calibreport.charts.definitions.panels import CURVE_TOOLTIPS, SELECTIVE_TOOLTIPS
from calibreport.charts.definitions.style import (
    COLOUR,
    IN_ORDER,
    NAME,
    WHOLE,
    part,
    percent,
    points,
)

_DASHES = [[1, 0], [7, 5], [1, 4], [10, 5, 1, 5], [3, 6]]


def overlay() -> alt.LayerChart:
    bins = part("curve").encode(
        x=alt.X("confidence:Q", scale=WHOLE, axis=style.share_axis("Confidence")),
        y=alt.Y("accuracy:Q", scale=WHOLE, axis=style.share_axis("Accuracy")),
    )
    return style.whole(
        _line(bins.transform_filter(alt.datum.solid)),
        style.diagonal().transform_sample(1),
        style.intervals(bins.transform_filter(alt.datum.solid)),
        style.keyed_dots(bins, 55).encode(tooltip=CURVE_TOOLTIPS),
        width=420,
        height=380,
    )


def risk() -> alt.LayerChart:
    steps = (
        part("steps")
        .transform_calculate(risk=1 - alt.datum.accuracy)
        .encode(
            x=alt.X("share:Q", scale=WHOLE, axis=style.share_axis("Share of questions answered")),
            y=alt.Y("risk:Q", axis=style.share_axis("Share of those answers that are wrong")),
        )
    )
    marks = style.keyed_dots(steps, 35).encode(tooltip=SELECTIVE_TOOLTIPS)
    return style.whole(_line(steps), marks, width=420, height=380)


def scatter() -> alt.LayerChart:
    accuracy = style.share_axis("Accuracy (higher is better)")
    error = style.axis("Calibration error (lower is better)")
    runs = alt.Chart().encode(
        x=alt.X("accuracy:Q", scale={"zero": False, "padding": 30, "nice": False}, axis=accuracy),
        y=alt.Y("error:Q", axis=error),
        tooltip=[
            NAME,
            percent("accuracy", "Accuracy"),
            percent("confidence", "Mean confidence"),
            points("error", "Calibration error"),
        ],
    )
    return style.whole(*style.named_dots(runs, "accuracy"), width=560, height=340)


def _line(rows: alt.Chart) -> alt.Chart:
    """Runs of one organisation share a colour, so each also has a dash and a shape."""
    dash = alt.StrokeDash("title:N", sort=IN_ORDER, legend=None, scale={"range": _DASHES})
    several = rows.transform_joinaggregate(points="count()", groupby=["title"]).transform_filter(
        alt.datum.points > 1
    )
    return style.line(several).encode(color=COLOUR, strokeDash=dash)
