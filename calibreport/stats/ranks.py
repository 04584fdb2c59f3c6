"""Ranks that claim no more than the intervals support."""

import numpy as np

from calibreport.stats.sample import Floats, Integers


def ranks(estimate: Floats, low: Floats, high: Floats) -> Integers:
    """1 + the runs whose interval is wholly lower, but never ahead of a lower estimate.

    >>> ranks(np.array([1.0, 2, 5]), np.array([0.0, 1, 4]), np.array([2.0, 3, 6])).tolist()
    [1, 1, 3]
    """
    best_possible = 1 + np.searchsorted(np.sort(high), low)
    order = np.argsort(estimate)
    worst_so_far = np.concatenate([[1], np.maximum.accumulate(best_possible[order])])
    placed: Integers = np.maximum(
        best_possible, worst_so_far[np.searchsorted(estimate[order], estimate)]
    )
    return placed
