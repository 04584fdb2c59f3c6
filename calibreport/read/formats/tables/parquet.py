"""Parquet, which needs the `parquet` extra."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any

from calibreport.read.formats.chunk import Chunk, Columns
from calibreport.read.sources.inputs import PARQUET, Input, UnreadableError, reading_faults

NAME = "Parquet"

_CHUNK_ROWS = 8192


def recognises(file: Input, head: bytes) -> bool:
    return head.startswith(PARQUET)


def read(file: Input) -> Iterator[Chunk]:
    try:
        arrow, parquet = import_module("pyarrow"), import_module("pyarrow.parquet")
    except ImportError:
        raise UnreadableError("Parquet needs one more package: pip install pyarrow") from None
    with (
        reading_faults(arrow.ArrowException, ValueError, OverflowError),
        parquet.ParquetFile(file.path) as table,
    ):
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        file.check_unpacked(sum(group.total_byte_size for group in groups))
        row = 1
        for batch in table.iter_batches(_CHUNK_ROWS, use_threads=False):
            names, size = batch.schema.names, batch.num_rows
            columns: Columns = dict(zip(names, map(_values, batch.columns), strict=True))
            nested = [field.name for field in batch.schema if field.type.num_fields]
            yield Chunk(size, columns, partial(range, row, row + size), nested)
            row += size


def _values(column: Any) -> Any:
    # Widened to 64 bits, 0.7 would become 0.699999988 and change bins.
    return (column.cast("string") if column.type == "float32" else column).to_pylist()
