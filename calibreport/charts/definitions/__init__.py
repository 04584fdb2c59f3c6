"""Each kind of figure as an Altair chart with no data, for notebooks, files and the page alike."""

from collections.abc import Callable

import altair as alt

from calibreport.charts.definitions import dots, overlays, panels, preview, trends

DEFINITIONS: dict[str, Callable[[], alt.LayerChart | alt.FacetChart]] = {
    define.__name__: define
    for define in (
        dots.errors,
        dots.slices,
        dots.changes,
        panels.curve,
        panels.curves,
        panels.histograms,
        panels.selective,
        panels.shifts,
        panels.difficulty,
        overlays.overlay,
        overlays.risk,
        overlays.scatter,
        trends.released,
        trends.causes,
        trends.steps,
        preview.preview,
    )
}
