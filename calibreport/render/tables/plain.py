"""Write tables as aligned plain text."""

from collections.abc import Sequence

from calibreport.render.blocks import Table


def to_text(table: Table, width: int | None = None) -> str:
    """Columns that would pass `width` go on below, beside the rows' names again."""
    places = range(len(table.columns))
    whole = _aligned(table, places)
    if width is None or _width(whole) <= width:
        return f"{table.title}\n{whole}"
    name = next((n for n in places if table.columns[n].kind == "name"), 0)
    parts = [list(places[: name + 2])]
    for place in places[name + 2 :]:
        if _width(_aligned(table, [*parts[-1], place])) > width:
            parts.append([name])
        parts[-1].append(place)
    return f"{table.title}\n" + "\n\n".join(_aligned(table, part) for part in parts)


def _aligned(table: Table, places: Sequence[int]) -> str:
    """Each cell's detail goes in a column of its own, so that the numbers line up."""
    from tabulate import tabulate  # It is slow to import, and no other format needs it.

    columns, sides = [], []
    for place in places:
        column, cells = table.columns[place], [line.cells[place] for line in table.lines]
        columns.append([column.label, *(cell.text for cell in cells)])
        sides.append("right" if column.kind == "number" else "left")
        if any(cell.detail for cell in cells):
            columns.append(["", *(cell.detail and f"({cell.detail})" for cell in cells)])
            sides.append("left")
    rows = list(zip(*columns, strict=True))
    return tabulate(rows, (), "plain", disable_numparse=True, colalign=sides)


def _width(text: str) -> int:
    return max(map(len, text.splitlines()))
