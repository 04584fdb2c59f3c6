import numpy as np
import pytest
from scipy.optimize import isotonic_regression

from calibreport.stats.isotonic import blocks


@pytest.mark.parametrize("levels", [1, 7, 100, 5000])
@pytest.mark.parametrize("noise", [0.001, 0.5])
def test_blocks_give_scipys_fit(levels, noise):
    rng = np.random.default_rng(levels)
    count = rng.integers(1, 9, levels)
    share = np.linspace(0, 1, levels) + rng.normal(0, noise, levels)
    share[-1] = -3  # It pools with a long rising stretch, one level at a time.
    starts = blocks(share * count, count)
    means = np.add.reduceat(share * count, starts) / np.add.reduceat(count, starts)
    fit = np.repeat(means, np.diff(starts, append=levels))
    assert fit == pytest.approx(isotonic_regression(share, weights=count).x)
