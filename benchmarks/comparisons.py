"""Measure, on simulated models, whether a comparison's word on its own power is kept."""

import numpy as np

from calibreport.analysis.compare.judging import judge
from calibreport.analysis.compare.pairs import full_contrast
from calibreport.analysis.measuring import measure
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.results import Change
from tests.simulated import MODELS, Model

KEYS = ("calibration_error", "accuracy")
TARGET = 0.05


def moved(model: Model, key: str, size: float) -> Model:
    """The model with its chance of being right shifted until the true metric moves by `size`."""

    def truth(each: Model) -> float:
        return float(each.weights @ each.chance) if key == "accuracy" else each.true_error

    way = -1 if model.weights @ model.chance > 0.3 else 1
    shifts = np.linspace(0, way, 2001)
    shifted = (model._replace(chance=np.clip(model.chance + shift, 0, 1)) for shift in shifts)
    return next(each for each in shifted if abs(truth(each) - truth(model)) >= size)


def compared(
    models: tuple[Model, Model], sizes: tuple[int, int], key: str, rng: np.random.Generator
) -> Change:
    paired = sizes[0] == sizes[1]
    sides = [model.run(rng, size, ids=paired) for model, size in zip(models, sizes, strict=True)]
    before, after = (measure(side, ReportOptions()) for side in sides)
    return judge([(before, after)], [full_contrast(*sides)], target=TARGET)[0].changes[key]


def caught(
    model: Model, sizes: tuple[int, int], key: str, trials: int, rng: np.random.Generator
) -> list[float]:
    """How often the change that "would have shown" does, and `TARGET` at the size it "takes"."""
    quiet = [c for _ in range(9) if (c := compared((model, model), sizes, key, rng)).detectable]
    size = float(np.median([each.detectable for each in quiet]))
    needed = int(np.median([each.questions_needed for each in quiet]))
    return [
        sum(compared((model, other), rows, key, rng).significant for _ in range(trials)) / trials
        for other, rows in (
            (moved(model, key, size), sizes),
            (moved(model, key, TARGET), (needed, needed)),
        )
    ]


def main() -> None:
    rng = np.random.default_rng(0)
    print("| Model | Rows | Metric | The change named | 5 points, at the size named |")
    for name, model in MODELS.items():
        for sizes in (200, 200), (2000, 2000), (2000, 400):
            for key in KEYS:
                rates = " | ".join(f"{rate:.0%}" for rate in caught(model, sizes, key, 100, rng))
                print(f"| {name} | {sizes[0]:,} and {sizes[1]:,} | {key} | {rates} |", flush=True)


if __name__ == "__main__":
    main()
