"""A figure is the name of a definition, which holds no data, and the traces that it is to show."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from calibreport.charts.theme import CONFIG, GRID_MEASURES, LEGEND_COLUMN, WIDTH

if TYPE_CHECKING:
    import altair as alt

Row = dict[str, Any]
Spec = dict[str, Any]

ALTAIR_ROWS = 5000
"""Altair refuses to show a DataFrame with more."""


class Subject(NamedTuple):
    """The run, or the model across benchmarks, that some rows are about."""

    model: str
    benchmark: str | None
    variant: str | None
    label: str
    title: str
    """The label as it fits into a figure, on one line or two."""
    colour: str


class Trace(NamedTuple):
    """Tidy rows in short: a list is a column, and any other value is the same in every row."""

    subject: Subject
    values: Mapping[str, Any]

    def rows(self) -> list[Row]:
        columns = {key: value for key, value in self.values.items() if isinstance(value, list)}
        cells = zip(*columns.values(), strict=True) if columns else [()]
        shared = self.subject._asdict() | dict(self.values)
        return [shared | dict(zip(columns, own, strict=True)) for own in cells]


class Figure(NamedTuple):
    kind: str
    traces: Sequence[Trace]

    @property
    def subjects(self) -> list[Subject]:
        return list(dict.fromkeys(trace.subject for trace in self.traces))

    def of_models(self, models: Collection[str]) -> "Figure":
        return Figure(self.kind, [each for each in self.traces if each.subject.model in models])

    def rows(self) -> list[Row]:
        """`order` keeps panels and lines in the order of the traces."""
        return [row | {"order": at} for at, each in enumerate(self.traces) for row in each.rows()]

    def chart(self, width: int | None = None) -> "alt.LayerChart | alt.FacetChart":
        """An Altair chart of every row."""
        import altair as alt
        import pandas as pd

        from calibreport.charts.definitions import DEFINITIONS

        chart = DEFINITIONS[self.kind]()
        rows = self.rows()
        chart.data = pd.DataFrame(rows) if len(rows) <= ALTAIR_ROWS else {"values": rows}
        if isinstance(chart, alt.LayerChart):
            return chart.properties(width=width) if width else chart
        columns, panel = _grid(width or WIDTH, self._panels(chart.facet.to_dict()))
        height = round(panel * chart.spec.height / chart.spec.width)
        chart.spec = chart.spec.properties(width=panel, height=height)
        return chart.properties(columns=columns)

    def fitted(self, definition: Spec, width: int) -> Spec:
        """A definition's Vega-Lite, `width` wide in all. The page's script does the same."""
        legend = CONFIG["legend"] | {"columns": max(width // LEGEND_COLUMN, 1)}
        spec: Spec = definition | {"config": CONFIG | {"legend": legend}}
        if "facet" not in spec:
            return spec | {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
        columns, panel = _grid(width, self._panels(spec["facet"]))
        height = round(panel * spec["spec"]["height"] / spec["spec"]["width"])
        each = spec["spec"] | {"width": panel, "height": height}
        return spec | {"columns": columns, "spec": each}

    def _panels(self, facet: Spec) -> int:
        """A grid is by subject, or by a value that is the same all through a trace."""
        return len({each.values.get(facet["field"], each.subject.title) for each in self.traces})


def _grid(width: int, panels: int) -> tuple[int, int]:
    """How many panels go side by side, and the width of each.

    >>> _grid(1120, 11), _grid(1120, 7), _grid(360, 11), _grid(1120, 1)
    ((6, 162), (4, 251), (2, 138), (1, 340))
    """
    gap = GRID_MEASURES["gap"]
    room = width - GRID_MEASURES["axis"] + gap
    pair = 2 if room >= 2 * (GRID_MEASURES["narrowest"] + gap) else 1
    most = max(room // (GRID_MEASURES["usual"] + gap), pair)
    columns = -(-panels // -(-panels // most))  # As few as need no further line.
    return columns, max(min(room // columns - gap, GRID_MEASURES["widest"]), 40)
