"""A rising map from stated confidence to the chance of being right.

The log-odds of being right are a straight line in the confidence's log-odds and in its rank,
plus a random walk along both. With few answers the priors keep the map near a gentle line. With
many, the walk lets it follow the data. The map is the most probable such curve, made to rise.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from calibreport.stats.decisions.tally import Tally
from calibreport.stats.isotonic import blocks
from calibreport.stats.proportions import Z95
from calibreport.stats.sample import Floats, Integers, distinct

PLACES = 6

_POINTS = 20
_CLIP = 0.01
# For the constant, the stated log-odds and the rank: the prior's mean and deviation of each
# coefficient, and the variance that the walk gains over one unit of each.
_MEAN = np.array([1, 0.25, 1.5])
_DEVIATION = np.array([3, 0.3, 1])
_WALK = np.array([0, 0.09, 0.25])
# A fixed number, since a test for convergence could go either way on another processor.
_NEWTON_STEPS = 4
# Where a chance is near 0 or 1, a full step can overshoot without end.
_LONGEST_STEP = 2


class Design(NamedTuple):
    """What a fit takes from the confidences alone, with no sight of the grades."""

    stated: Floats
    """The map's points, from 0 to 1."""
    starts: Integers
    """The first of the tally's groups at each point that has answers."""
    filled: slice
    """Those points."""
    mean: Floats
    covariance: Floats
    """The prior on the log-odds at each point."""

    @classmethod
    def of(cls, tally: Tally) -> Self:
        # The outermost groups stand alone, so that little of the map is extrapolated.
        last = len(tally.rows) - 1
        starts = distinct(np.concatenate([tally.starts(_POINTS), [min(1, last), last]]))
        points = tally.merged(starts)
        before, after = int(points.mean[0] > 0), int(points.mean[-1] < 1)
        stated = np.concatenate([[0.0] * before, points.mean, [1.0] * after])
        filled = slice(before, len(stated) - after)
        share = np.zeros(len(stated))
        share[filled] = points.rows / points.rows.sum()
        terms = np.zeros((len(stated), 3))
        if len(starts) > 1:  # One confidence says nothing of any other.
            clipped = np.minimum(np.maximum(stated, _CLIP), 1 - _CLIP)
            terms[:, 1], terms[:, 2] = _log_odds(clipped), np.cumsum(share) - share / 2
            terms -= share @ terms
        terms[:, 0] = 1
        along = terms @ _WALK
        walk = np.abs(along[:, None] - along) / -2
        walk -= share @ walk
        walk -= (walk @ share)[:, None]
        return cls(stated, starts, filled, terms @ _MEAN, terms * _DEVIATION**2 @ terms.T + walk)

    def fit(self, count: Floats, right: Floats) -> Floats:
        """[fit, point]: a map for each row of `count` and `right`, which are [fit, group]."""
        at_points = np.zeros((2, len(count), len(self.stated)))
        at_points[:, :, self.filled] = np.add.reduceat([count, right], self.starts, axis=2)
        count, right = at_points
        accuracy = (right.sum(axis=1, keepdims=True) + 1) / (count.sum(axis=1, keepdims=True) + 2)
        chance = (right + 2 * accuracy) / (count + 2)
        offset = _log_odds(chance) - self.mean
        identity = np.eye(len(self.stated))
        for _ in range(_NEWTON_STEPS):
            expected = count * chance
            weight = expected * (1 - chance)
            pull = (weight * offset + right - expected) @ self.covariance
            system = identity + self.covariance * weight[:, None, :]
            step = np.linalg.solve(system, pull[:, :, None])[:, :, 0] - offset
            offset += np.minimum(np.maximum(step, -_LONGEST_STEP), _LONGEST_STEP)
            chance = 1 / (1 + np.exp(-self.mean - offset))
        margin = 10.0**-PLACES
        rising = np.round(_rising(chance, count + 0.5), PLACES)
        return np.minimum(np.maximum(rising, margin), 1 - margin)


def sorting_power(tally: Tally, questions: int) -> tuple[float, float] | None:
    """A 95% interval for AUROC that is right where AUROC is near a half. None without both
    right and wrong answers."""
    rows, right = int(tally.rows.sum()), int(tally.right.sum())
    if not 0 < right < rows:
        return None
    rank = (np.cumsum(tally.rows) - tally.rows / 2) / rows - 0.5
    balance = right / rows * (1 - right / rows)
    area = 0.5 + float(rank @ tally.right) / rows / balance
    half = Z95 * math.sqrt(float(rank**2 @ tally.rows) / rows / balance / questions)
    return area - half, area + half


def _log_odds(chance: Floats) -> Floats:
    return np.log(chance / (1 - chance))


def _rising(chance: Floats, weight: Floats) -> Floats:
    """Each row's isotonic regression. Lifting each above the last lets one pass do them all."""
    if (chance[:, 1:] >= chance[:, :-1]).all():
        return chance
    lift = np.arange(len(chance))[:, None]
    totals, weights = ((chance + lift) * weight).ravel(), weight.ravel()
    starts = blocks(totals, weights)
    pooled = np.add.reduceat(totals, starts) / np.add.reduceat(weights, starts)
    block = np.searchsorted(starts, np.arange(len(totals)), side="right") - 1
    return pooled[block].reshape(chance.shape) - lift
