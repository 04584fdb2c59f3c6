"""The libraries for compressed files, which are imported only when such a file is met."""

import gzip
import sys
from typing import IO, Any

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile

__all__ = ["FAULTS", "unpacked", "zipfile", "zstd"]

FAULTS = zstd.ZstdError, zipfile.BadZipFile


def unpacked(stream: IO[bytes], *, is_gzip: bool) -> Any:
    return gzip.open(stream) if is_gzip else zstd.open(stream)
