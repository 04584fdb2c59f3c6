"""Put the views into one file with their styles, scripts and data, so that it needs no network."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from jinja2 import Environment
from markupsafe import Markup

from calibreport.charts.colours import PALETTE
from calibreport.render import escape
from calibreport.render.document import loader, new_environment
from calibreport.render.site.page_data import packed

MOST_BYTES = 9_500_000
STYLES = ("base", "header", "views", "tables", "figures", "narrow", "print")
SCRIPTS = (
    "dom",
    "data",
    "address",
    "menus",
    "filter",
    "tables",
    "drawing",
    "tooltips",
    "figures",
    "downloads",
    "model",
    "compare",
    "main",
)
"""Each after those that it imports."""

_MODULE_SYNTAX = re.compile(r"^import [^;]+;\n|^export ", re.MULTILINE)
# Escaped text holds no control character, so a user cannot forge this.
_SLOT = re.compile(r"\0([^\0]+)\0")


class Extra(NamedTuple):
    """A part that the page holds while it has room, and the smaller thing that stands in for it."""

    whole: str
    stand_in: Callable[[], str]


def slot(name: str) -> Markup:
    """Where the extra of this name is to go."""
    return Markup("\0{}\0").format(name)


def folded_table(html: str) -> Extra:
    note = "<noscript>This report is too large to show these without JavaScript.</noscript>"
    return Extra(html, lambda: f'<div data-packed="{packed(html.encode())}">{note}</div>')


def picture(path: str, svg: str) -> Extra:
    return Extra(svg, lambda: f'<a href="{path}">Open this figure</a>')


def download(name: str, text: str) -> Extra:
    link = f'<a href="{name}" download>{name}<small>every model</small></a>'
    if len(text) > MOST_BYTES:  # Packing what will not be kept would only take time.
        return Extra(link, lambda: link)
    button = f'<button type="button" name="{name}" value="{packed(text.encode())}">{name}</button>'
    return Extra(button, lambda: link)


def filled(page: str, extras: Mapping[str, Extra]) -> str:
    """The page with its slots filled. While it is too large, the last extras give way."""
    chosen = {name: extra.whole for name, extra in extras.items()}
    excess = sum(len(text.encode()) for text in (page, *chosen.values())) - MOST_BYTES
    for name, extra in reversed(list(extras.items())):
        if excess > 0:
            chosen[name] = extra.stand_in()
            excess -= len(extra.whole.encode()) - len(chosen[name])
    return _SLOT.sub(lambda found: chosen[found[1]], page)


def frame(runtime: str) -> dict[str, object]:
    """What templates/page/frame.html.j2 needs, whatever the page is about."""
    early = _source("scripts/theme.js")
    scripts = [escape.script(runtime), escape.script(_bundle(SCRIPTS))]
    colours = "".join(f".c{at}{{--colour:{colour}}}" for at, colour in enumerate(PALETTE))
    digests = (hashlib.sha256(script.encode()).digest() for script in (early, *scripts))
    return {
        "style": Markup("".join(_source(f"styles/{name}.css") for name in STYLES) + colours),
        "early_script": Markup(early),
        "scripts": list(map(Markup, scripts)),
        "script_hashes": [base64.b64encode(digest).decode() for digest in digests],
    }


@cache
def environment() -> Environment:
    made = new_environment(autoescape=True)
    made.globals["slot"] = slot
    made.filters["markdown"] = _from_markdown
    return made


def _from_markdown(text: str) -> Markup:
    from markdown_it import MarkdownIt  # Most reports have no Markdown to show.

    # No raw HTML, and no images, since each would be a request.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return Markup(parser.disable("image").render(text).replace(escape.JOINER, ""))


def _bundle(names: Iterable[str]) -> str:
    """Modules as one, since a page with no requests cannot import. They share their names."""
    return "\n".join(_MODULE_SYNTAX.sub("", _source(f"scripts/{name}.js")) for name in names)


def _source(name: str) -> str:
    return loader().get_source(environment(), name)[0]
