import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from calibreport.stats.proportions import wilson


@given(st.integers(1, 400), st.floats(0, 1))
def test_proportions_agree_with_scipy(trials, share):
    right = round(share * trials)
    expected = binomtest(right, trials).proportion_ci(method="wilson")
    assert wilson(right / trials, trials) == pytest.approx(tuple(expected), abs=1e-9)
