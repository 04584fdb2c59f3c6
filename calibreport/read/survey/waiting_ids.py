"""A field of ids, hashed in long stretches, since the runs of a benchmark often repeat them."""

from functools import lru_cache

from calibreport.ids import id_lines, keys_of
from calibreport.read.formats.chunk import Column
from calibreport.read.values.columns import Array

_STRETCH_BYTES = 1 << 18
_keys_of = lru_cache(maxsize=8)(keys_of)


class WaitingIds:
    """The ids of some consecutive rows, which have not been hashed yet."""

    def __init__(self, start: int) -> None:
        self.start = self._end = start
        self._blocks: list[bytes] = []
        self._bytes = 0

    def has_room_at(self, row: int) -> bool:
        return row == self._end and self._bytes < _STRETCH_BYTES

    def add(self, ids: Column) -> None:
        self._blocks.append(id_lines(ids))
        self._bytes += len(self._blocks[-1])
        self._end += len(ids)

    def hashed(self) -> tuple[bytes, Array]:
        block = b"\n".join(self._blocks)
        return block, _keys_of(block)
