"""Programs that follow the first release's manual keep working."""

import inspect
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

import calibreport
from calibreport.cli import main

ROOT = Path(__file__).parents[2]
RELEASE = Path(__file__).parent / "0.1.0"
DATA = RELEASE / "data"
INTERFACE = json.loads((RELEASE / "interface.json").read_bytes())


@pytest.mark.parametrize("page", sorted(RELEASE.glob("manual/*")), ids=lambda page: page.stem)
def test_the_manuals_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    for language, code in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text("utf-8")):
        if language == "python":
            exec(code, {})
            continue
        # Commands run in this process, which saves starting one for each.
        preparation, *commands = re.split(r"(?m)^calibreport ", code)
        subprocess.run(["bash", "-ec", preparation], check=True)
        for command in commands:
            done = cli(*shlex.split(command.partition(" > ")[0]))
            assert done.exit_code == 0, f"{command}\n{done.stderr}"


@pytest.mark.parametrize("command", INTERFACE["options"])
def test_every_option_takes_what_it_took(command):
    parameters = main.get_command(None, command).params
    options = {flag: option for option in parameters for flag in option.opts}
    for flag, old in INTERFACE["options"][command].items():
        option = options[flag]
        assert (0 if option.is_flag else option.nargs) == old["values"], flag
        assert option.multiple >= old["repeatable"], flag
        for choice in old["choices"]:
            assert option.type.convert(choice, option, None) == choice


def test_python_names_and_parameters_remain():
    assert all(hasattr(calibreport, name) for name in INTERFACE["names"])
    for name, old in INTERFACE["parameters"].items():
        assert list(inspect.signature(getattr(calibreport, name)).parameters)[: len(old)] == old
    assert issubclass(calibreport.InputError, calibreport.CalibreportError)


def assert_has_its_columns(result):
    for name, columns in INTERFACE["columns"][type(result).__name__].items():
        assert set(columns) <= set(getattr(result, name)), name


def test_an_analysis_offers_what_it_did():
    analysis = calibreport.analyse(
        DATA,
        by="topic",
        examples=1,
        rank_by="brier",
        baseline_variant="plain",
        threshold=["60%"],
        min_bin=10,
        error_bars="wald",
        title="Simulated",
        common=False,
    )
    assert_has_its_columns(analysis)
    assert all(isinstance(finding, str) for finding in analysis.findings)
    assert len(analysis.failures(max_calibration_error="100%", min_accuracy="99%")) == 6
    assert len(json.loads(analysis.to_json())["runs"]) == 6
    assert "Simulated modest" in analysis.to_markdown()
    for kind in "errors", "histograms", "curves", "overlay", "selective", "changes", "topic":
        chart = analysis.chart(kind, benchmark="quiz", models=None, width=500)
        assert "$schema" in chart.to_dict(validate=False)


def test_charts_of_variants_and_of_benchmarks_remain():
    analysis = calibreport.analyse(ROOT / "data")
    for chart in analysis.chart("shifts", "easy"), analysis.chart("difficulty"):
        assert "$schema" in chart.to_dict(validate=False)


def test_a_comparison_offers_what_it_did():
    changes = calibreport.compare(
        [DATA / "bold.jsonl", DATA / "survey.csv"],
        [DATA / "bold.jsonl", DATA / "marks.jsonl"],
        fail_on_regression=True,
        tolerance="2%",
        max_calibration_error=None,
        min_accuracy=None,
        allow_empty_base=True,
    )
    assert_has_its_columns(changes)
    assert (changes.verdict, changes.passed) == ("incomplete", False)
    assert "sim/survey" in changes.failures[0]
    assert json.loads(changes.to_json())["passed"] is False
    assert "sim/survey" in changes.to_markdown()


def test_the_other_functions_give_what_they_did(tmp_path):
    check = calibreport.check(DATA)
    assert (len(check.sources), len(check.passed_over), len(check.faults)) == (5, 0, 0)
    written = calibreport.convert(DATA, tmp_path, keep=["topic"], force=False)
    assert len(calibreport.metrics(written, field={"correct": "correct"})) == 6


def test_the_action_keeps_its_inputs_and_outputs():
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    defaults = {name: each.get("default") for name, each in action["inputs"].items()}
    assert INTERFACE["action"]["inputs"].items() <= defaults.items()
    assert set(INTERFACE["action"]["outputs"]) <= set(action["outputs"])
