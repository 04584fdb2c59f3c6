"""Write tables as aligned plain text, or for LaTeX."""

from calibreport.render import escape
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


def to_latex(table: Table) -> str:
    """A tabular that needs the booktabs package."""
    header = [column.label for column in table.columns]
    body = [
        [f"{c.text} ({c.detail})" if c.detail else c.text for c in line.cells]
        for line in table.lines
    ]
    first, *rest = (" & ".join(map(escape.latex, row)) + r" \\" for row in [header, *body])
    alignment = "".join("r" if column.kind == "number" else "l" for column in table.columns)
    lines = [
        f"% {table.title}",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", first, r"\midrule", *rest, r"\bottomrule"),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"
