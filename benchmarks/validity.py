"""Measure, on simulated models, how often intervals cover and tests mislead."""

import numpy as np

from calibreport.analysis.compare.gates import Gates
from calibreport.analysis.compare.revisions import revise
from tests.simulated import MODELS, Model, gathered, measured, stated

SIZES = (100, 600, 2500, 10_000)
INTERVALS, COMPARISONS = 1000, 400


def coverage(model: Model, rows: int, rng: np.random.Generator) -> float:
    runs = (measured(*model.draw(rng, rows)) for _ in range(INTERVALS))
    ends = np.array([run.calibration_error_interval for run in runs])
    truth = round(model.true_error, 9)
    return float(((ends[:, 0] <= truth) & (truth <= ends[:, 1])).mean())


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


def main() -> None:
    rng = np.random.default_rng(0)
    print(
        "| Model | Coverage | Gate, 2,500 | Gate, 500 | Clear change, 2,500 | Clear change, 500 |"
    )
    for name, model in MODELS.items():
        covered = [coverage(model, rows, rng) for rows in SIZES]
        same, fewer = (alarms(model, model, rows, rng) for rows in (2500, 500))
        rates = " | ".join(f"{rate:.1%}" for rate in (same[0], fewer[0], same[2], fewer[2]))
        print(f"| {name} | {min(covered):.0%} to {max(covered):.0%} | {rates} |", flush=True)
    for gap in 0, 0.1:
        caught = alarms(stated(gap), stated(gap + 0.08), 2500, rng)[1]
        print(f"An error that rises from {100 * gap:.0f} by 8 points is caught in {caught:.1%}.")


if __name__ == "__main__":
    main()
