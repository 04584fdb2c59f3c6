"""Seeded, simulated models whose true calibration is known."""

from typing import NamedTuple

import numpy as np

from calibreport.analysis.measuring import measure
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.report import analyse
from calibreport.answers import Answers, RunAnswers, RunName

STATED = np.array([0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 1.0])
USUAL = np.array([3, 6, 7, 12, 18, 12, 20, 14, 8]) / 100


class Model(NamedTuple):
    """It states `levels` with these `weights`, and is right with each one's `chance`."""

    levels: np.ndarray
    weights: np.ndarray
    chance: np.ndarray

    @property
    def true_error(self):
        return float(np.sqrt(self.weights @ (self.levels - self.chance) ** 2))

    def draw(self, rng, rows):
        picked = rng.choice(len(self.levels), rows, p=self.weights)
        return self.levels[picked], rng.random(rows) < self.chance[picked]

    def run(self, rng, rows, model="m", benchmark="b", variant=None, ids=True):
        run = answers_of(*self.draw(rng, rows), name=RunName(model, benchmark, variant))
        if ids:
            return run
        keys = rng.integers(2**63, size=rows).astype(np.uint64)
        return RunAnswers(run.name, run.grade, run.confidence, keys, has_ids=False)

    def rows(self, rng, count, **fields):
        """As a user's file would hold them."""
        drawn = zip(*(column.tolist() for column in self.draw(rng, count)), strict=True)
        return [
            {**fields, "id": f"q{index}", "correct": right, "confidence": stated}
            for index, (stated, right) in enumerate(drawn)
        ]


def stated(gap):
    return Model(STATED, USUAL, STATED - gap)


def continuous(scale):
    levels = np.round(np.linspace(0.02, 0.999, 20_001), 9)
    return Model(levels, levels / levels.sum(), levels * scale)


def always_sure(accuracy):
    return Model(np.array([1.0]), np.array([1.0]), np.array([accuracy]))


MODELS = {
    "calibrated": stated(0),
    "overconfident": stated(0.2),
    "slightly overconfident": stated(0.05),
    "always sure": always_sure(0.7),
    "always sure, nearly always right": always_sure(0.985),
    "continuous, calibrated": continuous(1),
    "continuous, overconfident": continuous(0.7),
}


def answers_of(confidence, correct, question=None, name=None):
    question = np.arange(len(correct)) if question is None else question
    return RunAnswers(
        name or RunName("m", "b"),
        np.asarray(correct, dtype=np.int8),
        np.asarray(confidence, dtype=float),
        np.asarray(question, dtype=np.uint64),
        has_ids=True,
    )


def measured(confidence, correct, question=None, **options):
    return measure(answers_of(confidence, correct, question), ReportOptions(**options))


def gathered(runs):
    return Answers(tuple(runs), ())


def report_of(runs, **options):
    return analyse(gathered(runs), ReportOptions(**options))
