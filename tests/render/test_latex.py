"""The table for a paper."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import calibreport
from tests.simulated import stated

AWKWARD = r"[1] *a_b & 50% #2 $x^2$ {~} \input <é|τ> " + '"q"'


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    gaps = {"clear_set": {"good": 0, AWKWARD: 0.25}, "close": {"good": 0.1, AWKWARD: 0.1, "z": 0.1}}
    return pd.DataFrame(
        row
        for benchmark, models in gaps.items()
        for model, gap in models.items()
        for row in stated(gap).rows(rng, 500, model=model, benchmark=benchmark, topic="a&b")
    )


def test_benchmarks_stand_side_by_side_and_only_a_clear_winner_is_bold(frame):
    analysis = calibreport.analyse(frame, columns="ece,mean_confidence,smooth_ece")
    latex, runs = analysis.to_latex(), analysis.metrics.set_index(["model", "benchmark"])
    assert latex.count(r"\begin{tabular}") == 1
    assert r"\multicolumn{3}{c}{clear\_set} & \multicolumn{3}{c}{close}" in latex
    good = 100 * runs.loc["good", "clear_set"].drop("variant")
    assert re.findall(r"\\textbf{(.*?)}", latex) == [f"{good.ece:.1f}"]
    assert f"[{good.ece_low:.1f}, {good.ece_high:.1f}]" in latex
    assert f"z & -- & -- & -- & {100 * runs.ece['z', 'close']:.1f} &" in latex


def test_a_lone_run_is_not_the_best(frame):
    assert (
        "textbf" not in calibreport.analyse(frame.query("model == 'z'"), columns="ece").to_latex()
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="It needs pdflatex.")
@pytest.mark.parametrize("packages", ["booktabs", "booktabs,graphicx"])
def test_it_compiles_and_with_graphicx_fits_the_page(frame, packages, tmp_path):
    columns = "accuracy,overconfidence,ece,mce,log_loss,auroc,declined"
    table = calibreport.analyse(frame, columns=columns, by="topic").to_latex()
    shrinks = "graphicx" in packages
    others = "" if shrinks else calibreport.analyse(frame).to_latex()
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}"
        f"\n\\begin{{table}}\n{table}\\end{{table}}\n{others}\\end{{document}}",
        encoding="utf-8",
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert ("Overfull" in done.stdout) != shrinks
