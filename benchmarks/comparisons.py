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


def compared(
    model: Model, fall: float, sizes: tuple[int, int], key: str, rng: np.random.Generator
) -> Change:
    """The model against itself, after its chance of being right has fallen by `fall`."""
    worse = model._replace(chance=np.maximum(model.chance - fall, 0))
    paired = sizes[0] == sizes[1]
    sides = model.run(rng, sizes[0], ids=paired), worse.run(rng, sizes[1], ids=paired)
    before, after = (measure(side, ReportOptions()) for side in sides)
    return judge([(before, after)], [full_contrast(*sides)], target=TARGET)[0].changes[key]


def caught(
    model: Model, sizes: tuple[int, int], key: str, trials: int, rng: np.random.Generator
) -> tuple[float, float]:
    """How often the change that "would have shown" does, and `TARGET` at the size it "takes"."""
    quiet = [each for _ in range(9) if (each := compared(model, 0, sizes, key, rng)).detectable]
    size = float(np.median([each.detectable for each in quiet]))
    needed = int(np.median([each.questions_needed for each in quiet]))
    first, second = (
        float(np.mean([compared(model, *case, key, rng).significant for _ in range(trials)]))
        for case in ((size, sizes), (TARGET, (needed, needed)))
    )
    return first, second


def main() -> None:
    rng = np.random.default_rng(0)
    print("| Model | Rows | Metric | The change named | 5 points, at the size named |")
    for name, model in MODELS.items():
        for sizes in (200, 200), (2000, 2000), (2000, 400):
            for key in KEYS:
                rates = " | ".join(f"{rate:.0%}" for rate in caught(model, sizes, key, 200, rng))
                print(f"| {name} | {sizes[0]:,} and {sizes[1]:,} | {key} | {rates} |", flush=True)


if __name__ == "__main__":
    main()
