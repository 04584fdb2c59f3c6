"""Turn a Markdown template into blocks, which can be written as Markdown or put on a page."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from calibreport.analysis import metrics, wording
from calibreport.analysis.results import ENOUGH_QUESTIONS
from calibreport.render import escape
from calibreport.render.blocks import Block, Fold, Heading, Notes
from calibreport.render.content import boards, cautions, verdicts
from calibreport.render.tables import changes as change_tables
from calibreport.render.tables import decisions as decision_tables
from calibreport.render.tables import runs as tables
from calibreport.text import counted

# Escaped text holds no control character, so a user cannot forge this.
_PLACEHOLDER = re.compile(r"\0(\d+)\0")
# What a template's unmet conditions leave behind: blank lines, and a quote's empty first line.
_SPARE_LINES = re.compile(r"(?:^|(?<=\n\n))(?:>?\n)+")


class _AsIs(str):
    """Markdown that is ready as it is: a block's placeholder, or a macro's output."""


@cache
def loader() -> PackageLoader:
    return PackageLoader("calibreport.templates", ".")


def new_environment(**settings: Any) -> Environment:
    """With what every template may use."""
    environment = Environment(
        loader=loader(), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, **settings
    )
    environment.globals |= {
        "metrics": metrics,
        "verdicts": verdicts,
        "cautions": cautions,
        "boards": boards,
        "tables": tables,
        "change_tables": change_tables,
        "decision_tables": decision_tables,
        "ENOUGH_QUESTIONS": ENOUGH_QUESTIONS,
    }
    environment.filters |= {"count": counted, "listing": wording.listing, "commas": "{:,}".format}
    return environment


def compose(template: str, **context: object) -> list[Block]:
    """Everything that the template prints is escaped."""
    placed: list[Block] = []

    def place(block: Block | None) -> _AsIs:
        if block is None:
            return _AsIs()
        placed.append(block)
        return _AsIs(f"\0{len(placed) - 1}\0")

    tools: dict[str, Callable[..., _AsIs]] = {
        "place": place,
        "heading": lambda level, text: place(Heading(level, text)),
        "fold": lambda summary=None: place(Fold(summary)),
        "notes": lambda markdown: place(Notes(markdown)),
    }
    text = _environment().get_template(template).render(**tools, **context)
    blocks = [
        placed[int(piece)] if index % 2 else _SPARE_LINES.sub("", piece.strip())
        for index, piece in enumerate(_PLACEHOLDER.split(text))
    ]
    return [block for block in blocks if block != ""]


@cache
def _environment() -> Environment:
    environment = new_environment(finalize=_escape)
    environment.globals["as_is"] = _AsIs
    return environment


def _escape(value: object) -> str:
    return value if isinstance(value, _AsIs) else escape.markdown(str(value))
