"""Draw Vega-Lite as SVG. This runs in a worker, and only the worker loads the renderer."""

import re
from typing import Any

_TEXT_CONTENT = re.compile(r"(>[^<]+<)")
_LONG_DECIMAL = re.compile(r"(\.\d\d)\d+")
_UNUSED = re.compile(
    r' (?:class|pointer-events|role|aria-\w+)="[^"]*"| opacity="1"|<path d=""[^>]*/>'
)
_FONT = re.compile(r' font-family="[^"]*"')


def start() -> None:
    """Start the JavaScript engine and let it see each kind of mark once."""
    import vl_convert

    layers: list[object] = [{"mark": mark, "encoding": {}} for mark in ("point", "rect", "line")]
    vl_convert.vegalite_to_svg({"data": {"values": [{}]}, "layer": layers})


def draw(spec: dict[str, Any]) -> str:
    import vl_convert

    svg = vl_convert.vegalite_to_svg(spec | {"layer": list(map(_for_paper, spec["layer"]))})
    # Odd pieces are the text between tags, which may be a user's and must not be touched.
    pieces = _TEXT_CONTENT.split(svg)
    markup = "\0".join(pieces[::2]).replace(' font-size="-', ' font-size="')
    markup = _FONT.sub("", _UNUSED.sub("", _LONG_DECIMAL.sub(r"\1", markup)))
    markup = markup.replace("<svg ", f'<svg font-family="{spec["config"]["font"]}" ', 1)
    pieces[::2] = markup.split("\0")
    return "".join(pieces) + "\n"


def _for_paper(layer: dict[str, Any]) -> dict[str, Any]:
    """Drop tooltips, and negate font sizes until `draw` restores them.

    Measuring a label costs vl-convert thirty times as much as drawing it, and no layout here
    depends on the result. It does not measure text whose size is not positive.
    """
    mark = {name: value for name, value in layer["mark"].items() if name != "tooltip"}
    if mark["type"] == "text":
        mark["fontSize"] = -mark["fontSize"]
    return layer | {"mark": mark}
