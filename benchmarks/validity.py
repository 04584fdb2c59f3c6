"""Measure, on simulated models, how often intervals cover and tests mislead."""

from collections import defaultdict
from itertools import product

import numpy as np

from calibreport.analysis.compare.gates import Gates
from calibreport.analysis.compare.revisions import revise
from tests.simulated import MODELS, Model, coverage, gathered, repeated, separations, stated

SIZES = (100, 600, 2500, 10_000)
RIVALS = (1, 9, 29)
RUNS, JUDGED, COMPARISONS = 2000, 320, 400


def intervals_and_ranks(rng: np.random.Generator) -> None:
    """Each metric's worst case over the simulated models."""
    covered, equal, unequal = (defaultdict(list) for _ in range(3))
    for name, model in MODELS.items():
        runs = {rows: repeated(model, rng, rows, RUNS) for rows in SIZES}
        for key, truth in model.truths().items():
            for rows, own in runs.items():
                covered[key].append((coverage([m.run for m in own], key, truth), name, rows))
            for mine, theirs, rivals in product(SIZES, SIZES, RIVALS):
                one, other = runs[mine][:JUDGED], runs[theirs][JUDGED:]
                rate = separations(one, other, key, rivals), name, mine, theirs, rivals
                (equal if mine == theirs else unequal)[key].append(rate)
    print("| Metric | Coverage | Told apart, equal sizes | Told apart, unequal sizes |")
    for key in covered:
        worst = min(covered[key]), max(equal[key]), max(unequal[key])
        print(f"| {key} |", *(f"{rate:.1%} {case} |" for rate, *case in worst), flush=True)


def alarms(base: Model, last: Model, rows: int, rng: np.random.Generator) -> np.ndarray:
    """Over ten runs, of which the last may change: how often the gate fires on any, how often on
    the last, and how often any change is called clear. Unequal sizes are compared unpaired."""
    outcomes = []
    for _ in range(COMPARISONS):
        sides = [
            gathered(
                model.run(rng, size, f"m{n}", ids=rows == 2500) for n, model in enumerate(models)
            )
            for size, models in ((2500, [base] * 10), (rows, [base] * 9 + [last]))
        ]
        revision = revise(*sides, Gates(fail_on_regression=True))
        fired = [failure.model for failure in revision.failures if failure.gate == "regression"]
        outcomes.append(
            [bool(fired), "m9" in fired, any(p.has_changed for p in revision.comparisons)]
        )
    return np.mean(outcomes, axis=0)


def gates(rng: np.random.Generator) -> None:
    print("| Model | Gate, 2,500 | Gate, 500 | Clear change, 2,500 | Clear change, 500 |")
    for name, model in MODELS.items():
        same, fewer = (alarms(model, model, rows, rng) for rows in (2500, 500))
        rates = " | ".join(f"{rate:.1%}" for rate in (same[0], fewer[0], same[2], fewer[2]))
        print(f"| {name} | {rates} |", flush=True)
    for gap in 0, 0.1:
        caught = alarms(stated(gap), stated(gap + 0.08), 2500, rng)[1]
        print(f"An error that rises from {100 * gap:.0f} by 8 points is caught in {caught:.1%}.")


if __name__ == "__main__":
    for part in intervals_and_ranks, gates:
        part(np.random.default_rng(0))
