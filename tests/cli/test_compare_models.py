import json

import numpy as np
import pytest

import calibreport
from tests.simulated import stated


@pytest.fixture
def data(write_rows, tmp_path):
    rng = np.random.default_rng(1)
    runs = [
        ("org/a", "x", None, 0.3),
        ("org/a", "y", None, 0.1),
        ("org/a", "z", None, 0.1),
        ("org/a", "x", "explain", 0),
        ("b", "x", None, 0),
        ("b", "y", None, 0.1),
        ("c", "w", None, 0),
    ]
    rows = [
        row
        for model, benchmark, variant, gap in runs
        for row in stated(gap).rows(rng, 600, model=model, benchmark=benchmark, variant=variant)
    ]
    folder = write_rows("data/all.jsonl", rows).parent
    (folder / "calibreport.toml").write_text('[names]\n"org/a" = "Alpha"\n')
    return folder


def test_two_models_are_tested_on_every_benchmark_that_they_share(cli, data):
    result = cli("compare", data, "--models", "org/a", "b")
    assert result.exit_code == 0
    assert result.stdout.startswith("### Alpha against b\n")
    assert "b is better calibrated on x. They are too close to tell apart on y." in result.stdout
    assert "Only Alpha has results on z." in result.stdout
    assert "would show" in result.stdout
    assert "worse" not in result.stdout


def test_python_gives_the_same(cli, data):
    changes = calibreport.compare(data, models=["alpha", "b"], metric="calibration_error")
    printed = cli(
        "compare", data, "--models", "org/a", "b", "--metric=calibration_error", "--format=json"
    ).stdout
    assert changes.to_json() == printed
    assert (changes.verdict, json.loads(printed)["models"]) == ("better", ["Alpha", "b"])
    errors = changes.changes.query("metric == 'calibration_error'")
    assert dict(zip(errors.benchmark, errors.significant, strict=True)) == {"x": True, "y": False}
    assert calibreport.compare(data, models=("b", "Alpha"), metric="accuracy").verdict == "worse"


def test_any_metric_with_an_interval_can_be_chosen(data):
    changes = calibreport.compare(data, models=("Alpha", "b"), metric="log_loss,overconfidence")
    assert changes.findings[0].startswith("b has the lower log loss on x")
    assert changes.findings[1].startswith("Alpha has the higher overconfidence on x")


def test_a_variant_can_be_picked(data):
    changes = calibreport.compare(data, models=("Alpha@default", "org/a@explain"))
    assert changes.findings[0] == "Alpha with explain is better calibrated on x."


def test_a_verdict_that_differs_from_the_ranks_says_why(write_rows):
    rows = [
        {"model": model, "id": n, "correct": n % 10 < (9 if n < 500 else 3), "confidence": 0.9}
        for model, count in (("choosy", 500), ("thorough", 1000))
        for n in range(count)
    ]
    said = calibreport.compare(write_rows("r.jsonl", rows), models=("choosy", "thorough")).findings
    assert said[0] == "The two are too close to tell apart in calibration error."
    assert any(
        "ranks by calibration error do tell the two apart: they count the questions" in sentence
        for sentence in said
    )


def test_the_comparison_can_be_a_site(cli, data, tmp_path):
    assert cli("compare", data, "--models", "Alpha", "b", "-o", tmp_path / "out").exit_code == 0
    assert "Alpha against b" in (tmp_path / "out/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ([], "Give a BASE and a HEAD"),
        (["--models", "Alpah", "b"], "Did you mean 'Alpha'?"),
        (["--models", "b", "Alpha@explian"], "Did you mean 'Alpha@explain'?"),
        (["--models", "Alpha", "org/a"], "needs two sides"),
        (["--models", "b", "c"], "share no benchmark"),
        (["--models", "Alpha", "b", "--metric", "mce"], "has no interval"),
        (["--models", "Alpha", "b", "--metric", "acuracy"], "Did you mean 'accuracy'?"),
        (["--models", "Alpha", "b", "--fail-on-regression"], "takes no gate"),
        (["--metric", "ece"], "chooses what --models tests"),
        (["--models", "Alpha", "b", "--detect", "0"], "at least 0.01%"),
    ],
)
def test_a_mistake_gets_a_clear_message(cli, data, options, said):
    result = cli("compare", data, *options)
    assert (result.exit_code, said in result.stderr) == (2, True), result.stderr
