"""A bootstrap over questions whose cost does not grow with the number of draws times rows.

Questions are dealt, by id or at random, into at most 256 groups, and each figure is a ratio of
sums over those groups. A draw reweights the groups (Rubin's Bayesian bootstrap, 1981), so all
draws together are one small matrix product. Attempts at a question stay in its group, and two
runs that are dealt alike are paired.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from calibreport.stats.bins import Bins
from calibreport.stats.sample import Floats, Integers, Sample, Score

DRAWS = 600
GROUPS = 256
SEED = 20250416
TINY = 1e-9
"""Keeps a division safe in a draw that has no rows of some kind."""
_CHUNK_ROWS = 2**18
_WHOLE = np.zeros(1, dtype=int)


class Resampled:
    """A sample whose rows are each in a `group`, with `weights` by draw and group."""

    def __init__(self, sample: Sample, group: Integers, weights: Floats | None = None) -> None:
        self.sample, self._group = sample, group
        self._weights = _weights()[:, : int(group.max()) + 1] if weights is None else weights

    @cached_property
    def accuracy(self) -> Floats:
        return self.mean(lambda _, correct: correct)

    def mean(self, score: Score) -> Floats:
        """Each draw's mean of a score for each answer."""
        means: Floats = self._weights @ self._by_group(score)[:, 0] / self._rows
        return means

    def by_bin(self, score: Score, bins: Bins) -> Floats:
        """[draw, bin]: each bin's part of the mean."""
        parts: Floats = self._weights @ (self._by_group(score, bins.starts) @ bins.share)
        parts /= self._rows[:, None]
        return parts

    @cached_property
    def _rows(self) -> Floats:
        return self._weights @ self._by_group(lambda *_: 1)[:, 0]

    def _by_group(self, score: Score, starts: Integers = _WHOLE) -> Floats:
        """[group, segment]: the score's totals, for segments that begin at these levels."""
        scores, groups = self.sample.by_cell(score), self._weights.shape[1]
        levels = len(self.sample.levels)
        if groups * levels <= self.sample.rows:
            # With few levels, one pass over the rows serves every score.
            in_segment = _segment_of_level(levels, starts)[:, None] == np.arange(len(starts))
            by_segment: Floats = (scores[:, :, None] * in_segment).reshape(2 * levels, -1)
            return self._counts @ by_segment
        totals = np.zeros(groups * len(starts))
        segment = _segment_of_level(levels, starts) if len(starts) > 1 else None
        for group, level, cell in self._chunks():
            place = group if segment is None else group * len(starts) + segment[level]
            totals += np.bincount(place, scores.take(cell), len(totals))
        return totals.reshape(groups, -1)

    @cached_property
    def _counts(self) -> Floats:
        """[group, cell]"""
        cells = 2 * len(self.sample.levels)
        counts = np.zeros(self._weights.shape[1] * cells)
        for group, _, cell in self._chunks():
            counts += np.bincount(group * cells + cell, minlength=len(counts))
        return counts.reshape(-1, cells)

    def _chunks(self) -> Iterator[tuple[Integers, Integers, Integers]]:
        sample = self.sample
        for start in range(0, sample.rows, _CHUNK_ROWS):
            part = slice(start, start + _CHUNK_ROWS)
            level = sample.level[part].astype(np.intp)
            cell = sample.correct[part] * len(sample.levels) + level
            yield self._group[part].astype(np.intp), level, cell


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
    parts = np.array_split(keys, len(keys) // _CHUNK_ROWS + 1)
    return np.concatenate([(_scramble(part) >> np.uint64(56)).astype(np.uint8) for part in parts])


def draw_at_size(
    sample: Sample, starts: Integers, rows: int, rng: np.random.Generator
) -> Resampled:
    """Draws of `rows` independent answers, as a multinomial over outcomes and segments of the
    levels, which begin at `starts`."""
    group = 2 * _segment_of_level(len(sample.levels), starts)[sample.level] + sample.correct
    count = np.bincount(group)
    picked = rng.multinomial(rows, count / sample.rows, size=DRAWS)
    return Resampled(sample, group, picked / np.maximum(count, 1))


@cache
def _weights() -> Floats:
    weights = np.random.default_rng(SEED).standard_exponential((DRAWS, GROUPS))
    weights /= weights.mean(axis=0)
    return weights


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


def _segment_of_level(levels: int, starts: Integers) -> Integers:
    lengths = np.append(starts[1:], levels) - starts
    return np.repeat(np.arange(len(starts), dtype=np.int16), lengths)
