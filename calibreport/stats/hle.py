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
    lets NumPy's sort break ties, leaves out the most confident bin and divides by all rows.
    """
    rows = len(correct)
    if rows < 2 * BIN_SIZE:
        return None
    edges = cut(rows, BIN_SIZE)[:-1]
    confidence = np.where(np.isnan(recorded), 1.0, recorded)
    outcomes = correct[np.argsort(confidence)]
    confidence.sort()
    confidence -= outcomes
    gaps = confidence[: edges[-1]].reshape(-1, BIN_SIZE).mean(axis=1)
    error = math.sqrt(BIN_SIZE * float(gaps @ gaps) / rows)
    return error, random_baseline(float(correct.mean()), rows, edges)
