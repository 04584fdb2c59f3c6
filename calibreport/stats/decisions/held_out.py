"""Fit a map, and score the method on questions that it has not seen."""

import math
from typing import NamedTuple

import numpy as np

from calibreport.stats.bins import equal_count_edges
from calibreport.stats.decisions.maps import Design
from calibreport.stats.decisions.tally import Tally
from calibreport.stats.sample import Floats, Integers, Sample

FOLDS = 5

_EVEN = np.full(FOLDS, 1 / FOLDS)
# The first fit has every fold, and each of the others lacks one.
_TRAINED_ON = np.vstack([np.ones(FOLDS), 1 - np.eye(FOLDS)])


class Recalibration(NamedTuple):
    stated: Floats
    corrected: Floats
    error: float
    brier: float
    """The calibration error and the Brier score, by cross-validation over questions."""


def recalibrate(sample: Sample, tally: Tally) -> Recalibration:
    """`tally` holds the sample's answers, in few groups."""
    design, questions = Design.of(tally), sample.questions
    wrong, right = _folds(sample, tally)
    count = wrong + right
    # However often a question was tried, it is one piece of evidence against the prior.
    trained_on = _TRAINED_ON * (questions / sample.rows)
    whole, *partial = design.fit(trained_on @ count, trained_on @ right)
    said = np.array([np.interp(tally.mean, design.stated, each) for each in partial])
    brier = float((said**2 * wrong + (1 - said) ** 2 * right).sum()) / sample.rows
    edges = equal_count_edges(sample.rows, questions)
    error = _calibration_error(said.ravel(), count.ravel(), right.ravel(), edges)
    return Recalibration(design.stated, whole, error, brier)


def _folds(sample: Sample, tally: Tally) -> Integers:
    """[wrong or right, fold, group]: the answers, with each question dealt to a fold at random.

    Even shares of each group's right and wrong answers would make every fold a copy of the
    rest, and nothing would be held out.
    """
    groups = len(tally.rows)
    if sample.question is None:
        cells = np.array([tally.rows - tally.right, tally.right])
        # One deal for all data would have the same luck every time, and so a bias.
        seed = int(np.arange(1, cells.size + 1) ** 2 @ cells.ravel())
        return np.random.default_rng(seed).multinomial(cells, _EVEN).transpose(0, 2, 1)
    group = (np.searchsorted(tally.lowest, sample.levels, side="right") - 1).astype(np.int16)
    # Questions are numbered in the order of their ids' hashes.
    cell = (sample.question % FOLDS + np.int32(FOLDS) * sample.correct) * groups
    cell += group[sample.level]
    return np.bincount(cell, minlength=2 * FOLDS * groups).reshape(2, FOLDS, groups)


def _calibration_error(said: Floats, count: Integers, right: Integers, edges: Integers) -> float:
    """The headline error, for cells that are in no order and may tie."""
    order = np.argsort(said)
    said, count, right = said[order], count[order], right[order]
    ends = np.concatenate([said[1:] - said[:-1] > 1e-12, [True]])
    rows = np.concatenate([[0], np.cumsum(count)[ends]])
    excess = np.concatenate([[0], np.cumsum(said * count - right)[ends]])
    # Interpolating within a tie shares it between the bins that it straddles.
    below = np.interp(edges, rows, excess)
    return math.sqrt(((below[1:] - below[:-1]) ** 2 / (edges[1:] - edges[:-1])).sum() / edges[-1])
