"""Write tables as aligned plain text, or for LaTeX."""

from calibreport.render import escape
from calibreport.render.blocks import Table


def to_text(table: Table) -> str:
    """Each cell's detail goes in a narrow column of its own, so that the numbers line up."""
    columns: list[list[str]] = []
    for index, column in enumerate(table.columns):
        cells = [line.cells[index] for line in table.lines]
        texts = [column.label, *(cell.text for cell in cells)]
        columns.append(_pad(texts, right=column.kind == "number"))
        if any(cell.detail for cell in cells):
            details = ["", *(f"({cell.detail})" if cell.detail else "" for cell in cells)]
            beside = zip(columns.pop(), _pad(details, right=False), strict=True)
            columns.append([f"{text} {detail}" for text, detail in beside])
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    return "\n".join([table.title, *lines])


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


def _pad(texts: list[str], *, right: bool) -> list[str]:
    width = max(map(len, texts))
    return [text.rjust(width) if right else text.ljust(width) for text in texts]
