"""A figure is a drawing, which is built once for each kind, plus the rows that it is to show."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Self

from calibreport.charts.theme import CONFIG, PAPER, WIDTH

if TYPE_CHECKING:
    import altair as alt

Row = dict[str, Any]
Spec = dict[str, Any]
Drawing = Callable[[], "alt.LayerChart"]

MOST_ROWS = 40


@dataclass(frozen=True)
class Figure:
    drawing: Drawing
    rows: Sequence[Row]
    """Aggregates under fixed field names. A row's `model` lets the page filter it."""
    key: Sequence[Row] = ()
    settings: Mapping[str, float] = field(default_factory=dict)
    """Values that the drawing's expressions refer to by name."""
    width: int = WIDTH

    def spec(self, most_rows: int | None = MOST_ROWS) -> Spec:
        """The Vega-Lite specification."""
        drawing = drawing_spec(self.drawing)
        settings = [{"name": name, "value": value} for name, value in self.settings.items()]
        return drawing | {
            "width": self.width,
            "params": settings + drawing["params"],
            "datasets": {"rows": list(self.rows[:most_rows]), "key": list(self.key)},
        }

    def of_models(self, models: Collection[str]) -> Self:
        def shown(rows: Sequence[Row]) -> list[Row]:
            kept = [row for row in rows if "model" not in row or row["model"] in models]
            return [row | {"dots": shown(row["dots"])} if "dots" in row else row for row in kept]

        return replace(self, rows=shown(self.rows), key=shown(self.key))

    def chart(self, width: int | None = None) -> "alt.LayerChart":
        """A chart of every row, which a notebook shows and `save` writes."""
        import altair as alt

        spec = self.spec(None) | {"width": width or self.width}
        return alt.LayerChart.from_dict(spec, validate=False)


@cache
def drawing_spec(drawing: Drawing) -> Spec:
    from altair.utils.schemapi import debug_mode

    # The tests validate every drawing, which takes longer than a whole build.
    with debug_mode(False):
        spec = drawing().to_dict(validate=False, context={"top_level": False})
    return spec | {"config": CONFIG, "background": PAPER}
