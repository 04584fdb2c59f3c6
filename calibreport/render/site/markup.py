"""Tables and names as HTML. A large report has 100,000 cells, so optional end tags are left out."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from calibreport.analysis.results import Report
from calibreport.charts.colours import PALETTE, Colours
from calibreport.render.blocks import Cell, Column, Line, Table

LONG_NAME = 36

# The page's script can sort by a cell that starts with its own number.
_NUMBER = re.compile(r"[−+]?[\d,.]+%?")
_WORD_END = re.compile(r"(?<=[/_:])(?=\w)|(?<=-)(?=\d{3})")


def benchmark_address(name: str) -> str:
    """What follows the # in a benchmark's address, and the id of its view."""
    return f"benchmark/{quote(name, safe='')}"


class Marker:
    """Marks whatever is about a model with that model's number, for the links and the filter."""

    def __init__(self, models: Mapping[str, str], report: Report, colours: Colours) -> None:
        """`models` gives the name that is shown for each model's own."""
        self._numbers = {model: number for number, model in enumerate(models)}
        self._shown = {label: self._numbers[model] for model, label in models.items()}
        if report.names.only_model:
            self._shown |= {run.label: self._numbers[run.model] for run in report.runs}
        self._colours = colours
        self.helps: dict[str, int] = {}
        """Each column's explanation with its number, so that the page holds it once."""
        self._variants = {run.label: run.variant for run in report.runs}

    def linked(self, sentence: str) -> Markup:
        # A name that is a number or a letter would be found in any sentence.
        found = [name for name in self._shown if name in sentence and _is_distinctive(name)]
        if not found:
            return Markup(escape(sentence))
        names = "|".join(map(re.escape, sorted(found, key=len, reverse=True)))
        pieces = re.split(rf"(?<![\w/-])({names})(?![\w/-]|\.\w)", sentence)
        return Markup(
            "".join(
                f"<a data-model={self._shown[piece]}>{_name(piece)}</a>"
                if at % 2
                else escape(piece)
                for at, piece in enumerate(pieces)
            )
        )

    def table(self, table: Table, key: str) -> Markup:
        """`key` names the table in an address that holds its sort."""
        heads = "".join(
            self._head(column, orders=at == table.ordered_by)
            for at, column in enumerate(table.columns)
        )
        lines = "\n".join(self._line(line, table) for line in table.lines)
        long = any(len(_name_in(line, table)) > LONG_NAME for line in table.lines)
        return Markup(
            f'<div class="scroll{" long" * long}" tabindex="0" role="group" '
            f'aria-label="{escape(table.title)}">'
            f'<table data-table="{escape(key)}" style="--columns:{len(table.columns)}">'
            f"<thead><tr>{heads}<tbody>\n{lines}</table></div>"
        )

    def _head(self, column: Column, *, orders: bool) -> str:
        marks = f" class={column.kind}" * (column.kind != "number")
        if column.help:
            marks += f" data-help={self.helps.setdefault(column.help, len(self.helps))}"
        marks += " data-highest-first" * (column.direction > 0)
        marks += f" aria-sort={'descending' if column.direction > 0 else 'ascending'}" * orders
        label = f"<span>{_name(column.label)}</span>"
        if column.model is not None:
            marks += f" data-model={self._numbers[column.model]}"
        elif column.benchmark is not None:
            label = f'<a href="#{benchmark_address(column.benchmark)}">{label}</a>'
        note = f"<p>{escape(column.note)}" * bool(column.note)
        return f"<th scope=col{marks}>{label}{note}"

    def _line(self, line: Line, table: Table) -> str:
        marks = " data-unranked" * line.unranked
        if line.model is not None:
            name = _name_in(line, table).rpartition(" → ")[2]
            colour = PALETTE.index(self._colours(line.model, self._variants.get(name)))
            marks += f" data-model={self._numbers[line.model]} class=c{colour}"
        return f"<tr{marks}>" + "".join(map(_cell, line.cells, table.columns))


def _name_in(line: Line, table: Table) -> str:
    both = zip(line.cells, table.columns, strict=True)
    return next((cell.text for cell, column in both if column.kind == "name"), "")


def _cell(cell: Cell, column: Column) -> str:
    detail = f"<p>{_text(cell.detail)}" if cell.detail else ""
    if column.kind == "name":
        return f"<th>{_name(cell.text)}{detail}"
    text, marks = _text(cell.text), ""
    classes: list[str] = [column.kind] * (column.kind != "number") + [cell.tone] * bool(cell.tone)
    if cell.bar is not None:
        classes.append("bar")
        sizes = zip("vlh", (cell.bar, *(cell.whisker or ())), strict=False)
        marks = " style=" + ";".join(f"--{name}:{round(100 * size)}" for name, size in sizes)
    elif cell.heat is not None:
        marks = f" style=--heat:{round(100 * cell.heat)}"
    elif cell.strong:
        text = f"<b>{text}</b>"
    if classes:
        marks += f' class="{" ".join(classes)}"'
    if cell.sort is not None and not _NUMBER.fullmatch(cell.text):
        marks += f" data-sort={cell.sort:.6g}"
    return f"<td{marks}>{text}{detail}"


def _text(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;")


@lru_cache(maxsize=8192)
def _name(text: str) -> str:
    """With places to break it between words."""
    return "<wbr>".join(map(_text, _WORD_END.split(text)))


def _is_distinctive(name: str) -> bool:
    return len(name) > 1 and not _NUMBER.fullmatch(name)
