import numpy as np
import pytest

from benchmarks.comparisons import caught
from tests.simulated import MODELS


@pytest.mark.parametrize(
    ("name", "sizes", "key"),
    [
        ("calibrated", (1000, 1000), "calibration_error"),
        ("overconfident", (1500, 400), "calibration_error"),
        ("always sure", (1000, 1000), "accuracy"),
    ],
)
def test_the_change_and_the_size_that_a_comparison_names_are_about_right(name, sizes, key):
    for rate in caught(MODELS[name], sizes, key, 50, np.random.default_rng(0)):
        assert 0.7 <= rate < 1
