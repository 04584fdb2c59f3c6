import numpy as np
import pytest

from calibreport.stats.hle import hle_figures


def test_the_hle_figure_keeps_the_scripts_quirks():
    confidence = np.repeat([0.2, 0.6, 1.0], [100, 100, 150])
    wrong = np.zeros(350, dtype=bool)
    # The 150 most confident rows are left out, yet the sum is divided by all 350.
    expected = np.sqrt((100 * 0.2**2 + 100 * 0.6**2) / 350)
    assert hle_figures(confidence, wrong)[0] == pytest.approx(expected)
    unstated = np.where(confidence == 0.2, np.nan, confidence)
    assert hle_figures(unstated, wrong)[0] == pytest.approx(np.sqrt((36 + 100) / 350))
    assert hle_figures(confidence[:199], wrong[:199]) is None


@pytest.mark.parametrize("levels", [1, 3, 12, 10**9])
def test_the_hle_figure_is_the_scripts_root_mean_square_over_tie_orders(levels):
    rng = np.random.default_rng(levels)
    confidence = np.ceil(rng.random(640) * levels) / levels * 0.9
    correct = rng.random(640) < confidence
    orders = np.argsort(confidence + 1e-12 * rng.random((4000, 640)))
    gaps = (confidence - correct)[orders[:, :500]].reshape(-1, 5, 100).mean(axis=2)
    expected = np.sqrt((gaps**2).sum(axis=1).mean() * 100 / 640)
    assert hle_figures(confidence, correct)[0] == pytest.approx(expected, rel=0.015)
