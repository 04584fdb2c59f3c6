import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, norm

from calibreport.stats.decisions import binomial
from calibreport.stats.decisions.drift import evidence_above

SIZES = st.sampled_from([1, 7, 59, 300, 1100, 50_000, 10_000_000])
RISKS = st.sampled_from([0.001, 0.02, 0.05, 0.3, 0.9])


@given(SIZES, RISKS, st.floats(0, 6))
def test_both_tails_match_scipy(answers, risk, deviations):
    mean, reach = answers * risk, deviations * (answers * risk * (1 - risk)) ** 0.5
    low, high = max(int(mean - reach), 0), min(int(mean + reach) + 1, answers)
    assert binomial.at_most(low, answers, risk) == pytest.approx(binom.cdf(low, answers, risk))
    assert binomial.at_least(high, answers, risk) == pytest.approx(
        binom.sf(high - 1, answers, risk)
    )


@given(SIZES, RISKS, st.sampled_from([0.05, 0.017, 1e-5]))
def test_most_errors_is_the_exact_critical_count(answers, risk, level):
    errors = binomial.most_errors(answers, risk, level)
    assert binom.cdf(errors, answers, risk) <= level < binom.cdf(errors + 1, answers, risk)


@pytest.mark.parametrize(("error", "risk"), [(0.01, 0.05), (0.04, 0.05), (0.2, 0.3), (0.015, 0.02)])
def test_answers_needed_is_near_the_size_that_passes(error, risk):
    needed = binomial.answers_needed(error, risk, 0.02)
    fewer, more = round(0.8 * needed), round(1.1 * needed)
    assert binom.cdf(error * more, more, risk) <= 0.02 < binom.cdf(error * fewer + 1, fewer, risk)


@pytest.mark.parametrize("trials", [1, 5, 40, 700])
@pytest.mark.parametrize("rate", [0.002, 0.05, 0.5, 0.97])
def test_evidence_never_overstates_the_exact_tail_and_is_within_one_event_of_it(trials, rate):
    events = np.arange(trials + 1)
    evidence = evidence_above(events, np.full(trials + 1, trials), np.array(rate))
    events, bound = events[evidence > 0], norm.sf(evidence[evidence > 0])
    assert (binom.sf(events - 1, trials, rate) <= 1.001 * bound + 1e-200).all()
    assert (bound <= 1.001 * binom.sf(events - 2, trials, rate) + 1e-200).all()
