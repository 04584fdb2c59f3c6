"""What every site needs and no result changes. It is slow to make, so it is kept between builds."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import platformdirs

from calibreport.render.site import drawing


class Asset(NamedTuple):
    name: str
    """It changes with anything that the text depends on."""
    make: Callable[[], str]

    def kept(self) -> str | None:
        try:
            return gzip.decompress(self._path().read_bytes()).decode()
        except (OSError, EOFError, zlib.error):
            return None

    def make_and_keep(self) -> str:
        text, path = self.make(), self._path()
        # A home folder that cannot be written to only makes the next build slower.
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=path.parent) as folder:
                whole = Path(folder, path.name)
                whole.write_bytes(gzip.compress(text.encode(), compresslevel=1))
                whole.replace(path)
        return text

    def _path(self) -> Path:
        return platformdirs.user_cache_path("calibreport") / f"{self.name}.gz"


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
