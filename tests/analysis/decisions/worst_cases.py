"""Simulated models for which no threshold keeps errors under the risk, though each nearly does."""

import numpy as np

from calibreport.analysis.decisions.fitting import Prover
from tests.simulated import STATED, USUAL, answers_of

RISK = 0.05
JUST_OVER = 0.0501


def _independent(confidence, rng):
    return answers_of(confidence, rng.random(len(confidence)) >= JUST_OVER)


def _with_attempts(rng, questions):
    """A tenth of the questions are hard. They are tried four times, and the others twice."""
    hard = rng.random(questions) < 0.1
    keys = rng.integers(2**63, size=questions)
    question = np.repeat(np.arange(questions), np.where(hard, 4, 2))
    wrong = hard[question] & (rng.random(len(question)) < 10 * JUST_OVER)
    return answers_of(rng.choice(STATED, len(question), p=USUAL), ~wrong, keys[question])


def _with_equal_attempts(rng, questions):
    run = WORST_CASES["ties"](rng, questions)
    return answers_of(*(np.tile(each, 5) for each in (run.confidence, run.grade, run.question)))


WORST_CASES = {
    "no ties": lambda rng, questions: _independent(rng.random(questions), rng),
    "ties": lambda rng, questions: _independent(rng.choice(STATED, questions, p=USUAL), rng),
    "one confidence": lambda rng, questions: _independent(np.ones(questions), rng),
    "attempts that vary": _with_attempts,
    "five equal attempts": _with_equal_attempts,
}


def broken_promises(case, questions, trials, rng):
    """The share of trials that give a threshold, every one of which is a false promise."""
    provers = (Prover.of(case(rng, questions)) for _ in range(trials))
    return np.mean([prover.guarantee(RISK).threshold is not None for prover in provers])
