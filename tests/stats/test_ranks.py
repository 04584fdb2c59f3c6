import numpy as np

from calibreport.stats.ranks import ranks


def test_a_thin_run_is_never_ranked_ahead_of_a_better_estimate():
    estimate, low, high = np.array([[1, 0.9, 1.1], [2, 1.9, 2.1], [3, 0, 9], [2, 0, 9]]).T
    assert ranks(estimate, low, high).tolist() == [1, 2, 2, 1]
