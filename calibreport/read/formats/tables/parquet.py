"""Parquet, which needs the `parquet` extra."""

from collections.abc import Iterator, Sequence
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from calibreport.read.formats.chunk import Chunk, Columns, Deferred
from calibreport.read.refusals import UnreadableError
from calibreport.read.sources.inputs import PARQUET, Input, reading_faults

NAME = "Parquet"

_CHUNK_ROWS, _CHUNK_BYTES = 8192, 16 << 20


def recognises(file: Input, head: bytes) -> bool:
    return head.startswith(PARQUET)


def read(file: Input) -> Iterator[Chunk]:
    try:
        arrow, parquet = import_module("pyarrow"), import_module("pyarrow.parquet")
    except ImportError:
        raise UnreadableError("Parquet needs one more package: pip install pyarrow") from None
    faults = arrow.ArrowException, ValueError, OverflowError
    with (
        reading_faults(*faults),
        parquet.ParquetFile(file.path, buffer_size=1 << 16, pre_buffer=False) as table,
    ):
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        file.check_unpacked(unpacked := sum(group.total_byte_size for group in groups))
        row_bytes = max(
            unpacked // max(table.metadata.num_rows, 1), 8 * table.metadata.num_columns, 1
        )
        row, most = 1, min(_CHUNK_BYTES // row_bytes + 1, _CHUNK_ROWS)
        for batch in table.iter_batches(most, use_threads=False):
            size = batch.num_rows
            columns: Columns = {
                name: Deferred(size, partial(_cells, column, faults))
                for name, column in zip(batch.schema.names, batch.columns, strict=True)
            }
            nested = [field.name for field in batch.schema if arrow.types.is_struct(field.type)]
            yield Chunk(size, columns, partial(range, row, row + size), nested)
            row += size


def _cells(column: Any, faults: Sequence[type[Exception]], rows: Sequence[int] | None) -> Any:
    with reading_faults(*faults):
        column = column if rows is None else column.take(np.array(rows, np.intp))
        # Widened to 64 bits, 0.7 would become 0.699999988 and change bins.
        return (column.cast("string") if column.type == "float32" else column).to_pylist()
