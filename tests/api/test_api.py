import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import calibreport
from tests.simulated import stated


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    runs = [(model, benchmark, variant) for model in "ab" for benchmark in "xy" for variant in "vw"]
    frame = pd.DataFrame(
        row
        for m, b, v in runs
        for row in stated(0.2).rows(rng, 120, model=m, benchmark=b, variant=v)
    )
    return frame.assign(topic=np.resize(["one", "two", "three"], len(frame)))


def test_a_dataframe_gives_what_its_file_does(frame, tmp_path):
    frame.to_csv(tmp_path / "results.csv", index=False)
    pd.testing.assert_frame_equal(calibreport.metrics(frame), calibreport.metrics(tmp_path))


def test_the_tables_agree_with_pandas(frame):
    analysis, run = calibreport.analyse(frame, by="topic"), ["model", "benchmark", "variant"]
    expected = frame.groupby(run).correct.mean().to_dict()
    assert analysis.metrics.set_index(run).accuracy.to_dict() == pytest.approx(expected)
    sliced = frame.groupby([*run, "topic"]).confidence.mean().to_dict()
    assert analysis.slices.set_index([*run, "label"]).mean_confidence.to_dict() == pytest.approx(
        sliced
    )
    sure = frame[frame.confidence >= 0.9].groupby(run).correct.mean().to_dict()
    assert analysis.thresholds.query("threshold == 0.9").set_index(
        run
    ).accuracy.to_dict() == pytest.approx(sure)
    assert analysis.curves.rows.sum() == len(frame)
    change = analysis.changes.query("metric == 'accuracy'").set_index(run).change["a", "x", "w"]
    assert change == pytest.approx(expected["a", "x", "w"] - expected["a", "x", "v"])
    assert len(analysis.overview) == 4


def test_undefined_figures_are_nan_and_columns_keep_their_types():
    table = calibreport.metrics(pd.DataFrame({"correct": [True, False]}))
    assert [table[name].dtype for name in ("scored_accuracy", "auroc_low", "rank")] == [
        float,
        float,
        "Int64",
    ]
    assert np.isnan(table.calibration_error[0])


def test_results_show_in_a_notebook(frame):
    analysis = calibreport.analyse(frame)
    assert "## Findings" in analysis._repr_markdown_()
    assert "vega" in analysis.chart("curves", "x")._repr_mimebundle_()["text/html"]
    assert analysis.failures(min_accuracy="5%") == []
    assert len(analysis.failures(max_calibration_error=0.01)) == 8


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda frame: calibreport.analyse(frame, rankby="auroc"), "Did you mean 'rank_by'"),
        (lambda frame: calibreport.analyse(frame, rank_by="mce"), "must be one of"),
        (lambda frame: calibreport.analyse(frame, by=None, title=5), "title is 5"),
        (lambda frame: calibreport.analyse(frame).chart("curve", "x"), "Did you mean 'curves'"),
        (lambda frame: calibreport.analyse(frame).chart("curves"), "Name a benchmark: x, y"),
    ],
)
def test_mistakes_are_explained(frame, call, message):
    with pytest.raises(calibreport.InputError, match=message):
        call(frame)


def test_check_and_convert(frame, tmp_path):
    assert len(calibreport.convert(frame, tmp_path / "native")) == 8
    checked = calibreport.check(tmp_path / "native")
    assert (checked.faults, checked.sources.rows.sum()) == ([], len(frame))
    assert "850" in calibreport.check(frame.assign(confidence=850)).faults[0]


def test_a_script_needs_no_main_guard(write_rows, tmp_path):
    write_rows("m.jsonl", [{"correct": True, "confidence": 0.5}])
    (tmp_path / "script.py").write_text(
        "import calibreport\nprint('once')\ncalibreport.build('m.jsonl')"
    )
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("once\n", "")
    assert (tmp_path / "site/index.html").exists()


def test_the_answers_are_the_rows_that_were_read():
    given = pd.DataFrame(
        {
            "model": ["a", "a", "a", "b"],
            "id": ["¿qué?", "¿qué?", 7, None],
            "epoch": [1, 2, 1, None],
            "correct": ["yes", "abstain", None, "no"],
            "confidence": [80, 70, 60, None],
            "topic": ["x", "x", "y", None],
        }
    )
    answers = calibreport.analyse(given, by="topic").answers
    assert answers.astype(object).where(answers.notna(), None).to_numpy().tolist() == [
        ["a", "results", None, "¿qué?", 1, True, False, 0.8, "x"],
        ["a", "results", None, "¿qué?", 2, False, True, None, "x"],
        ["a", "results", None, "7", 1, None, False, 0.6, "y"],
        ["b", "results", None, None, None, False, False, None, "(none)"],
    ]
