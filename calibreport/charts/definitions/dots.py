"""The figures that are dots with intervals, a line for each name."""

import altair as alt

from calibreport.charts import theme
from calibreport.charts.definitions import style
from calibreport.charts.definitions.style import COLOUR, IN_ORDER, NAME, percent, points

_ERROR_AXIS = "Calibration error, in points"


def errors() -> alt.LayerChart:
    line = _lines("title").encode(tooltip=[NAME, *_error_tooltips()])
    key = style.legend(symbolType="square")
    band = (
        line.mark_bar(height=16, cornerRadius=2)
        .transform_calculate(key="'Random confidence'")
        .encode(
            x="random_low:Q",
            x2="random_high:Q",
            color=alt.Color("key:N", scale={"range": [theme.BAND]}, legend=key),
        )
    )
    layers = band, _interval(line), style.dots(line).encode(x=_error())
    return style.whole(*layers, width=480, height=alt.Step(30)).resolve_scale(color="independent")


def slices() -> alt.LayerChart:
    line = _lines("slice_title", gap=0).encode(
        yOffset=alt.YOffset("title:N").sort(field="place", op="min").scale(paddingOuter=0.8),
        tooltip=[NAME, alt.Tooltip("slice:N", title="Slice"), *_error_tooltips()],
    )
    dots = style.keyed_dots(line, 45, "place").encode(x=_error())
    return style.whole(_interval(line), dots, width=480, height=alt.Step(10))


def changes() -> alt.LayerChart:
    line = _lines("title").encode(
        tooltip=[
            NAME,
            points("before", "Error before"),
            points("after", "Error after"),
            alt.Tooltip("change:Q", title="Change", format="+.1f"),
            *_ends(),
        ]
    )
    zero = alt.Chart().transform_sample(1).mark_rule(color=theme.MUTED).encode(x=alt.datum(0))
    change = alt.X("change:Q", axis=style.axis("Change in calibration error"))
    layers = _interval(line), zero, style.dots(line).encode(x=change)
    return style.whole(*layers, width=480, height=alt.Step(30))


def _lines(field: str, gap: float = 0.3) -> alt.Chart:
    y = alt.Y(f"{field}:N", sort=IN_ORDER, axis=style.name_axis())
    return alt.Chart().encode(y=y.scale(paddingInner=gap, paddingOuter=gap / 2))


def _interval(line: alt.Chart) -> alt.Chart:
    return line.mark_rule(strokeWidth=2, strokeCap="round", opacity=0.55).encode(
        x="low:Q", x2="high:Q", color=COLOUR
    )


def _error() -> alt.X:
    return alt.X("error:Q", axis=style.axis(_ERROR_AXIS))


def _ends() -> list[alt.Tooltip]:
    return [points("low", "95% interval from"), points("high", "to")]


def _error_tooltips() -> list[alt.Tooltip]:
    return [
        points("error", "Calibration error"),
        *_ends(),
        points("random", "Random baseline"),
        percent("accuracy", "Accuracy"),
        alt.Tooltip("answers:Q", title="Answers", format=","),
    ]
