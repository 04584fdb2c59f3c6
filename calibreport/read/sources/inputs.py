"""One file to be read, and its bytes: unpacked, in UTF-8 and within the limits."""

import io
import json
import mmap
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar, cast

from msgspec import DecodeError

from calibreport.read.mapping.options import NO_OPTIONS, ReadOptions
from calibreport.read.refusals import UnreadableError
from calibreport.read.sources import limits
from calibreport.text import clean

if TYPE_CHECKING:
    from calibreport.read.sources.packing import zipfile

DATA_SUFFIXES = frozenset(
    {".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".xlsm", ".xls"}
    | {".parquet", ".eval", ".gz", ".zst", ".zstd"}
)
Document = bytes | memoryview
T = TypeVar("T")

ZIP_START = b"PK\x03\x04"
OLD_EXCEL, PARQUET = b"\xd0\xcf\x11\xe0", b"PAR1"
_BINARY = ZIP_START, OLD_EXCEL, PARQUET
BLOCK_BYTES = limits.MB // 2
_HEAD_BYTES = 1 << 16
_GZIP, _ZSTD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_ZIP_FAULTS = (NotImplementedError, RuntimeError, ValueError, OverflowError)


@dataclass(frozen=True)
class Input:
    path: Path
    """As the user gave it, for messages."""
    name: str
    """Relative to the folder that holds all the input, for the report."""
    options: ReadOptions = NO_OPTIONS
    size: int = 0
    is_named: bool = True
    """Given by name, rather than found in a folder."""
    frame: Any = None
    """A DataFrame, which stands in for the file."""

    @cached_property
    def stem(self) -> str:
        """The file's name without suffixes: "gpt-4.1" of "gpt-4.1.jsonl.gz"."""
        stem = self.path
        while stem.suffix.lower() in DATA_SUFFIXES or (
            stem is self.path and stem.suffix[1:].isalpha()
        ):
            stem = Path(stem.stem)
        return stem.name

    @property
    def claims_to_be_data(self) -> bool:
        return self.is_named or self.path.suffix.lower() in DATA_SUFFIXES

    def place(self, line: int | str | None = None) -> str:
        return clean(str(self.path) if line is None else f"{self.path}:{line}")

    def head(self) -> bytes:
        """The start of the content, by which its format is recognised."""
        if self.frame is not None:
            return b""
        with self.open() as stream:
            return stream.read(_HEAD_BYTES)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The content. Only a plain UTF-8 file gives a stream that can seek."""
        with ExitStack() as stack, reading_faults():
            stream: Any = stack.enter_context(self.path.open("rb"))
            magic = stream.peek(4)[:4]
            if magic.startswith((_GZIP, _ZSTD)):
                from calibreport.read.sources import packing

                stack.enter_context(reading_faults(*packing.FAULTS))
                stream = packing.unpacked(stream, is_gzip=magic.startswith(_GZIP))
                stream = _Stream.of(self._limited(stack.enter_context(stream)))
            encoding = self.options.encoding or json.detect_encoding(stream.peek(4)[:4])
            if encoding.startswith("utf-8"):
                stream.read(len(BOM_UTF8) * stream.peek(3).startswith(BOM_UTF8))
            elif not magic.startswith(_BINARY):
                text = stack.enter_context(io.TextIOWrapper(stream, encoding, "replace", ""))
                stream = _Stream.of(iter(lambda: text.read(_HEAD_BYTES).encode(), b""))
            yield stream

    def read_whole(self) -> Document:
        with self.open() as stream:
            most = limits.DOCUMENT_BYTES if stream.seekable() else limits.UNPACKED_BYTES
            if stream.seekable() and self.size <= most:
                view = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
                return view[stream.tell() :]
            whole = io.BytesIO()
            while self.size <= most and whole.tell() <= most:
                if not whole.write(stream.read(BLOCK_BYTES)):
                    return whole.getvalue()
        raise UnreadableError(
            f"a JSON document may be up to {most // limits.MB:,} MB, and this is larger. "
            "Write it as JSONL, one row a line."
        )

    def read_beside(self, path: Path, decode: Callable[[Document], T]) -> T:
        """A file that says what was run. If it is damaged, two runs could pass for one."""
        try:
            return decode(replace(self, path=path, size=path.stat().st_size).read_whole())
        except (UnreadableError, DecodeError, ValueError, RecursionError) as error:
            raise UnreadableError(f"{path.name} beside it cannot be read: {error}") from None

    @contextmanager
    def open_zip(self) -> Iterator["zipfile.ZipFile"]:
        from calibreport.read.sources.packing import FAULTS, zipfile

        with reading_faults(*FAULTS, *_ZIP_FAULTS), zipfile.ZipFile(self.path) as archive:
            sizes = [member.file_size for member in archive.infolist()]
            self.check_unpacked(sum(sizes))
            if max(sizes, default=0) > limits.UNPACKED_BYTES:
                raise _too_large(limits.UNPACKED_BYTES)
            yield archive

    def check_unpacked(self, size: int) -> None:
        if size > (most := max(limits.UNPACKED_BYTES, self.size * limits.UNPACKED_RATIO)):
            raise _too_large(most)

    def _limited(self, stream: IO[bytes]) -> Iterator[bytes]:
        while block := stream.read(_HEAD_BYTES):
            self.check_unpacked(stream.tell())
            yield block


def _too_large(most: int) -> UnreadableError:
    return UnreadableError(
        f"it unpacks to over {most // limits.MB:,} MB, the limit for this file. "
        "Unpack it first, or split it."
    )


@contextmanager
def reading_faults(*others: type[BaseException]) -> Iterator[None]:
    """Turn what the system and the libraries raise over a bad file into UnreadableError."""
    faults: tuple[type[BaseException], ...] = (OSError, EOFError, zlib.error, *others)
    try:
        yield
    except faults as error:
        if getattr(error, "strerror", None):
            raise UnreadableError(f"{cast(OSError, error).strerror}.") from None
        raise UnreadableError(
            f"the file is damaged or cut off ({clean(str(error))[:100]}). Copy or export it again."
        ) from None


class _Stream(io.RawIOBase):
    """Blocks of bytes as a file."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._block = blocks, io.BytesIO()

    @classmethod
    def of(cls, blocks: Iterator[bytes]) -> IO[bytes]:
        return io.BufferedReader(cls(blocks))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (size := self._block.readinto(buffer)):
            self._block = io.BytesIO(next(self._blocks, b""))
        return size or self._block.readinto(buffer)
