"""Seeded, simulated models whose true calibration is known."""

from typing import NamedTuple

import numpy as np

from calibreport.analysis.measuring import entry, measure, measurements
from calibreport.analysis.metrics import COMPARABLE, METRICS
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.report import analyse
from calibreport.answers import Answers, RunAnswers, RunName
from calibreport.stats.ranks import Contest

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

    def truths(self):
        """Each metric's value over endless questions."""
        from sklearn.metrics import roc_auc_score

        levels, weights, chance = self
        gap, clipped = levels - chance, levels.clip(1e-6, 1 - 1e-6)
        evenly = np.searchsorted(np.cumsum(weights), (np.arange(10**6) + 0.5) / 10**6)
        tenth = np.minimum(np.round(levels * 10, 6).astype(int), 9)
        outcome, mass = np.repeat([1, 0], len(gap)), np.r_[weights * chance, weights * (1 - chance)]
        return {
            "calibration_error": self.true_error,
            "accuracy": weights @ chance,
            "mean_confidence": weights @ levels,
            "overconfidence": weights @ gap,
            "ece": np.abs(np.bincount(tenth, weights * gap)).sum(),
            "adaptive_ece": np.abs(gap[evenly].reshape(10, -1).mean(axis=1)).mean(),
            "brier": mass @ (np.tile(levels, 2) - outcome) ** 2,
            "log_loss": -mass @ np.log(np.r_[clipped, 1 - clipped]),
            "auroc": roc_auc_score(outcome, np.tile(levels, 2), sample_weight=mass),
            "aurc": np.mean(np.cumsum(1 - chance[evenly[::-1]]) / np.arange(1, 10**6 + 1)),
        }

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
    "always sure, nearly always wrong": always_sure(0.02),
    "mostly sure, nearly always right": Model(
        np.array([0.7, 0.9, 0.95, 1]),
        np.array([0.02, 0.08, 0.3, 0.6]),
        np.array([0.7, 0.9, 0.98, 0.99]),
    ),
    "uninformative": Model(STATED, USUAL, np.full(len(STATED), 0.8)),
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


def measurement(confidence, correct, question=None):
    """Quicker than `measured`, since only what is asked for is worked out."""
    return measurements(answers_of(confidence, correct, question))["scored"]


def gathered(runs):
    return Answers(tuple(runs), ())


def report_of(runs, **options):
    return analyse(gathered(runs), ReportOptions(**options))


def entries(runs):
    """For each metric that can rank, the entry of each of these measurements that has it."""
    return {
        metric.key: [[entry(run, metric)] for run in runs if run.value(metric) is not None]
        for metric in COMPARABLE
    }


def coverage(runs, key, truth):
    ends = [run.interval(METRICS[key]) for run in runs if run.value(METRICS[key]) is not None]
    return np.mean([low - 1e-6 <= truth <= high + 1e-6 for low, high in ends])


def separations(mine, theirs, rivals):
    """The chance that one of `mine` is told apart from any of so many `rivals` from `theirs`."""
    contest = Contest(mine + theirs, rivals)
    from_one = np.array([(contest[n][len(mine) :] != 0).mean() for n in range(len(mine))])
    return np.mean(1 - (1 - from_one) ** rivals)
