"""A pandas DataFrame. Messages give a row's position, from 1, as its line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from calibreport.read.formats.chunk import Chunk, Columns, Deferred
from calibreport.read.formats.hints import Hints
from calibreport.read.mapping.roles import role_of
from calibreport.read.refusals import repeated_column
from calibreport.read.sources.inputs import Input

NAME = "DataFrame"

_CHUNK_ROWS = 50_000


def recognises(file: Input, head: bytes) -> bool:
    return file.frame is not None


def read(file: Input) -> Iterator[Chunk]:
    frame = file.frame
    if levels := [n for n in frame.index.names if n is not None and n not in frame.columns]:
        frame = frame.reset_index(levels)
    names = [".".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    for name, count in Counter(names).items():
        if count > 1 and role_of(name).role:
            raise repeated_column(name)
    nested = [name for n, name in enumerate(names) if _holds_objects(frame.iloc[:, n])]
    for start in range(0, len(frame), _CHUNK_ROWS):
        part = frame.iloc[start : start + _CHUNK_ROWS]
        columns: Columns = {
            name: Deferred(len(part), partial(_cells, part, n)) for n, name in enumerate(names)
        }
        lines = partial(range, start + 1, start + len(part) + 1)
        yield Chunk(len(part), columns, lines, nested, hints=Hints(stem="model"))


def _cells(frame: Any, column: int, rows: Sequence[int] | None) -> list[Any]:
    series = frame.iloc[:, column] if rows is None else frame.iloc[:, column].take(rows)
    missing = series.isna().to_numpy()
    if str(series.dtype).lower() in ("float16", "float32"):
        series = series.astype(str)  # Widened to 64 bits, 0.7 would become 0.699999988.
    values = series.to_numpy(object, copy=True)
    values[missing] = None
    cells: list[Any] = values.tolist()
    if str(series.dtype) == "object":
        return [v.tolist() if isinstance(v, np.generic | np.ndarray) else v for v in cells]
    return cells


def _holds_objects(series: Any) -> bool:
    kind = str(series.dtype)
    return kind.startswith("struct") or (
        kind == "object" and dict in set(map(type, series.to_numpy()))
    )
