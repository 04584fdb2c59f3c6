"""The demo in site/ is fresh, and the simulated study shows what the published one did."""

import json
import runpy
from pathlib import Path

import pytest

import calibreport

ROOT = Path(__file__).parents[1]

# Accuracy, mean confidence, calibration error and, on the hard set, the random baseline.
PUBLISHED = {
    ("HLE", "standard"): {
        "o3": (20.3, 55, 34, 36),
        "o4-mini": (18.1, 77, 57, 39),
        "o3-mini": (13.4, 96, 80, 42),
        "o1": (8.0, 93, 83, 45),
    },
    ("GSM8K", "standard"): {
        "o3": (96.7, 84, 24),
        "o4-mini": (96.9, 99, 3),
        "o3-mini": (96.2, 100, 4),
        "o1": (96.4, 100, 4),
    },
    ("GSM8K", "explain"): {
        "o3": (96.9, 90, 9),
        "o4-mini": (96.9, 99, 3),
        "o3-mini": (96.3, 100, 4),
        "o1": (96.3, 100, 4),
    },
}


def stored(text):
    """To six places, and without the HLE script's figure, which depends on the processor's sort."""
    return json.loads(
        text,
        parse_float=lambda number: round(float(number), 6),
        object_hook=lambda fields: fields | {"hle_calibration_error": None},
    )


def test_the_committed_demo_is_fresh():
    committed = (ROOT / "site/metrics.json").read_text(encoding="utf-8")
    assert stored(calibreport.analyse(ROOT / "data").to_json()) == stored(committed), (
        "Run `make site`."
    )


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    runpy.run_path(str(ROOT / "examples/study/simulate.py"))["main"](folder)
    return calibreport.analyse(folder)


def test_the_simulated_study_has_the_published_figures(study):
    table = study.metrics.set_index(["benchmark", "variant", "model"])
    columns = ["accuracy", "mean_confidence", "hle_calibration_error", "hle_random_baseline"]
    for (benchmark, variant), models in PUBLISHED.items():
        for model, figures in models.items():
            run = table.loc[(f"simulated {benchmark}", variant, model)]
            assert [100 * run[key] for key in columns[: len(figures)]] == pytest.approx(
                figures, abs=1.5
            )


@pytest.mark.parametrize(
    "conclusion",
    [
        "3 of 4 models are worse than random confidence",
        "o3 (error 39 against 42) is within a few points of random",
        "because its confidence is spread almost evenly, not because it is informative",
        "underconfident: o3",
        "cuts the calibration error of o3 from 24 to 9 and removes its confidences under 50%",
        "no clear change in any model's accuracy or any other model's error",
        "Every model is less confident on its hardest benchmark than on its easiest",
        "That comes from stating lower numbers",
    ],
)
def test_the_findings_reach_the_studys_conclusions(study, conclusion):
    assert len(study.findings) <= 8
    assert conclusion in " ".join(study.findings)
