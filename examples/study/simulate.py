"""Simulate the results of a published calibration study. No model was asked anything.

Ziwen Han's "How Calibrated Are OpenAI's o3 and o4-mini? A Deep Dive Using Humanity's Last Exam"
(Scale AI) gives summary figures but not the rows behind them. This script invents rows that
have those figures, to show what calibreport makes of such a study.

Usage: python examples/study/simulate.py OUTPUT_DIR
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

SEED = 2025

CONFIG = """\
title = "Four reasoning models: a simulated study"
notes = '''
**These rows are simulated.** No model was asked anything. They were made to match the summary
figures in Ziwen Han's "How Calibrated Are OpenAI's o3 and o4-mini? A Deep Dive Using Humanity's
Last Exam" (Scale AI). Everything else, such as the shape of each curve, is invented.
The models' release dates are the real ones.
'''

[models.o1]
organisation = "OpenAI"
released = 2024-12-05

[models.o3-mini]
organisation = "OpenAI"
released = 2025-01-31

[models.o3]
organisation = "OpenAI"
released = 2025-04-16

[models.o4-mini]
organisation = "OpenAI"
released = 2025-04-16
"""


class Recipe(NamedTuple):
    questions: int
    accuracy: float
    confidences: dict[int, float]
    """The weight of each stated percentage."""
    slope: float
    """How much accuracy rises from the lowest possible confidence to the highest."""


EVEN = {8: 3, 18: 7, 28: 10, 38: 11, 45: 13, 55: 12, 62: 14, 72: 13, 82: 9, 97: 8}
SURE = {100: 99, 99: 0.6, 95: 0.4}
NEARLY_SURE = {100: 62, 99: 22, 98: 6, 95: 8, 90: 2}
WAVERING = {15: 2, 25: 2.5, 35: 4, 45: 3, 55: 3, 65: 4, 75: 6, 85: 14, 92: 21, 97: 25, 99: 15.5}
STEADY = {65: 1, 75: 4, 80: 7, 85: 17, 90: 25, 93: 20, 96: 16, 99: 10}
FAIRLY_SURE = {25: 2, 45: 3, 60: 10, 70: 17, 75: 12, 80: 18, 85: 13, 90: 15, 95: 8, 100: 2}

RECIPES = {
    ("hle", "o3", "standard"): Recipe(2684, 0.203, EVEN, 0.13),
    ("hle", "o4-mini", "standard"): Recipe(2684, 0.181, FAIRLY_SURE, 0.3),
    ("hle", "o3-mini", "standard"): Recipe(2370, 0.134, {80: 2, 90: 13, 95: 45, 100: 40}, 0.2),
    ("hle", "o1", "standard"): Recipe(2684, 0.08, {70: 1, 80: 6, 90: 36, 95: 30, 100: 27}, 0.1),
    ("gsm8k", "o3", "standard"): Recipe(7473, 0.967, WAVERING, 0.04),
    ("gsm8k", "o4-mini", "standard"): Recipe(7473, 0.969, NEARLY_SURE, 0.3),
    ("gsm8k", "o3-mini", "standard"): Recipe(7473, 0.962, SURE, 0),
    ("gsm8k", "o1", "standard"): Recipe(7473, 0.964, SURE, 0),
    ("gsm8k", "o3", "explain"): Recipe(7473, 0.969, STEADY, 0.08),
    ("gsm8k", "o4-mini", "explain"): Recipe(7473, 0.969, NEARLY_SURE, 0.3),
    ("gsm8k", "o3-mini", "explain"): Recipe(7473, 0.963, SURE, 0),
    # The study prints 93.3% here, which cannot go with an error of 4 at full confidence.
    ("gsm8k", "o1", "explain"): Recipe(7473, 0.963, SURE, 0),
}


def simulate(
    recipe: Recipe, difficulty: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Confidences in the recipe's proportions, with the easier questions at each one right."""
    levels = np.array(list(recipe.confidences))
    shares = np.cumsum(list(recipe.confidences.values())) / sum(recipe.confidences.values())
    counts = np.diff(np.round(shares * recipe.questions).astype(int), prepend=0)
    confidence = rng.permutation(np.repeat(levels, counts))
    felt = difficulty[: recipe.questions] + rng.normal(0, 0.7, recipe.questions)
    correct = np.zeros(recipe.questions, dtype=bool)
    for level in levels:
        rows = np.flatnonzero(confidence == level)
        chance = recipe.accuracy + recipe.slope * (level - confidence.mean()) / 100
        correct[rows[np.argsort(felt[rows])[: round(chance * len(rows))]]] = True
    return confidence, correct


def main(output: Path) -> None:
    rng = np.random.default_rng(SEED)
    difficulty = {"hle": rng.normal(size=2684), "gsm8k": rng.normal(size=7473)}
    output.mkdir(parents=True, exist_ok=True)
    (output / "calibreport.toml").write_text(CONFIG, encoding="utf-8")
    for (benchmark, model, variant), recipe in RECIPES.items():
        confidence, correct = simulate(recipe, difficulty[benchmark], rng)
        run = {"model": model, "benchmark": f"simulated {benchmark.upper()}", "variant": variant}
        rows = (
            run | {"id": index, "correct": bool(right), "confidence": int(stated)}
            for index, (stated, right) in enumerate(zip(confidence, correct, strict=True))
        )
        path = output / f"simulated-{benchmark}-{model}-{variant}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
