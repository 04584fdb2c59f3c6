"""Put the views into one file with their styles, scripts and data, so that it needs no network."""

import base64
import hashlib
import re
from collections.abc import Iterable, Mapping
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
    """A file of the site that the page holds too, while it has room. Otherwise it links to it."""

    inside: str
    outside: str


def slot(name: str) -> Markup:
    """Where the extra of this name is to go."""
    return Markup("\0{}\0").format(name)


def picture(path: str, svg: str) -> Extra:
    return Extra(svg, f'<a href="{path}">Open this figure</a>')


def download(name: str, text: str, room: int) -> Extra:
    outside = f'<a href="{name}" download>{name}<small>every model</small></a>'
    # Packing what cannot fit would only take time. These files shrink to about a seventh.
    if len(text) > 7 * room:
        return Extra(outside, outside)
    content = packed(text.encode())
    return Extra(f'<button type="button" name="{name}" value="{content}">{name}</button>', outside)


def filled(page: str, extras: Mapping[str, Extra]) -> str:
    """The page with its slots filled. The first extras have the first claim to the room."""
    room = room_in(page) - sum(len(extra.outside) for extra in extras.values())
    chosen = {}
    for name, extra in extras.items():
        size = len(extra.inside.encode())
        chosen[name] = extra.inside if size <= room else extra.outside
        room -= size * (size <= room)
    return _SLOT.sub(lambda found: chosen[found[1]], page)


def room_in(page: str) -> int:
    return MOST_BYTES - len(page.encode())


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
