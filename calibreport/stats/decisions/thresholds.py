"""The loosest threshold whose error rate is proven to be under a risk.

Thresholds are tested from strictest to loosest. The chance of a false promise is shared among a
few starting points. A threshold that passes hands its allowance to the next, and one that fails
loses it. So each allowance is risked on one false threshold at most, whether or not errors rise
as confidence falls. The starts depend on the confidences alone, never on the grades.
"""

import math
from bisect import bisect_left
from typing import NamedTuple, Self

import numpy as np

from calibreport.stats.decisions.binomial import (
    answers_needed,
    at_most,
    is_clearly_under,
    most_errors,
)
from calibreport.stats.decisions.tally import Tally

DOUBT = 0.05
"""The chance that a guarantee is false."""

_STARTS = (0.1, 0.3, 0.6)
"""The shares of the answers at which testing starts, each with an equal allowance."""
_EARLY_START, _EARLY_PART = 0.01, 0.15
"""A large run can prove a stricter threshold, so the first start lends it part of its own."""
_FEWEST_TO_FORECAST = 10
_MOST_GROWTH = 100


class Candidates(NamedTuple):
    """Thresholds from strictest to loosest, with what each lets through."""

    thresholds: list[float]
    answers: list[int]
    errors: list[int]

    @classmethod
    def of(cls, tally: Tally) -> Self:
        """The tallied answers must be independent."""
        answers, errors = np.cumsum(tally.rows[::-1]), np.cumsum((tally.rows - tally.right)[::-1])
        return cls(tally.lowest[::-1].tolist(), answers.tolist(), errors.tolist())

    def letting_through(self, share: float) -> int:
        return bisect_left(self.answers, share * self.answers[-1] - 1e-9)


def loosest_safe(candidates: Candidates, risk: float, doubt: float = DOUBT) -> int | None:
    """The position of the loosest candidate that passes, if any does."""
    counts = list(zip(candidates.errors, candidates.answers, strict=True))
    if not any(errors + 1 <= risk * answers for errors, answers in counts):
        return None
    allowances = _allowances(candidates, risk, doubt)
    held, loosest = 0.0, None
    for position, (errors, answers) in enumerate(counts):
        held += allowances.get(position, 0)
        if held and is_clearly_under(errors, answers, risk, held):
            loosest = position
        else:
            held = 0
    return loosest


def growth_needed(candidates: Candidates, risk: float) -> float | None:
    """How many times the answers would prove a threshold, if its error rate stayed as it is.

    None where no start looks safe, or only by a hair.
    """
    if not candidates.answers:
        return None
    starts = list(map(candidates.letting_through, _STARTS))
    growths = []
    for position in {*starts, len(candidates.answers) - 1}:
        errors, answers = candidates.errors[position], candidates.answers[position]
        if answers >= _FEWEST_TO_FORECAST and errors / answers < risk:
            level = DOUBT * max(starts.count(position), 1) / len(_STARTS)
            growths.append(answers_needed(errors / answers, risk, level) / answers)
    growth = min(growths, default=math.inf)
    return max(growth, 1.1) if growth <= _MOST_GROWTH else None


def _allowances(candidates: Candidates, risk: float, doubt: float) -> dict[int, float]:
    """What each start is given. Together they have `doubt`."""
    answers, each = candidates.answers, doubt / len(_STARTS)
    starts = [_best_start(answers, candidates.letting_through(s), risk, each) for s in _STARTS]
    early = _best_start(answers, candidates.letting_through(_EARLY_START), risk, _EARLY_PART * each)
    shares = {start: each * starts.count(start) for start in starts}
    if early < starts[0]:
        shares[early] = _EARLY_PART * each
        shares[starts[0]] -= shares[early]
    given: dict[int, float] = {}
    spare = 0.0
    for start in sorted(shares):
        offered = kept = shares[start] + spare
        position = _best_start(answers, start, risk, offered)
        if start < starts[-1]:
            # Errors come whole, so a test rarely uses all that it is offered. The next one can.
            rows = answers[position]
            kept = at_most(most_errors(rows, risk, offered), rows, risk)
        given[position], spare = given.get(position, 0) + kept, offered - kept
    return given


def _best_start(answers: list[int], near: int, risk: float, level: float) -> int:
    """The strictest candidate that may have as many errors as the one at `near`, and so passes
    whenever that does. If that one has too few answers to pass at all, the first with enough."""
    errors = most_errors(answers[near], risk, level)
    if errors < 0:
        enough = bisect_left(answers, math.log(level) / math.log1p(-risk))
        return min(enough, len(answers) - 1)
    while near and is_clearly_under(errors, answers[near - 1], risk, level):
        near -= 1
    return near
