"""The manual's recipe for a new metric, followed word for word in a copy of the package."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt

from tests.simulated import stated

ROOT = Path(__file__).parents[3]


def test_one_definition_gives_a_metric_its_interval_rank_and_comparison(write_rows, tmp_path):
    shutil.copytree(ROOT / "calibreport", tmp_path / "calibreport")
    page = MarkdownIt().parse((ROOT / "docs/extending.md").read_text(encoding="utf-8"))
    (definition,) = (token.content for token in page if token.type == "fence")
    with (tmp_path / "calibreport/analysis/metrics/scores.py").open("a", encoding="utf-8") as file:
        file.write(definition)
    rng = np.random.default_rng(0)
    before, after = (stated(gap).rows(rng, 900, variant=v) for v, gap in [("a", 0.3), ("b", 0)])
    path = write_rows("m.jsonl", before + after)

    def printed(*options):
        command = [sys.executable, "-m", "calibreport", "metrics", path, *options]
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    report = json.loads(printed("--format=json", "--rank-by=confident_errors"))
    best, worst = report["runs"]
    expected = np.mean([row["confidence"] >= 0.9 and not row["correct"] for row in before])
    assert (best["rank"], worst["rank"], worst["variant"]) == (1, 2, "a")
    assert worst["confident_errors"] == pytest.approx(expected)
    half = 1.96 * np.sqrt(expected * (1 - expected) / 900)
    interval = pytest.approx([expected - half, expected + half], abs=0.006)
    assert worst["confident_errors_interval"] == interval
    change = report["comparisons"][0]["changes"]["confident_errors"]
    assert (change["before"], change["significant"]) == (worst["confident_errors"], True)
    assert "Confident errors" in printed("--all")
