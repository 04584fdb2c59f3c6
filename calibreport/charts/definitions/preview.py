"""The picture that goes with a shared link: the top of the leaderboard, to be read small."""

import altair as alt

from calibreport.charts import theme
from calibreport.charts.definitions import style


def preview() -> alt.LayerChart:
    names = style.axis(
        None,
        labelColor=theme.INK,
        labelFontSize=26,
        labelExpr=style.ONE_LINE,
        labelLimit=0,
        labelPadding=18,
    )
    lines = alt.Chart().encode(
        x=alt.X("value:Q", axis=None, scale={"nice": False}),
        y=alt.Y("title:N", sort=style.IN_ORDER, axis=names),
    )
    return style.whole(
        lines.mark_bar(height=28, cornerRadiusEnd=6).encode(color=style.COLOUR),
        lines.mark_text(
            align="left", dx=12, color=theme.INK, fontSize=26, fontWeight="bold"
        ).encode(text="text:N"),
        width=600,
        height=360,
    )
