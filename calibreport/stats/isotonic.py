"""Isotonic regression by pooling adjacent violators, which spares SciPy's slow import."""

import numpy as np

from calibreport.stats.sample import Floats, Integers


def blocks(right: Floats | Integers, count: Floats | Integers) -> Integers:
    """Where each block starts, once levels are pooled until right / count rises from each to
    the next.

    >>> blocks(np.array([0, 2, 1, 3]), np.array([3, 3, 3, 3])).tolist()
    [0, 1, 3]
    """
    starts = np.arange(len(count))
    # Pooling every falling stretch at once is quick while there are many of them.
    while len(starts) > 32:
        share = right / count
        kept = np.flatnonzero(np.concatenate([[True], share[1:] > share[:-1]]))
        if len(kept) > 0.9 * len(starts):
            break
        starts = starts[kept]
        right, count = np.add.reduceat(right, kept), np.add.reduceat(count, kept)
    stack: list[tuple[int, float, float]] = []
    for start, hits, rows in zip(starts.tolist(), right.tolist(), count.tolist(), strict=True):
        while stack and stack[-1][1] / stack[-1][2] >= hits / rows:
            start, earlier_hits, earlier_rows = stack.pop()
            hits, rows = hits + earlier_hits, rows + earlier_rows
        stack.append((start, hits, rows))
    return np.array([start for start, _, _ in stack])
