from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibreport.analysis.compare.variants import variant_pairs
from calibreport.analysis.ordering import natural_key
from calibreport.answers import RunName


@pytest.mark.parametrize(
    "labels",
    [
        ["step 500", "step 1000", "step 1,500", "step 2k"],
        ["ckpt-9", "ckpt-10", "ckpt-10-ema"],
        ["-2", "-1", "0", "0.25", "0.5", "10"],
        ["lr=3e-5", "lr=1e-4", "lr=0.001"],
        ["500M", "1.5B", "8B", "70B"],
        ["v1.9", "v1.10", "v2"],
        ["1.9.3", "1.10.0"],
        ["2023-12-31", "2024-2-1", "2024-10", "2024/11/05"],
        ["December 2023", "Jan 5, 2024", "9 Feb 2024", "April 2024"],
        ["alpha", "Beta", "gamma"],
    ],
)
def test_numbers_and_dates_sort_by_value(labels):
    assert all(natural_key(a) < natural_key(b) for a, b in pairwise(labels))


@given(st.lists(st.text("0123456789.,-/ ekvmay²٣", max_size=12), unique=True))
def test_any_labels_have_one_order(labels):
    ordered = sorted(labels, key=natural_key)
    assert all(natural_key(a) < natural_key(b) for a, b in pairwise(ordered))


def test_the_earliest_step_is_the_baseline():
    names = [RunName("m", "b", f"step {step}") for step in (1000, 2000, 500)]
    assert variant_pairs(names, None) == [(names[2], names[0]), (names[2], names[1])]
