"""Set thresholds beside MAPIE's and maps beside scikit-learn's, and try the guarantee's worst case.

python -m benchmarks.decisions RESULTS [reading options]
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
import numpy as np
from mapie.risk_control import BinaryClassificationController
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression

from calibreport.analysis.decisions.fitting import run_decisions
from calibreport.analysis.metrics.definition import Measurement
from calibreport.analysis.selection import scored_rows
from calibreport.answers import RIGHT
from calibreport.cli import parameters
from calibreport.read.load import read_answers
from calibreport.read.mapping.options import ReadOptions
from calibreport.stats.sample import Flags, Floats, Sample
from tests.analysis.decisions.worst_cases import WORST_CASES, broken_promises
from tests.simulated import answers_of

RISK = 0.05
SAMPLES, SPLITS, FEWEST_ROWS_TO_SPLIT, FEWEST_HELD_OUT = 20, 32, 900, 300
SIMULATIONS = 10_000

Rows = tuple[Floats, Flags]
Map = Callable[[Floats], Floats]


class Stated(ClassifierMixin, BaseEstimator):
    """A classifier of right and wrong whose probability is the stated confidence."""

    def fit(self, confidence: Floats, correct: Flags) -> "Stated":
        self.classes_ = np.array([False, True])
        return self

    def predict_proba(self, confidence: Floats) -> Floats:
        return np.column_stack([1 - confidence, confidence])

    def predict(self, confidence: Floats) -> Flags:
        return confidence.ravel() >= 0.5


def ours(confidence: Floats, correct: Flags) -> dict:
    answers, sample = answers_of(confidence, correct), Sample.of(confidence, correct)
    return run_decisions(answers, Measurement(sample), len(correct), [RISK])


def mapie(method: str, confidence: Floats, correct: Flags) -> float | None:
    controller = BinaryClassificationController(
        Stated().predict_proba, "precision", 1 - RISK, confidence_level=0.95, fwer_method=method
    )
    return controller.calibrate(confidence, correct.astype(int)).best_predict_param


THRESHOLDS: dict[str, Callable[[Floats, Flags], float | None]] = {
    "calibreport": lambda *rows: ours(*rows)["guarantees"][0].threshold,
    "MAPIE, default": lambda *rows: mapie("bonferroni_holm", *rows),
    "MAPIE, fixed sequence": lambda *rows: mapie("fixed_sequence", *rows),
}


def our_map(confidence: Floats, correct: Flags) -> Map:
    found = ours(confidence, correct)["map"]
    return lambda stated: np.interp(stated, found.stated, found.corrected)


def scikit_learn(method: str, confidence: Floats, correct: Flags) -> Map:
    if correct.all() or not correct.any():
        return lambda stated: np.full(len(stated), correct.mean())
    rows = np.arange(len(correct))
    frozen = FrozenEstimator(Stated().fit(confidence, correct))
    model = CalibratedClassifierCV(frozen, method=method, cv=[(rows, rows)])
    model.fit(confidence[:, None], correct)
    return lambda stated: model.predict_proba(stated[:, None])[:, 1]


MAPS: dict[str, Callable[[Floats, Flags], Map]] = {
    "calibreport": our_map,
    "scikit-learn, isotonic": lambda *rows: scikit_learn("isotonic", *rows),
    "scikit-learn, sigmoid": lambda *rows: scikit_learn("sigmoid", *rows),
    "As stated": lambda *rows: lambda stated: stated,
}


def answered(runs: Sequence[Rows], size: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Each run stands for a population. For each sample of it and each method: the share of the
    run that the threshold answers, and whether its errors are over the risk."""
    for confidence, correct in runs:
        for rows in rng.integers(len(correct), size=(SAMPLES, size)):
            found = (method(confidence[rows], correct[rows]) for method in THRESHOLDS.values())
            through = np.array([confidence >= (np.inf if t is None else t) for t in found])
            broken = (through & ~correct).sum(axis=1) > RISK * through.sum(axis=1)
            yield np.array([through.mean(axis=1), broken])


def excess_brier(runs: Sequence[Rows], size: int, rng: np.random.Generator) -> Iterator[Floats]:
    """On held-out rows, above the score of an isotonic fit to the whole run."""
    for confidence, correct in runs:
        if len(correct) < max(FEWEST_ROWS_TO_SPLIT, size + FEWEST_HELD_OUT):
            continue
        best = IsotonicRegression().fit_transform(confidence, correct)
        for _ in range(SPLITS):
            seen, unseen = np.split(rng.permutation(len(correct)), [size])
            said = [
                fit(confidence[seen], correct[seen])(confidence[unseen]) for fit in MAPS.values()
            ]
            scores = ((np.array([best[unseen], *said]) - correct[unseen]) ** 2).mean(axis=1)
            yield scores[1:] - scores[0]


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


@click.command()
@click.argument("results", type=click.Path(exists=True, path_type=Path))
@parameters.reading
def main(results: Path, **options: object) -> None:
    """Run the benchmark on RESULTS, a file or a folder."""
    warnings.simplefilter("ignore")  # MAPIE warns whenever it finds no threshold.
    reading = ReadOptions.from_keywords(**options)
    scored = (run.take(scored_rows(run)) for run in read_answers(results, reading).runs)
    runs = [(run.confidence, run.grade == RIGHT) for run in scored if len(run.grade) >= 100]
    rng = np.random.default_rng(0)
    print(f"Share answered at a risk of {RISK:.0%} (and promises broken), over {len(runs)} runs")
    print_row("Rows", *THRESHOLDS, "Ratio to the default")
    for size in 100, 300, 1000:
        shares, broken = np.mean(list(answered(runs, size, rng)), axis=0)
        cells = (f"{share:.1%} ({rate:.1%})" for share, rate in zip(shares, broken, strict=True))
        print_row(size, *cells, f"{shares[0] / shares[1]:.1f}" if shares[1] else "–")
    print("\nExcess Brier score × 1,000")
    print_row("Rows", "Runs", *MAPS, "Under the better of scikit-learn's by")
    for size in 100, 300, 1000:
        if splits := list(excess_brier(runs, size, rng)):
            excess = 1000 * np.mean(splits, axis=0)
            lead = f"{1 - excess[0] / min(excess[1:3]):.0%}"
            print_row(size, len(splits) // SPLITS, *(f"{each:.2f}" for each in excess), lead)
    print("\nPromises broken by simulated models whose error rate is just over the risk")
    print_row("Model", *(sizes := (100, 300, 1000, 3000)))
    for name, case in WORST_CASES.items():
        rates = (broken_promises(case, size, SIMULATIONS, rng) for size in sizes)
        print_row(name, *(f"{rate:.1%}" for rate in rates))


if __name__ == "__main__":
    main()
