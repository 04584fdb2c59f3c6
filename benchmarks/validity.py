"""Measure, on simulated models, how often intervals cover and tests mislead.

Name `intervals_and_ranks` or `gates` to run only that part.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from calibreport.analysis.compare.options import Gates
from calibreport.analysis.compare.revisions import revise
from tests.simulated import (
    MODELS,
    Model,
    coverage,
    entries,
    gathered,
    measurement,
    separations,
    stated,
)

SIZES = (100, 600, 2500, 10_000)
RIVALS = (1, 9)
RUNS, BATCH, JUDGED, COMPARISONS = 1500, 100, 256, 200


def trials(model: Model, rng: np.random.Generator) -> Iterator[tuple[str, str, float, str]]:
    """Each metric's coverage and false separations, with the column and the case."""
    truths, pools = model.truths(), {}
    for rows in SIZES:
        covered, pools[rows] = defaultdict(list), defaultdict(list)
        for _ in range(RUNS // BATCH):
            runs = [measurement(*model.draw(rng, rows)) for _ in range(BATCH)]
            for key, own in entries(runs).items():
                pools[rows][key] += own
                covered[key].append(coverage(runs, key, truths[key]))
        for key, shares in covered.items():
            yield key, "coverage", np.mean(shares), f"{rows} rows"
    for key, mine, theirs, rivals in product(truths, SIZES, SIZES, RIVALS):
        rate = separations(pools[mine][key][:JUDGED], pools[theirs][key][JUDGED:], rivals)
        column = "equal" if mine == theirs else "unequal"
        yield key, column, rate, f"{mine} rows against {rivals} of {theirs}"


def intervals_and_ranks(rng: np.random.Generator) -> None:
    """Each metric's worst case over the simulated models."""
    found = defaultdict(lambda: defaultdict(list))
    for name, model in MODELS.items():
        for key, column, rate, case in trials(model, rng):
            found[key][column].append((rate, f"{name}, {case}"))
    print("| Metric | Coverage | Told apart, equal sizes | Told apart, unequal sizes |")
    for key, own in found.items():
        worst = min(own["coverage"]), max(own["equal"]), max(own["unequal"])
        print(f"| {key} |", *(f"{rate:.1%} ({case}) |" for rate, case in worst), flush=True)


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
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part(np.random.default_rng(0))
