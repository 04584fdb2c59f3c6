"""A bootstrap over questions whose cost does not grow with the number of draws times rows.

Questions are dealt at random into at most 256 groups, and each figure is a ratio of sums over
those groups. A draw reweights the groups (Rubin's Bayesian bootstrap, 1981), so all draws
together are one small matrix product. Attempts at a question stay in its group, and two runs
that are dealt together are paired.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from calibreport.stats.bins import Bins
from calibreport.stats.sample import Floats, Integers, Sample
from calibreport.stats.scores import placements

DRAWS = 600
GROUPS = 256
SEED = 20250416
_CHUNK_ROWS = 2**18


class Draws(NamedTuple):
    """Each figure's value in every draw."""

    calibration_error: Floats
    accuracy: Floats
    mean_confidence: Floats
    brier: Floats
    auroc: Floats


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


def resample(sample: Sample, bins: Bins, group: Integers) -> Draws:
    groups = int(group.max()) + 1
    return _evaluate(_weights()[:, :groups], _group_sums(sample, bins, group, groups))


def draw_at_size(sample: Sample, bins: Bins, rows: int, rng: np.random.Generator) -> Draws:
    """Draws of `rows` independent answers, as a multinomial over (segment, outcome) cells."""
    cell = 2 * _segment_of_level(sample, bins)[sample.level] + sample.correct
    count = np.bincount(cell)
    picked = rng.multinomial(rows, count / sample.rows, size=DRAWS)
    return _evaluate(picked / np.maximum(count, 1), _group_sums(sample, bins, cell, len(count)))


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


def _segment_of_level(sample: Sample, bins: Bins) -> Integers:
    lengths = np.diff(bins.starts, append=len(sample.levels))
    return np.repeat(np.arange(len(lengths), dtype=np.int16), lengths)


class _Sums(NamedTuple):
    """Totals with a row for each group."""

    rows_by_bin: Floats
    excess_by_bin: Floats
    """Confidence minus outcome."""
    by_outcome: Floats
    """[group, wrong or right, (rows, confidence, squared gap, AUROC placement)]"""


def _group_sums(sample: Sample, bins: Bins, group: Integers, groups: int) -> _Sums:
    segments = len(bins.starts)
    segment_of_level = _segment_of_level(sample, bins)
    if_right, if_wrong = placements(sample, correct=True), placements(sample, correct=False)
    by_segment = np.zeros((2, groups * segments))
    by_outcome = np.zeros((4, groups * 2))
    for start in range(0, sample.rows, _CHUNK_ROWS):
        part = slice(start, start + _CHUNK_ROWS)
        level, correct = sample.level[part].astype(np.intp), sample.correct[part]
        own = group[part].astype(np.intp)
        confidence = sample.levels[level]
        excess = confidence - correct
        placement = np.where(correct, if_right[level], if_wrong[level])
        _accumulate(by_segment, own * segments + segment_of_level[level], None, excess)
        _accumulate(by_outcome, own * 2 + correct, None, confidence, excess**2, placement)
    rows_by_bin, excess_by_bin = by_segment.reshape(2, groups, segments) @ bins.share
    return _Sums(rows_by_bin, excess_by_bin, by_outcome.T.reshape(groups, 2, 4))


def _accumulate(totals: Floats, index: Integers, *columns: Floats | None) -> None:
    for total, column in zip(totals, columns, strict=True):
        total += np.bincount(index, column, len(total))


def _evaluate(weights: Floats, sums: _Sums) -> Draws:
    tiny = np.finfo(float).tiny
    drawn = (weights @ sums.by_outcome.reshape(-1, 8)).T.reshape(2, 4, -1)
    rows, confidence, squared_gap, _ = drawn.sum(axis=0)
    excess = weights @ sums.excess_by_bin
    squared_error = (excess**2 / (weights @ sums.rows_by_bin + tiny)).sum(axis=1) / rows
    # To first order, AUROC moves by the changes in the two outcomes' mean placements.
    whole = sums.by_outcome.sum(axis=0)
    area = whole[1, 3] / (whole[1, 0] + tiny)
    moves = (drawn[:, 3] - area * drawn[:, 0]) / (drawn[:, 0] + tiny)
    return Draws(
        calibration_error=np.sqrt(squared_error),
        accuracy=drawn[1, 0] / rows,
        mean_confidence=confidence / rows,
        brier=squared_gap / rows,
        auroc=area + moves.sum(axis=0),
    )
