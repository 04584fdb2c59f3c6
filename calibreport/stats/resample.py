"""A bootstrap over questions whose cost does not grow with the number of draws times rows.

Questions are dealt, by id or at random, into at most 256 groups, and each figure is a ratio of
sums over those groups. A draw reweights the groups (Rubin's Bayesian bootstrap, 1981), so all
draws together are one small matrix product. Attempts at a question stay in its group, and two
runs that are dealt alike are paired.
"""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from calibreport.stats.bins import Bins
from calibreport.stats.sample import Floats, Integers, Sample, Score, distinct

DRAWS = 600
GROUPS = 256
SEED = 20250416
TINY = 1e-9
"""Keeps a division safe in a draw that has no rows of some kind."""
_CHUNK_ROWS = 2**18
_FEW_LEVELS = 32
_WHOLE = Bins(starts=np.zeros(1, dtype=int), share=np.ones((1, 1)))


class Resampled:
    """A sample whose rows are each in a `group`, with `weights` by group and draw."""

    def __init__(self, sample: Sample, group: Integers, weights: Floats | None = None) -> None:
        weights = _weights() if weights is None else weights
        if sample.rows < len(weights):  # Most groups are empty, and need not be weighed.
            filled = distinct(group)
            group, weights = np.searchsorted(filled, group), weights[filled]
        self.sample, self._group, self._weights = sample, group, weights

    @cached_property
    def accuracy(self) -> Floats:
        return self.mean(lambda _, correct: correct)

    def mean(self, score: Score) -> Floats:
        """Each draw's mean of a score for each answer."""
        means: Floats = self._totals(score, _WHOLE)[0] / self._rows
        return means

    def by_bin(self, score: Score, bins: Bins) -> Floats:
        """[bin, draw]: each bin's part of the mean."""
        parts = self._totals(score, bins)
        parts /= self._rows
        return parts

    @cached_property
    def _rows(self) -> Floats:
        rows: Floats = self._totals(lambda *_: 1, _WHOLE)[0]
        return rows

    def _totals(self, score: Score, bins: Bins) -> Floats:
        """[bin, draw]"""
        scores, levels = self.sample.by_cell(score), len(self.sample.levels)
        segment, groups = _segments(levels, bins.starts), len(self._weights)
        if levels <= min(_FEW_LEVELS + self.sample.rows // 100, GROUPS):
            # One pass over the rows, and one product with the weights, then serve every score.
            by_cell: Floats = (bins.share[segment].T[:, None] * scores).reshape(-1, 2 * levels)
            return by_cell @ self._drawn_cells
        totals = np.zeros(len(bins.starts) * groups)
        for part in _chunks(self.sample.rows):
            place = self._group[part].astype(np.intp)
            if len(bins.starts) > 1:
                place += groups * segment.take(self.sample.level[part]).astype(np.intp)
            totals += np.bincount(place, scores.take(self._cell[part]), len(totals))
        return bins.share.T @ totals.reshape(-1, groups) @ self._weights

    @cached_property
    def _cell(self) -> Integers:
        """Each row's place among the scores by outcome and level."""
        return self.sample.correct * np.int32(len(self.sample.levels)) + self.sample.level

    @cached_property
    def _drawn_cells(self) -> Floats:
        """[cell, draw]: the weight of its rows."""
        groups = len(self._weights)
        counts = np.zeros(2 * len(self.sample.levels) * groups)
        for part in _chunks(self.sample.rows):
            place = self._cell[part].astype(np.intp) * groups + self._group[part]
            counts += np.bincount(place, minlength=len(counts))
        return counts.reshape(-1, groups) @ self._weights


def deal(samples: Sequence[Sample], questions: Sequence[Integers | None]) -> list[Integers]:
    """The group of each row of each sample, where `questions` number the rows alike.

    Questions are put in order by their answers before they are shuffled, so neither the order
    of the rows nor the spelling of the ids can change a result.
    """
    size = max(0 if question is None else int(question.max()) + 1 for question in questions)
    signature = _signatures(samples[0], questions[0], size)
    for sample, question in zip(samples[1:], questions[1:], strict=True):
        signature = _scramble(signature) + _signatures(sample, question, size)
    shuffled = np.resize(np.arange(GROUPS, dtype=np.uint8), len(signature))
    # One shuffle for all data would have the same luck every time, and so a bias.
    # The factor is irrational so that no mean lands where rounding noise could tip it.
    seed = [round(np.pi * 1e5 * x) for s in samples for x in (s.accuracy, s.mean_confidence)]
    np.random.default_rng(seed).shuffle(shuffled)
    group = np.empty_like(shuffled)
    group[np.argsort(signature)] = shuffled
    return [group if question is None else group[question] for question in questions]


def deal_by_id(keys: NDArray[np.uint64]) -> Integers:
    """The group of each row. A question has the same one in every run, which pairs them all."""
    tops = (_scramble(keys[part]) >> np.uint64(56) for part in _chunks(len(keys)))
    return np.concatenate([top.astype(np.uint8) for top in tops])


def draw_at_size(
    sample: Sample, starts: Integers, rows: int, rng: np.random.Generator
) -> Resampled:
    """Draws of `rows` independent answers, as a multinomial over outcomes and segments of the
    levels, which begin at `starts`."""
    group = 2 * _segments(len(sample.levels), starts)[sample.level] + sample.correct
    count = np.bincount(group)
    picked = rng.multinomial(rows, count / sample.rows, size=DRAWS)
    return Resampled(sample, group, (picked / np.maximum(count, 1)).T)


@cache
def _weights() -> Floats:
    weights = np.random.default_rng(SEED).standard_exponential((DRAWS, GROUPS))
    return np.ascontiguousarray((weights / weights.mean(axis=0)).T)


def _scramble(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    mixed = (values + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    return mixed


def _signatures(sample: Sample, question: Integers | None, size: int) -> NDArray[np.uint64]:
    """A number for each question that depends only on its answers. Repeating every answer
    leaves the numbers in the same order, and so leaves the intervals as they were."""
    cell = sample.level.astype(np.uint64)
    cell <<= np.uint64(1)
    cell += sample.correct
    if question is None:
        return cell
    # The low bits tell apart different answers that have the same mean.
    low_bits = _scramble(cell)
    low_bits >>= np.uint64(33)
    cell <<= np.uint64(32)
    cell += low_bits
    del low_bits
    attempts = np.bincount(question, minlength=size).view(np.uint64)
    total = np.zeros(len(attempts), dtype=np.uint64)
    np.add.at(total, question, cell)
    total //= np.maximum(attempts, 1)
    total += attempts
    return total


def _segments(levels: int, starts: Integers) -> Integers:
    """The segment of each level."""
    is_start = np.zeros(levels, dtype=np.int16)
    is_start[starts[1:]] = 1
    return np.cumsum(is_start, out=is_start) if len(starts) > 1 else is_start


def _chunks(rows: int) -> list[slice]:
    return [slice(start, start + _CHUNK_ROWS) for start in range(0, rows, _CHUNK_ROWS)]
