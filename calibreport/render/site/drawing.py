"""Draw Vega-Lite as SVG, PNG or PDF. This runs in a worker, which alone loads the renderer."""

import re
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from calibreport.charts.theme import FONT

_TEXT_CONTENT = re.compile(r"(>[^<]+<)")
_LONG_DECIMAL = re.compile(r"(\.\d\d)\d+")
_UNUSED = re.compile(
    r' (?:class|pointer-events|role|aria-\w+|font-family)="[^"]*"| (?:fill-)?opacity="1"'
    r'| transform="translate\(0,0\)"|<path [^>]*\bd="(?:M0,0h0v0h0Z)?"[^>]*/>'
)
_EMPTY_GROUP = re.compile(r"<g/>|<g></g>")


def start(heap_megabytes: int | None) -> None:
    """Start the JavaScript engine, and let it meet a chart."""
    _renderer().configure(max_v8_heap_size_mb=heap_megabytes)
    x = {"field": "x", "type": "quantitative"}
    layers = [{"mark": mark, "encoding": {"x": x}} for mark in ("point", "rect", "line")]
    _renderer().vegalite_to_svg({"data": {"values": [{"x": 1}]}, "layer": layers})


def svg(spec: str, rows: list[dict[str, Any]]) -> str:
    """`spec` is Vega-Lite as JSON, whose data is named "rows"."""
    vega = _compiled(spec)
    data = [each | {"values": rows} if each["name"] == "rows" else each for each in vega["data"]]
    return _compact(_renderer().vega_to_svg(vega | {"data": data}))


def image(spec: dict[str, Any], form: str, scale: int) -> bytes:
    if form == "pdf":
        return bytes(_renderer().vegalite_to_pdf(spec))
    return bytes(_renderer().vegalite_to_png(spec, scale=scale))


def bundle() -> str:
    """The Vega libraries, as one script."""
    return str(_renderer().javascript_bundle("window.vegaEmbed = vegaEmbed;"))


def _renderer() -> ModuleType:
    return import_module("vl_convert")


@cache
def _compiled(spec: str) -> dict[str, Any]:
    return dict(_renderer().vegalite_to_vega(spec))


def _compact(drawn: str) -> str:
    """The same picture in about half the bytes."""
    # Odd pieces are the text between tags, which may be a user's and must not be touched.
    pieces = _TEXT_CONTENT.split(drawn)
    markup = _EMPTY_GROUP.sub("", _UNUSED.sub("", _LONG_DECIMAL.sub(r"\1", "\0".join(pieces[::2]))))
    pieces[::2] = markup.replace("<svg ", f'<svg font-family="{FONT}" ', 1).split("\0")
    return "".join(pieces) + "\n"
