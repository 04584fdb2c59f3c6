import numpy as np
import pytest

from benchmarks.comparisons import caught
from calibreport.analysis.compare.judging import judge
from calibreport.analysis.compare.pairs import full_contrast
from calibreport.analysis.compare.power import Sensitivity
from calibreport.analysis.measuring import measure
from calibreport.analysis.options import ReportOptions
from calibreport.stats.change import Difference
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


def test_a_large_run_has_the_textbook_power():
    found = Difference(before=0.8, after=0.8, deviation=0.01, expected=0)
    assert Sensitivity(found, 0.05, 10**8).detectable() == pytest.approx(0.028, abs=1e-4)


def test_a_change_must_be_larger_to_show_among_many_comparisons():
    rng = np.random.default_rng(0)
    sides = [MODELS["overconfident"].run(rng, 1000) for _ in range(2)]
    pair, each = tuple(measure(side, ReportOptions()) for side in sides), full_contrast(*sides)
    alone, among = (judge([pair] * n, [each] * n)[0].changes["accuracy"] for n in (1, 30))
    assert among.detectable > 1.2 * alone.detectable
