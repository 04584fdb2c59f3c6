"""What every site needs and no result changes. It is slow to make, so it is kept between builds."""

import hashlib
import json
from collections.abc import Callable
from importlib.metadata import version
from importlib.resources import files
from typing import NamedTuple

from calibreport.render import cache
from calibreport.render.site import drawing


class Asset(NamedTuple):
    name: str
    make: Callable[[], str]

    def kept(self) -> str | None:
        content = cache.kept(self.name)
        return None if content is None else content.decode()

    def make_and_keep(self) -> str:
        text = self.make()
        cache.keep(self.name, text.encode())
        return text


def runtime() -> Asset:
    """The Vega libraries, which the page inlines."""
    return Asset(f"vega-{version('vl-convert-python')}.js", drawing.bundle)


def definitions() -> Asset:
    """Each figure's Vega-Lite by its kind, as JSON. With it, a build need not import Altair."""
    charts = files("calibreport.charts")
    sources = [charts / "theme.py", *sorted((charts / "definitions").iterdir(), key=str)]
    code = b"".join(source.read_bytes() for source in sources if source.name.endswith(".py"))
    return Asset(f"figures-{version('altair')}-{hashlib.sha256(code).hexdigest()[:16]}", _define)


def _define() -> str:
    from altair.utils.schemapi import debug_mode

    from calibreport.charts.definitions import DEFINITIONS

    # The tests validate every definition, which takes longer than a whole build.
    with debug_mode(False):
        specs = {kind: define().to_dict(validate=False) for kind, define in DEFINITIONS.items()}
    for spec in specs.values():
        del spec["$schema"], spec["config"]
    return json.dumps(specs)
