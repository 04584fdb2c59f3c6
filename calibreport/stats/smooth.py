"""Smooth ECE, from Błasiok and Nakkiran (2023)."""

import numpy as np

from calibreport.stats.sample import Floats, Sample, chunks

_STEPS = 200
_DISTANCES = np.linspace(-0.5, 0.5, _STEPS + 1)
_TOLERANCE = 3e-4


def smooth_ece(sample: Sample) -> float:
    """The mean absolute gap after smoothing by a reflected Gaussian, at the bandwidth that
    equals the result.

    It follows the authors' relplot, whose kernel stops at a distance of a half, and whose grid
    gives half weight to a confidence of 0 or 1.
    """
    levels = sample.levels
    weight = np.minimum(0.5 + 500 * np.minimum(levels, 1 - levels), 1)
    rows = _reflected_grid(levels, weight * sample.count)
    excess = _reflected_grid(levels, weight * (levels * sample.count - sample.right))
    # The error falls as the bandwidth grows, so the answer lies between any one and its error.
    low, high, bandwidth = 0.0, 1.0, max(abs(sample.mean_confidence - sample.accuracy), 0.02)
    while high - low > _TOLERANCE:
        kernel = np.exp(-((_DISTANCES / bandwidth) ** 2) / 2)
        gaps, density = (np.convolve(each, kernel, "valid") for each in (excess, rows))
        error = float(np.abs(gaps).sum() / density.sum())
        low, high = max(low, min(error, bandwidth)), min(high, max(error, bandwidth))
        bandwidth = (low + high) / 2
    return error


def _reflected_grid(levels: Floats, values: Floats) -> Floats:
    """Share each value between its two nearest points, and mirror half the grid at each end."""
    grid = np.zeros(_STEPS + 1)
    for part in chunks(len(levels)):
        below = np.minimum((levels[part] * _STEPS).astype(int), _STEPS - 1)
        above = values[part] * (levels[part] * _STEPS - below)
        grid[:-1] += np.bincount(below, values[part] - above, _STEPS)
        grid[1:] += np.bincount(below, above, _STEPS)
    grid[::_STEPS] *= 2  # An end lies on its own mirror image.
    return np.concatenate([grid[_STEPS // 2 : 0 : -1], grid, grid[-2 : _STEPS // 2 - 1 : -1]])
