"""Write tables as aligned plain text."""

from calibreport.render.blocks import Table


def to_text(table: Table) -> str:
    """Each cell's detail goes in a column of its own, so that the numbers line up."""
    from tabulate import tabulate  # It is slow to import, and no other format needs it.

    columns, sides = [], []
    for index, column in enumerate(table.columns):
        cells = [line.cells[index] for line in table.lines]
        columns.append([column.label, *(cell.text for cell in cells)])
        sides.append("right" if column.kind == "number" else "left")
        if any(cell.detail for cell in cells):
            columns.append(["", *(cell.detail and f"({cell.detail})" for cell in cells)])
            sides.append("left")
    rows = list(zip(*columns, strict=True))
    return f"{table.title}\n{tabulate(rows, (), 'plain', disable_numparse=True, colalign=sides)}"
