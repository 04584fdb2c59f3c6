"""Test every two runs against each other, on their whole-run figures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from calibreport.stats.proportions import normal_cut
from calibreport.stats.sample import Floats

# Under the 5% promised, since the test is approximate.
FALSE_SEPARATIONS = 0.02
# A variance from 600 draws over 256 groups is about as sure as one from this many values.
_FREEDOM = 150
_AT_ONCE = 64


class Entry(NamedTuple):
    """One run's figure on one benchmark, as a loss: lower is better."""

    loss: float
    draws: Floats
    """Dealt by id, so that shared questions correlate two runs' draws."""
    questions: int
    bias: float
    """What noise adds to the squared loss; 0 for a figure that it does not inflate."""
    step: float
    """How far one answer could move the loss."""
    hidden: Floats
    """How much of the squared loss one bin would hide, then two, up to its own number."""


class Contest:
    """Entrants that each have an entry on the same benchmarks, judged by their mean.

    The tests are corrected for an entrant's number of `rivals`.
    """

    def __init__(self, entrants: Sequence[Sequence[Entry]], rivals: int) -> None:
        self._loss, self._questions, self._bias, step = np.array(
            [[(e.loss, e.questions, e.bias, e.step) for e in own] for own in entrants]
        ).transpose(2, 0, 1)
        self._last_bin = np.array([[len(e.hidden) - 1 for e in own] for own in entrants])
        self._hidden = np.zeros((*self._loss.shape, self._last_bin.max() + 1))
        for entrant, benchmark in np.ndindex(self._loss.shape):
            hidden = entrants[entrant][benchmark].hidden
            self._hidden[entrant, benchmark, : len(hidden)] = hidden
        benchmarks = len(entrants[0])
        draws = np.array([sum(entry.draws for entry in own) for own in entrants]) / benchmarks
        draws -= draws.mean(axis=1, keepdims=True)
        self._draws = draws / np.sqrt(draws.shape[1])
        # Draws cannot show wrong answers that were never seen, so allow for two more.
        self._variance = (self._draws**2).sum(axis=1) + ((2 * step / benchmarks) ** 2).sum(axis=1)
        z = normal_cut(FALSE_SEPARATIONS / max(rivals, 1) / 2)
        self._z = z + (z**3 + z) / (4 * _FREEDOM)  # Student's quantile, to first order.
        self._blocks: dict[int, NDArray[np.int8]] = {}

    def __getitem__(self, entrant: int) -> NDArray[np.int8]:
        """Against each entrant: 1 if this one clearly beats it, −1 if it is beaten, else 0."""
        block, row = divmod(entrant, _AT_ONCE)
        if block not in self._blocks:
            self._blocks[block] = self._judge(slice(block * _AT_ONCE, (block + 1) * _AT_ONCE))
        verdicts: NDArray[np.int8] = self._blocks[block][row]
        return verdicts

    def _judge(self, some: slice) -> NDArray[np.int8]:
        mine, theirs = self._loss[some, None], self._loss
        lead = theirs - mine
        variance = self._variance[some, None] + self._variance
        variance -= 2 * (self._draws[some] @ self._draws.T)
        # As in a score test: a few questions that all moved alike have no spread, yet prove little.
        fewer = np.minimum(self._questions[some, None], self._questions)
        variance += (lead**2 / fewer).mean(axis=2) / lead.shape[2]
        needed = self._z * np.sqrt(np.maximum(variance, 0))
        ahead, behind = lead, -lead
        if self._bias.any():
            # The worse run is forgiven for being noisier, and for what only its finer bins show.
            noisier = self._bias - self._bias[some, None]
            ahead = _forgiven(theirs, noisier, self._hidden_by(some, slice(None))) - mine
            behind = _forgiven(mine, -noisier, self._hidden_by(slice(None), some).swapaxes(0, 1))
            behind -= theirs
        wins, losses = (margin.mean(axis=2) > needed for margin in (ahead, behind))
        verdicts: NDArray[np.int8] = wins.astype(np.int8) - losses
        return verdicts

    def _hidden_by(self, coarse: slice, fine: slice) -> Floats:
        """[one of coarse, one of fine, benchmark]: what the first's bins hide of the other."""
        by_bins = self._hidden[fine].transpose(2, 1, 0)
        hidden: Floats = by_bins[self._last_bin[coarse], np.arange(by_bins.shape[1])]
        return hidden.swapaxes(1, 2)


def _forgiven(loss: Floats, noise: Floats, hidden: Floats) -> Floats:
    squared: Floats = loss**2 - np.maximum(noise, 0) - hidden
    return np.sqrt(np.maximum(squared, 0))
