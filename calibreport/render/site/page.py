"""Write blocks as one HTML file that needs no network and no JavaScript."""

import base64
import gzip
import hashlib
from collections.abc import Mapping, Sequence
from functools import cache

import msgspec
from jinja2 import Environment
from markdown_it import MarkdownIt
from markupsafe import Markup

from calibreport.charts.figure import MOST_ROWS, drawing_spec
from calibreport.charts.theme import SHAPES
from calibreport.render import escape
from calibreport.render.blocks import Block, Heading, Overlay, Picture
from calibreport.render.document import loader, new_environment
from calibreport.render.site.renderer import Renderer


def to_page(
    blocks: Sequence[Block],
    renderer: Renderer,
    models: Mapping[str, tuple[str, str | None]],
    downloads: Mapping[str, str],
) -> str:
    """`models` gives each model's label and colour; `downloads`, the data files to embed."""
    data = _json(_page_data(blocks, downloads) | {"models": list(models)})
    template = _environment().get_template("page.html.j2")
    style, code = _asset("page.css"), _asset("page.js")
    scripts = [escape.script(renderer.runtime()), escape.script(code)]
    headings = [block for block in blocks if isinstance(block, Heading)]
    return template.render(
        title=headings[0].text,
        sections=[heading for heading in headings if heading.level == 2],
        blocks=[(type(block).__name__, block) for block in blocks],
        models={name: (at, *model) for at, (name, model) in enumerate(models.items())},
        downloads=list(downloads),
        style=Markup(style),
        data=Markup(data),
        scripts=list(map(Markup, scripts)),
        script_hashes=[_base64(hashlib.sha256(script.encode()).digest()) for script in scripts],
    )


def _page_data(blocks: Sequence[Block], downloads: Mapping[str, str]) -> dict[str, object]:
    figures = {
        block.name if isinstance(block, Picture) else "": block.figure
        for block in blocks
        if isinstance(block, Picture | Overlay)
    }
    return {
        "mostRows": MOST_ROWS,
        "shapes": SHAPES,
        "drawings": {f.drawing.__name__: drawing_spec(f.drawing) for f in figures.values()},
        "figures": {
            name: {
                "drawing": f.drawing.__name__,
                "rows": f.rows,
                "key": f.key,
                "settings": f.settings,
                "width": f.width,
            }
            for name, f in figures.items()
        },
        "downloads": {
            name: _base64(gzip.compress(text.encode(), compresslevel=1, mtime=0))
            for name, text in downloads.items()
        },
    }


@cache
def _environment() -> Environment:
    # No raw HTML, and no images, since each would be a request.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.disable("image")
    environment = new_environment(autoescape=True)
    environment.filters["markdown"] = lambda text: Markup(
        parser.render(text).replace(escape.JOINER, "")
    )
    return environment


def _asset(name: str) -> str:
    return loader().get_source(_environment(), name)[0]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode().replace("<", "\\u003c")


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
