"""Write blocks as GitHub's Markdown."""

import html
from collections.abc import Iterable

from calibreport.render import escape
from calibreport.render.blocks import Block, Cell, Fold, Heading, Notes, Picture, Table


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks))) + "\n"


def _block(block: Block) -> str | None:
    match block:
        case str():
            return block
        case Heading(level, text):
            return f"{'#' * level} {escape.markdown(text)}"
        case Table():
            return _table(block)
        case Picture(path, description):
            return f"![{escape.markdown(description)}]({path})"
        case Fold(str(summary)):
            return f"<details>\n<summary>{html.escape(summary, quote=False)}</summary>"
        case Fold():
            return "</details>"
        case Notes(markdown):
            return markdown.strip()
    return None


def _table(table: Table) -> str:
    rows = [
        [escape.markdown(column.label) for column in table.columns],
        ["--:" if column.kind == "number" else ":--" for column in table.columns],
        *([_cell(cell) for cell in line.cells] for line in table.lines),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(cell: Cell) -> str:
    text = escape.markdown(cell.text)
    if cell.strong:
        text = f"**{text}**"
    detail = escape.markdown(cell.detail)
    return f"{text} ({detail})" if text and detail else text or detail
