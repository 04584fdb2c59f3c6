"""The figure that the Humanity's Last Exam script reports, quirks included."""

import math

import numpy as np

from calibreport.stats.bins import cut
from calibreport.stats.calibration import random_baseline
from calibreport.stats.sample import Flags, Floats

BIN_SIZE = 100


def hle_figures(recorded: Floats, correct: Flags) -> tuple[float, float] | None:
    """The script's error and the random baseline over its bins; None under 200 rows.

    Like `calib_err` in hendrycks/outlier-exposure, this counts a missing confidence as 100%,
    leaves out the most confident bin and divides by all rows. The script lets a sort break
    ties, so this is the root mean square of its figure over every order of the tied rows.
    """
    rows = len(correct)
    if rows < 2 * BIN_SIZE:
        return None
    edges = cut(rows, BIN_SIZE)[:-1]
    confidence = np.where(np.isnan(recorded), 1.0, recorded)
    right = confidence[correct]
    right.sort()
    confidence.sort()
    # Only a tie that an edge cuts through has an order that matters.
    start, end = (confidence.searchsorted(confidence[edges], side) for side in ("left", "right"))
    below, up_to = (right.searchsorted(confidence[edges], side) for side in ("left", "right"))
    tied = end - start
    accuracy = (up_to - below) / tied
    expected = np.diff(below + accuracy * (edges - start))
    gaps = confidence[: edges[-1]].reshape(-1, BIN_SIZE).sum(axis=1) - expected
    # A bin draws rows, without replacement, from the tie at each of its two edges.
    spread = accuracy * (1 - accuracy) / np.maximum(tied - 1, 1)
    first = np.minimum(end[:-1] - edges[:-1], BIN_SIZE)
    last = np.minimum(edges[1:] - start[1:], BIN_SIZE - first)
    variance = spread[:-1] @ (first * (tied[:-1] - first)) + spread[1:] @ (last * (tied[1:] - last))
    error = math.sqrt((gaps @ gaps + variance) / BIN_SIZE / rows)
    return error, random_baseline(float(correct.mean()), rows, edges)
