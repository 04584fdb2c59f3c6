import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from calibreport.stats.decisions.tally import FINE_GROUPS, Tally, one_attempt_each
from calibreport.stats.decisions.thresholds import Candidates, _allowances, loosest_safe


def candidates(answers, errors):
    return Candidates(list(range(len(answers), 0, -1)), list(answers), list(errors))


def passes(answers, errors, risk):
    return loosest_safe(candidates(answers, errors), risk)


def exact_chance_of_a_false_promise(sizes, rates, risk):
    """By trying every count of errors in every group that is not too unlikely to matter."""
    answers = np.cumsum(sizes).tolist()
    unsafe = np.cumsum(np.multiply(sizes, rates)) >= risk * np.array(answers) - 1e-9
    outcomes = [((0,), 1.0)]
    for size, rate in zip(sizes, rates, strict=True):
        chances = binom.pmf(np.arange(size + 1), size, rate).tolist()
        outcomes = [
            ((*errors, errors[-1] + more), so_far * chance)
            for errors, so_far in outcomes
            for more, chance in enumerate(chances)
            if so_far * chance > 1e-7
        ]
    found = ((passes(answers, errors[1:], risk), chance) for errors, chance in outcomes)
    return sum(chance for position, chance in found if position is not None and unsafe[position])


@pytest.mark.parametrize(
    ("sizes", "rates"),
    [
        ((59,), (0.05,)),
        ((80, 80, 160), (0.05, 0.05, 0.05)),
        ((100, 150, 250), (0.05, 0.05, 0.05)),
        ((125, 1500), (0.05, 0.05)),
        ((100, 100, 100), (0.0, 0.1, 0.05)),
        ((100, 200, 100), (0.08, 0.01, 0.1)),
    ],
)
def test_the_exact_chance_of_a_false_promise_is_under_5_percent(sizes, rates):
    assert 0.005 < exact_chance_of_a_false_promise(sizes, rates, 0.05) <= 0.05


@given(
    st.lists(st.integers(1, 30) | st.integers(1, 3000), min_size=1, max_size=40),
    st.sampled_from([0.01, 0.05, 0.4]),
)
def test_the_starts_share_the_doubt_exactly(sizes, risk):
    given = _allowances(candidates(np.cumsum(sizes).tolist(), sizes), risk, 0.05)
    assert sum(given.values()) == pytest.approx(0.05)
    assert min(given.values()) >= 0


def test_a_faultless_run_needs_no_more_answers_than_a_single_test_would():
    assert passes(range(1, 59), [0] * 58, 0.05) is None
    assert passes(range(1, 60), [0] * 59, 0.05) == 58


def test_a_bad_patch_at_the_top_does_not_hide_a_safe_threshold_below_it():
    assert passes([100, 400, 1000], [12, 14, 20], 0.05) == 2


def test_allowance_that_one_start_cannot_use_goes_to_the_next():
    unused = 0.05 - binom.cdf(0, 100, 0.05)
    assert 0.05 * 2 / 3 < binom.cdf(16, 500, 0.05) < unused < binom.cdf(17, 500, 0.05)
    assert [passes([100, 500], [5, errors], 0.05) for errors in (16, 17)] == [1, None]


def test_a_large_run_can_prove_a_threshold_that_few_answers_reach():
    assert passes([300, 9000, 10_000], [1, 3000, 3900], 0.05) == 0


@given(st.integers(0, 2**32), st.sampled_from([1, 2, 4, 9]))
def test_coarse_groups_keep_every_answer_and_split_no_tie(seed, places):
    rng = np.random.default_rng(seed)
    confidence, correct = rng.beta(5, 0.5, 700).round(places), rng.random(700) < 0.7
    tally = Tally.of(confidence, correct).coarsened()
    reaching = confidence >= tally.lowest[:, None]
    answers, wrong = tally.reaching(tally.lowest)
    assert len(tally.rows) <= 2 * FINE_GROUPS
    assert (answers[0], *answers) == (700, *reaching.sum(axis=1))
    assert wrong.tolist() == (reaching & ~correct).sum(axis=1).tolist()
    assert tally.mean @ tally.rows == pytest.approx(confidence.sum())


def test_the_attempt_is_picked_fairly_whatever_the_order_of_the_rows():
    rng = np.random.default_rng(0)
    keys, question = rng.integers(2**63, size=6000).astype(np.uint64), np.arange(18_000) // 3
    rows = np.tile([0.123456789, 1, np.nan], 6000), np.tile([True, False, False], 6000), question
    tally = Tally.of(*one_attempt_each(*rows, keys))
    assert tally.lowest.tolist() == [0.123456789, 1]
    assert tally.rows == pytest.approx([2000, 2000], abs=150)
    assert tally.right.tolist() == [tally.rows[0], 0]
    order = rng.permutation(18_000)
    shuffled = Tally.of(*one_attempt_each(*(column[order] for column in rows), keys))
    assert np.array_equal(shuffled, tally)
