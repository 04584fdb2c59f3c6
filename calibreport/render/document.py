"""Turn a Markdown template into blocks. Prose is written there once, for every output."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from calibreport.analysis import metrics, wording
from calibreport.analysis.results import ENOUGH_QUESTIONS
from calibreport.charts.figure import MOST_ROWS, Figure
from calibreport.render import escape
from calibreport.render.blocks import Block, Fold, Heading, Notes, Picture
from calibreport.render.site.renderer import Renderer
from calibreport.render.tables import changes as change_tables
from calibreport.render.tables import runs as tables
from calibreport.render.tables.cells import MOSTLY_SCORED, NO_SKILL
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
    return Environment(
        loader=loader(), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, **settings
    )


def compose(template: str, renderer: Renderer | None, **context: object) -> list[Block]:
    """Everything that the template prints is escaped. With no renderer it gets no figures."""
    placed: list[Block] = []
    anchors, files = escape.Slugs(), escape.Slugs()

    def place(block: Block | None) -> _AsIs:
        if block is None:
            return _AsIs()
        placed.append(block)
        return _AsIs(f"\0{len(placed) - 1}\0")

    def picture(name: str, description: str, figure: Figure) -> _AsIs:
        assert renderer
        return place(Picture(files(name), description, figure, renderer.draw(figure)))

    tools: dict[str, Callable[..., _AsIs]] = {
        "place": place,
        "picture": picture,
        "heading": lambda level, text: place(Heading(level, text, anchors(text))),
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
    environment.globals |= {
        "metrics": metrics,
        "tables": tables,
        "change_tables": change_tables,
        "dots": None,
        "panels": None,
        "ENOUGH_QUESTIONS": ENOUGH_QUESTIONS,
        "MOST_ROWS": MOST_ROWS,
        "MOSTLY_SCORED": MOSTLY_SCORED,
        "NO_SKILL": NO_SKILL,
        "as_is": _AsIs,
    }
    environment.filters |= {
        "count": counted,
        "listing": wording.listing,
        "commas": "{:,}".format,
    }
    return environment


def _escape(value: object) -> str:
    return value if isinstance(value, _AsIs) else escape.markdown(str(value))
