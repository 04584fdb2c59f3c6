"""The Vega runtime that the page inlines. It takes a second to bundle and never varies."""

import gzip
import zlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs


def cached_runtime() -> str | None:
    try:
        return gzip.decompress(_path().read_bytes()).decode()
    except (OSError, EOFError, zlib.error):
        return None


def bundle_runtime() -> str:
    import vl_convert  # In a worker.

    runtime = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    path = _path()
    # A home folder that cannot be written to only makes the next build slower.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:
            whole = Path(folder, path.name)
            whole.write_bytes(gzip.compress(runtime.encode(), compresslevel=1))
            whole.replace(path)
    return runtime


def _path() -> Path:
    return (
        platformdirs.user_cache_path("calibreport") / f"vega-{version('vl-convert-python')}.js.gz"
    )
