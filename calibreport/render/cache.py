"""Keep between builds what is slow to make and never depends on the results."""

import gzip
import zlib
from contextlib import suppress
from pathlib import Path

import platformdirs

from calibreport.replacing import replace_file


def kept(name: str) -> bytes | None:
    """None if it is missing or damaged. A name must change with whatever the content rests on."""
    try:
        return gzip.decompress(_path(name).read_bytes())
    except (OSError, EOFError, zlib.error):
        return None


def keep(name: str, content: bytes) -> None:
    # A home folder that cannot be written to only makes the next build slower.
    with suppress(OSError):
        _path(name).parent.mkdir(parents=True, exist_ok=True)
        replace_file(_path(name), gzip.compress(content, compresslevel=1))


def _path(name: str) -> Path:
    return platformdirs.user_cache_path("calibreport") / f"{name}.gz"
