"""The figures that give each run a panel."""

from typing import Any

import altair as alt

from calibreport.charts import theme
from calibreport.charts.definitions import style
from calibreport.charts.definitions.style import COLOUR, NAME, WHOLE, part, percent

ANSWERS = alt.Tooltip("answers:Q", title="Answers", format=",")
CURVE_TOOLTIPS = [
    NAME,
    percent("confidence", "Confidence"),
    percent("accuracy", "Accuracy"),
    percent("low", "95% interval from"),
    percent("high", "to"),
    ANSWERS,
]
SELECTIVE_TOOLTIPS = [
    NAME,
    alt.Tooltip("threshold:Q", title="Confidence of at least", format=".6~%"),
    percent("share", "Questions answered"),
    percent("accuracy", "Accuracy"),
]
_BIN_TOOLTIPS = [NAME, percent("lower", "Confidence from"), percent("upper", "to")]
_BAR_TOOLTIPS = [
    *_BIN_TOOLTIPS,
    ANSWERS,
    percent("share", "Share of answers"),
    percent("accuracy", "Accuracy"),
]


def curve() -> alt.LayerChart:
    return _curve("Confidence").properties(data=style.ROWS, height=220)


def curves() -> alt.FacetChart:
    return style.grid(_curve(None), "Confidence")


def histograms() -> alt.FacetChart:
    share = alt.Y("share:Q", axis=_axis("Share of answers"))
    answers = _bars(opacity=0.3).encode(y=share, color=COLOUR, tooltip=_BAR_TOOLTIPS)
    right = (
        _bars()
        .transform_calculate(right=alt.datum.share * alt.datum.accuracy, key="'Right'")
        .transform_filter(alt.datum.right > 0)
        .encode(y="right:Q", color=COLOUR, tooltip=_BAR_TOOLTIPS)
    )
    key = alt.Scale(domain=["Right", "Wrong"], range=[1, 0.3])
    legend = style.legend(symbolType="square", symbolFillColor=theme.MUTED, symbolStrokeWidth=0)
    right = right.encode(opacity=alt.Opacity("key:O", scale=key, legend=legend))
    return style.grid(style.panel(answers, right, aspect=0.6), "Confidence")


def shifts() -> alt.FacetChart:
    hover = [*_BIN_TOOLTIPS, percent("before", "Share before"), percent("after", "Share after")]
    after = (
        _bars(opacity=0.7)
        .transform_filter(alt.datum.after > 0)
        .encode(y=alt.Y("after:Q", axis=_axis("Share of answers")), color=COLOUR, tooltip=hover)
    )
    legend = style.legend(symbolType="square", symbolFillColor="transparent")
    before = (
        _bars(fill="transparent", strokeWidth=1)
        .transform_filter(alt.datum.before > 0)
        .transform_calculate(key="'Before'")
        .encode(
            y="before:Q",
            stroke=alt.Stroke("key:N", scale={"range": [theme.INK]}, legend=legend),
            tooltip=hover,
        )
    )
    return style.grid(style.panel(after, before, aspect=0.6), "Confidence")


def selective() -> alt.FacetChart:
    steps = part("steps").encode(
        x=_share("share"),
        y=alt.Y("accuracy:Q", scale={"zero": False}, axis=_axis("Accuracy")),
        color=COLOUR,
    )
    overall = part("summary").mark_rule(color=theme.GUIDE, strokeDash=[4, 3]).encode(y="accuracy:Q")
    dots = steps.mark_circle(size=18, opacity=1).encode(tooltip=SELECTIVE_TOOLTIPS)
    each = style.panel(style.line(steps), overall, dots, aspect=0.8)
    return style.grid(each, "Share of questions answered")


def difficulty() -> alt.FacetChart:
    sets = part("benchmarks").encode(
        x=_share("accuracy"),
        y=alt.Y("confidence:Q", scale=WHOLE, axis=_axis("Mean confidence")),
        color=COLOUR,
    )
    dots = sets.mark_point(filled=True, size=55, opacity=1).encode(
        shape=alt.Shape("set_title:N", legend=style.legend(symbolFillColor=theme.MUTED)),
        tooltip=[
            NAME,
            alt.Tooltip("set:N", title="Benchmark"),
            percent("accuracy", "Accuracy"),
            percent("confidence", "Mean confidence"),
        ],
    )
    line = style.line(sets)
    return style.grid(style.panel(line, style.diagonal(), dots, aspect=0.95), "Accuracy")


def _curve(x_title: str | None) -> alt.LayerChart:
    """Accuracy at each confidence, over bars for how often that confidence was stated."""
    y = alt.Y("share:Q", scale=WHOLE, axis=_axis("Accuracy"))
    bars = _bars(opacity=0.2).encode(
        x=_share("lower", x_title), y=y, color=COLOUR, tooltip=_BAR_TOOLTIPS
    )
    bins = part("curve").encode(x="confidence:Q", y="accuracy:Q", color=COLOUR)
    return style.panel(
        bars,
        style.diagonal(),
        style.intervals(bins),
        style.line(bins.transform_filter(alt.datum.solid)),
        style.dots(bins, size=26).encode(tooltip=CURVE_TOOLTIPS),
        aspect=0.95,
    )


def _bars(**look: Any) -> alt.Chart:
    return (
        part("histogram")
        .mark_rect(xOffset=0.5, x2Offset=-0.5, **look)
        .encode(x=_share("lower"), x2="upper:Q", y2=alt.datum(0))
    )


def _share(field: str, title: str | None = None) -> alt.X:
    return alt.X(f"{field}:Q", scale=WHOLE, axis=_axis(title))


def _axis(title: str | None) -> alt.Axis:
    return style.share_axis(title, grid=False, tickCount=2)
