"""Turn a Markdown template into blocks, which can be written as Markdown or put on a page."""

import re
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any

from jinja2 import BytecodeCache, Environment, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket

from calibreport.analysis import metrics, wording
from calibreport.analysis.results import ENOUGH_QUESTIONS
from calibreport.render import escape
from calibreport.render.blocks import Block, Fold, Heading, Notes
from calibreport.render.cache import keep, kept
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


class _Compiled(BytecodeCache):
    """Compiling the templates would be a fifth of a small build."""

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(kept(self._name(bucket)) or b"")

    def dump_bytecode(self, bucket: Bucket) -> None:
        keep(self._name(bucket), bucket.bytecode_to_string())

    def _name(self, bucket: Bucket) -> str:
        return f"template-{_versions()}-{bucket.checksum}"


@cache
def _versions() -> str:
    return f"{version('calibreport')}-{version('jinja2')}"


@cache
def loader() -> PackageLoader:
    return PackageLoader("calibreport.templates", ".")


def new_environment(**settings: Any) -> Environment:
    """With what every template may use."""
    environment = Environment(
        loader=loader(),
        bytecode_cache=_Compiled(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **settings,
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
