"""An array that is filled a chunk at a time, and may have nothing for long stretches."""

import numpy as np

from calibreport.read.values.columns import Array


class GrowingArray:
    def __init__(self, dtype: np.dtype) -> None:
        self._dtype = dtype
        # A bytearray grows in place, where joining arrays would need twice the memory.
        self._stretches: list[tuple[int, bytearray]] = []
        self._end = -1
        self.rows_set = 0

    def put(self, start: int, values: Array) -> None:
        """Set the rows from `start` on, which lie after all that have been set."""
        if start != self._end:
            self._stretches.append((start, bytearray()))
        self._stretches[-1][1].extend(values.view(np.uint8).data)
        self._end = start + len(values)
        self.rows_set += len(values)

    def finished(self, size: int) -> Array:
        """The array, with 0 in the rows that were never set."""
        parts = [(start, np.frombuffer(data, self._dtype)) for start, data in self._stretches]
        if len(parts[0][1]) == size:
            return parts[0][1]
        whole = np.zeros(size, self._dtype)
        for start, values in parts:
            whole[start : start + len(values)] = values
        return whole
