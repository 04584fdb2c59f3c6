"""A pandas DataFrame. Messages give a row's position, from 1, as its line."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from calibreport.read.formats.chunk import Chunk, Column
from calibreport.read.formats.hints import Hints
from calibreport.read.mapping.roles import role_of
from calibreport.read.sources.inputs import Input, repeated_column

NAME = "DataFrame"

_CHUNK_ROWS = 50_000


def recognises(file: Input, head: bytes) -> bool:
    return file.frame is not None


def read(file: Input) -> Iterator[Chunk]:
    frame = file.frame
    if levels := [n for n in frame.index.names if n is not None and n not in frame.columns]:
        frame = frame.reset_index(levels)
    names = [".".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    for name in names:
        if names.count(name) > 1 and role_of(name)[0]:
            raise repeated_column(name)
    nested = [name for name, kind in zip(names, frame.dtypes, strict=True) if kind.kind == "O"]
    for start in range(0, len(frame), _CHUNK_ROWS):
        part = frame.iloc[start : start + _CHUNK_ROWS]
        columns = {name: _values(part.iloc[:, n]) for n, name in enumerate(names)}
        lines = partial(range, start + 1, start + len(part) + 1)
        yield Chunk(len(part), columns, lines, nested, hints=Hints(stem="model"))


def _values(series: Any) -> Column:
    missing = series.isna().to_numpy()
    if str(series.dtype).lower() in ("float16", "float32"):
        series = series.astype(str)  # Widened to 64 bits, 0.7 would become 0.699999988.
    values = series.to_numpy(object, copy=True)
    values[missing] = None
    cells: list[Any] = values.tolist()
    if str(series.dtype) == "object":
        return [v.tolist() if isinstance(v, np.generic | np.ndarray) else v for v in cells]
    return cells
