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
from calibreport.stats.sample import Floats, Integers, Sample, Score, chunks, distinct

DRAWS = 600
GROUPS = 256
SEED = 20250416
TINY = 1e-9
"""Keeps a division safe in a draw that has no rows of some kind."""
_FEW_LEVELS = 32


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
        scores = self.sample.by_cell(score)
        if self._has_few_levels:
            return scores.ravel() @ self._cell_shares
        means: Floats = self._by_group(scores)[0] @ self._weights / self._rows
        return means

    def by_bin(self, score: Score, bins: Bins) -> Floats:
        """[bin, draw]: each bin's part of the mean."""
        scores = self.sample.by_cell(score)
        segment = _segments(len(self.sample.levels), bins.starts)
        if self._has_few_levels:
            by_cell: Floats = bins.share[segment].T[:, None] * scores
            return by_cell.reshape(-1, scores.size) @ self._cell_shares
        parts: Floats = bins.share.T @ self._by_group(scores, segment) @ self._weights
        parts /= self._rows
        return parts

    @cached_property
    def _has_few_levels(self) -> bool:
        """If so, one pass over the rows, and one product with the weights, serve every score."""
        return len(self.sample.levels) <= min(_FEW_LEVELS + self.sample.rows // 100, GROUPS)

    @cached_property
    def _cell_shares(self) -> Floats:
        """[cell, draw]: its part of the weight of all rows."""
        size = 2 * len(self.sample.levels) * len(self._weights)
        counts = np.zeros(size)
        for part in chunks(self.sample.rows):
            place = self._cell(part) * len(self._weights) + self._group[part]
            counts += np.bincount(place, minlength=size)
        shares: Floats = counts.reshape(-1, len(self._weights)) @ self._weights
        shares /= shares.sum(axis=0)
        return shares

    @cached_property
    def _rows(self) -> Floats:
        """Each draw's weight of all rows."""
        groups, parts = len(self._weights), chunks(self.sample.rows)
        return sum(np.bincount(self._group[p], None, groups) for p in parts) @ self._weights

    def _by_group(self, scores: Floats, segment: Integers | None = None) -> Floats:
        """[segment, group]: the total of the rows' scores, given the segment of each level."""
        groups = len(self._weights)
        totals = np.zeros(groups * (1 if segment is None else int(segment[-1]) + 1))
        for part in chunks(self.sample.rows):
            place = self._group[part]
            if segment is not None:
                place = groups * segment.take(self.sample.level[part]).astype(np.intp) + place
            totals += np.bincount(place, scores.take(self._cell(part)), len(totals))
        return totals.reshape(-1, groups)

    def _cell(self, part: slice) -> Integers:
        """These rows' places among the scores by outcome and level."""
        return self.sample.correct[part] * len(self.sample.levels) + self.sample.level[part]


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
    tops = (_scramble(keys[part]) >> np.uint64(56) for part in chunks(len(keys)))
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
    sizes = np.concatenate([starts[1:], [levels]]) - starts
    return np.arange(len(starts), dtype=np.int16).repeat(sizes)
