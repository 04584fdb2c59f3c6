import csv
import io
import json
import os
import platform
import re
import subprocess
import sys

import numpy as np
import pytest

from tests.simulated import MODELS

ROWS = [{"id": n, "correct": n < 24, "confidence": 90, "part": "ab"[n % 2]} for n in range(40)]


@pytest.fixture
def results(write_rows):
    return write_rows("my_model.jsonl", ROWS)


def test_json_has_the_fixed_keys(cli, results):
    printed = json.loads(cli("metrics", results, "--format", "json").stdout)
    expected = {
        **{"model": "my_model", "benchmark": "results", "variant": None, "rank": 1},
        **dict.fromkeys(["rows", "graded", "scored", "questions"], 40),
        **{"accuracy": 0.6, "mean_confidence": 0.9, "calibration_error": 0.3, "ece": 0.3},
        **{"brier": 0.33, "auroc": 0.5, "versus_random": "indistinguishable"},
        **{"hle_calibration_error": None, "hle_random_baseline": None},
    }
    assert printed["schema_version"] == 1
    assert {key: printed["runs"][0][key] for key in expected} == expected


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("table", "60.0%       90.0%"),
        ("markdown", "| 1 | my_model | **"),
        ("latex", r"1 & my\_model & 60.0\% &"),
    ],
)
def test_formats_for_people(cli, results, form, expected):
    result = cli("metrics", results, "--format", form)
    assert expected in result.stdout
    assert "Read 1 file" in result.stderr
    assert "Read 1 file" not in result.stdout


def test_further_tables_are_printed_on_request(cli, results):
    assert "Brier" not in cli("metrics", results).stdout
    assert "0.330" in cli("metrics", results, "--all").stdout
    chosen = cli("metrics", results, "--threshold", "90", "--threshold", "0.915").stdout
    assert re.search(r"≥ 90% +Confidence ≥ 91.5%\n.* answers 100%.*answers none", chosen)


def test_csv_has_a_row_for_each_run_or_slice(cli, results):
    def rows(*options):
        return list(
            csv.DictReader(io.StringIO(cli("metrics", results, "--format", "csv", *options).stdout))
        )

    assert [(row["accuracy"], row["scored"]) for row in rows()] == [("0.6", "40")]
    assert [(row["label"], row["scored"]) for row in rows("--by", "part")] == [
        ("a", "20"),
        ("b", "20"),
    ]


@pytest.mark.parametrize(
    ("option", "limit", "status"),
    [
        ("--max-calibration-error", "0.29", 3),
        ("--max-calibration-error", "0.3", 0),
        ("--max-calibration-error", "29", 3),
        ("--min-accuracy", "61%", 3),
        ("--min-accuracy", "60%", 0),
        ("--min-accuracy", "1", 2),
        ("--min-accuracy", "nan", 2),
        ("--min-accuracy", "120", 2),
    ],
)
def test_limits(cli, results, option, limit, status):
    assert cli("metrics", results, option, limit).exit_code == status


def test_a_run_with_no_confidence_cannot_pass_a_limit_on_it(cli, write_rows):
    result = cli(
        "metrics", write_rows("m.jsonl", [{"correct": True}]), "--max-calibration-error", "90%"
    )
    assert result.exit_code == 3
    assert "no calibration error could be measured" in result.stderr


def test_a_failed_gate_still_writes_the_site(cli, results, tmp_path):
    result = cli("build", results, "-o", tmp_path / "site", "--min-accuracy", "0.9")
    assert result.exit_code == 3
    assert "accuracy is 60.0%, below the limit of 90.0%" in result.stderr
    assert "says 90% and is right 60% of the time" in result.stdout
    assert (tmp_path / "site/index.html").exists()


def test_bad_input_writes_nothing(cli, write_rows, tmp_path):
    path = write_rows("m.jsonl", [*ROWS, {"id": 99, "correct": True, "confidence": 850}])
    result = cli("build", path, "-o", tmp_path / "site")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "m.jsonl:41" in result.stderr
    assert not (tmp_path / "site").exists()


def test_a_site_inside_the_data_is_not_read_as_data(cli, results):
    for _ in range(2):
        result = cli("build", results.parent, "-o", results.parent / "site", "--by", "part")
        assert "Read 1 file" in result.stderr
    assert "site/" not in (results.parent / "site/report.md").read_text(encoding="utf-8")


def test_a_mistyped_command_gets_a_suggestion(cli):
    assert "Did you mean 'build'" in cli("biuld").stderr


def test_help_loads_nothing_heavy():
    code = (
        "import sys; from calibreport.cli import main; main(['--help'], standalone_mode=False); "
        "sys.exit(sorted({'numpy', 'altair', 'jinja2', 'inspect_ai'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "compare" in done.stdout


def test_a_mostly_ungraded_run_cannot_pass_a_limit(cli, write_rows):
    rows = [{"correct": True if n < 2 else None, "confidence": 99} for n in range(100)]
    result = cli("metrics", write_rows("m.jsonl", rows), "--min-accuracy", "90")
    assert result.exit_code == 3
    assert "rests on only 2 of 100 rows" in result.stderr


def test_absent_questions_are_shown_for_what_they_are(cli, write_rows):
    rows = [ROWS[n % 40] | {"id": n, "model": model} for n in range(200) for model in "xy"]
    options = write_rows("in.jsonl", rows), "--questions", "400"
    markdown = cli("metrics", *options, "--by", "part", "--format", "markdown").stdout
    assert "200 of 400 (200 counted wrong)" in markdown
    assert "(none)" not in markdown
    run = json.loads(cli("metrics", *options, "--format", "json").stdout)["runs"][0]
    # The HLE script counts them in its accuracy, and not in its error.
    assert run["accuracy"] == 0.3
    assert run["hle_random_baseline"] == pytest.approx(0.2478, abs=0.0001)
    assert cli("metrics", *options, "--common").exit_code == 2


def test_display_names_must_differ(cli, write_rows, tmp_path):
    (tmp_path / "calibreport.toml").write_text('[names]\na = "b"')
    result = cli("metrics", write_rows("a.jsonl", ROWS), write_rows("b.jsonl", ROWS))
    assert result.exit_code == 2
    assert "both 'a' and 'b' as 'b'" in result.stderr


def test_output_is_utf8_whatever_the_locale(write_rows):
    command = [sys.executable, "-m", "calibreport", "metrics", write_rows("模型.jsonl", ROWS)]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "模型" in done.stdout.decode()


def test_only_the_terminal_names_the_files_that_hold_no_results(cli, results, tmp_path_factory):
    (results.parent / "layoffs.pdf").write_text("Not results.")
    site = tmp_path_factory.mktemp("site")
    assert "layoffs.pdf" in cli("build", results.parent, "-o", site).stderr
    assert not [path for path in site.rglob("*.*") if b"layoffs" in path.read_bytes()]
    printed = json.loads((site / "metrics.json").read_text(encoding="utf-8"))
    assert printed["passed_over"] == {"file 1": "not a format for results"}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="It names x86 instruction sets.")
def test_an_older_processor_gives_the_same_bytes(write_rows):
    rng = np.random.default_rng(0)
    # Means over a power of two often lie halfway between two roundings.
    rows = [
        row
        for name, model in MODELS.items()
        for size in (64, 256, 640, 1024)
        for variant in "vw"
        for row in model.rows(rng, size, model=name, benchmark=f"b{size}", variant=variant)
    ]
    command = [sys.executable, "-m", "calibreport", "metrics", write_rows("all.jsonl", rows)]
    older = {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX2"}
    one, other = (
        subprocess.run([*command, "--format=json"], capture_output=True, env=os.environ | settings)
        for settings in ({}, older)
    )
    assert one.returncode == 0
    assert one.stdout.splitlines() == other.stdout.splitlines()


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "csv", "json"])
@pytest.mark.parametrize("sliced", [(), ("--by", "part")])
def test_columns_choose_the_metrics_in_every_format(cli, results, form, sliced):
    chosen = "--columns", "log-loss, MCE", "--columns", "brier"
    printed = cli("metrics", results, "--format", form, *chosen, *sliced).stdout
    runs = json.dumps(json.loads(printed)["runs"]) if form == "json" else printed
    assert re.search(r"0\.984.*(30\.0|0\.3).*0\.33", runs)
    assert "auroc" not in runs.lower()
    assert bool(re.search(r"\b(bin of |mce_rows.*?)20\b", runs, re.DOTALL)) == bool(sliced)


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--columns", "ece,briar", "Did you mean 'brier'"),
        ("--rank-by", "mce", "must be one of calibration_error, accuracy"),
        ("--bins", "0", "1<=x<=1000"),
    ],
)
def test_a_mistaken_choice_is_explained(cli, results, option, value, message):
    result = cli("metrics", results, option, value)
    assert result.exit_code == 2
    assert message in result.stderr


def test_figures_for_declining_are_shown_only_where_a_run_declined(cli, results, write_rows):
    rows = [{"grade": grade} for grade in ("CORRECT", "INCORRECT", "NOT_ATTEMPTED")]
    assert re.search(
        r"F-score\n.* 40.0%", cli("metrics", write_rows("q.jsonl", rows), "--all").stdout
    )
    assert "F-score" not in cli("metrics", results, "--all").stdout


def test_wide_characters_keep_the_columns_in_line(cli, write_rows):
    paths = (write_rows(f"{name}.jsonl", ROWS) for name in ("模型", "abcd"))
    latin, chinese = cli("metrics", *paths).stdout.splitlines()[2:4]
    assert chinese.replace("模型", "abcd") == latin


def test_the_leaderboard_shows_the_metric_that_sets_its_order(cli, results):
    assert "Log loss" not in cli("metrics", results).stdout
    assert re.search(
        r"Log loss .*\n.* 0\.984 ", cli("metrics", results, "--rank-by", "log-loss").stdout
    )
