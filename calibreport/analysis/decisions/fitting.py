"""One run's guarantees and its map."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from calibreport.analysis.decisions.results import ConfidenceMap, Guarantee
from calibreport.analysis.metrics.definition import Measurement
from calibreport.analysis.metrics.discrimination import BACKWARD_AUROC, WEAK_AUROC
from calibreport.analysis.metrics.recalibration import coarse_tally, fitted
from calibreport.analysis.results import rounded
from calibreport.analysis.selection import graded_rows
from calibreport.answers import RIGHT, RunAnswers
from calibreport.stats.decisions.held_out import Recalibration
from calibreport.stats.decisions.maps import sorting_power
from calibreport.stats.decisions.tally import Tally, one_attempt_each
from calibreport.stats.decisions.thresholds import DOUBT, Candidates, growth_needed, loosest_safe
from calibreport.stats.sample import Integers, Sample, distinct, number_questions, take

_LEAST_SKILL = 0.01


def run_decisions(
    answers: RunAnswers, scored: Measurement, questions: int, risks: Sequence[float]
) -> dict[str, Any]:
    """The fields of `Run` that decisions rest on.

    `scored` measures the run's scored rows, and `questions` counts those of all its rows.
    """
    tally = scored.once(coarse_tally)
    graded, question = graded_rows(answers), scored.sample.question
    if questions < len(graded) and scored.sample.rows < np.count_nonzero(graded):
        question = number_questions(take(answers.question, graded))
    prover = Prover(answers, question, tally if question is None else None)
    found: dict[str, Any] = {"guarantees": tuple(map(prover.guarantee, risks))}
    fit = scored.once(fitted)
    return found | {"map": _map(scored.sample, tally, fit)} if fit else found


def independent(answers: RunAnswers, question: Integers | None = None) -> Tally:
    """The answers that a test may count: one attempt at each graded question.

    `question` numbers the graded rows' questions, if the caller has done so already.
    """
    graded = graded_rows(answers)
    rows = take(answers.confidence, graded), take(answers.grade, graded) == RIGHT
    keys = take(answers.question, graded)
    if question is None and (question := number_questions(keys)) is None:
        return Tally.of(*rows)
    return Tally.of(*one_attempt_each(*rows, question, distinct(keys)))


class Prover:
    """Proves one run's thresholds."""

    def __init__(self, answers: RunAnswers, question: Integers | None, tally: Tally | None) -> None:
        """`question` numbers the graded rows' questions, unless none is repeated. `tally` has the
        independent answers in few groups, if the caller has them."""
        self._answers, self._question, self._graded = answers, question, graded_rows(answers)
        self._candidates = Candidates.of(tally or independent(answers, question).coarsened())
        self._questions = int(self._graded.sum() if question is None else question.max() + 1)

    @classmethod
    def of(cls, answers: RunAnswers) -> Self:
        return cls(answers, number_questions(take(answers.question, graded_rows(answers))), None)

    def guarantee(self, risk: float, doubt: float = DOUBT) -> Guarantee:
        position = loosest_safe(self._candidates, risk, doubt)
        if position is None:
            growth = growth_needed(self._candidates, risk)
            needed = None if growth is None else _two_digits(growth * self._questions)
            return Guarantee(risk, None, 0.0, None, needed)
        through, wrong = self._let_through(position)
        share, error = rounded(through / self._questions), rounded(wrong / through)
        return Guarantee(risk, self._candidates.thresholds[position], share, error)

    def _let_through(self, position: int) -> tuple[float, float]:
        """Questions, and wrong ones. Every attempt counts here, as its part of a question."""
        thresholds, answers, errors = self._candidates
        if self._question is None:
            return answers[position], errors[position]
        through = take(self._answers.confidence, self._graded) >= thresholds[position]
        wrong = through & (take(self._answers.grade, self._graded) != RIGHT)
        part = 1 / np.bincount(self._question)
        return part[self._question[through]].sum(), part[self._question[wrong]].sum()


def _two_digits(number: float) -> int:
    """Rounded up.

    >>> _two_digits(58.4), _two_digits(1234)
    (59, 1300)
    """
    step = int(10 ** max(len(str(int(number))) - 2, 0))
    return math.ceil(round(number / step, 6)) * step


def _map(sample: Sample, tally: Tally, fit: Recalibration) -> ConfidenceMap:
    accuracy, power = sample.accuracy, sorting_power(tally, sample.questions)
    # A few low confidences that are all wrong leave AUROC near a half, and yet a map gains by them.
    gains = fit.brier < (1 - _LEAST_SKILL) * accuracy * (1 - accuracy)
    at_best = 1.0 if power is None or (gains and len(tally.rows) > 1) else power[1]
    typical = tally.mean[np.searchsorted(np.cumsum(tally.rows), sample.rows / 2)]
    return ConfidenceMap(
        tuple(fit.stated.tolist()),
        tuple(fit.corrected.tolist()),
        float(typical),
        tells_nothing=at_best < WEAK_AUROC,
        backwards=at_best < BACKWARD_AUROC,
    )
