"""Paths, calibreport.toml and options."""

import json
import subprocess
import sys
from datetime import date

import pytest

from calibreport.answers import ModelFacts, Presentation
from calibreport.errors import InputError
from calibreport.read.faults import NoResultsError
from calibreport.read.mapping.options import ReadOptions

ROW = '{"correct": true, "confidence": 80}\n'


def test_names_come_from_paths(write, tmp_path, runs, refusal):
    paths = [write(f"data/{name}", ROW) for name in ("easy/gpt-4.1.jsonl", "hard/v1.5.json.txt")]
    assert list(runs(tmp_path / "data")) == ["gpt-4.1/easy", "v1.5/hard"]
    assert runs([*paths, tmp_path / "data"]) == runs(tmp_path / "data")
    assert list(runs(paths[0])) == ["gpt-4.1/results"]
    assert list(runs(paths[0], layout="{model}/gpt-{variant}")) == ["easy/results/4.1"]
    assert list(runs(paths[0], set={"model": "x", "benchmark": 7})) == ["x/7"]
    assert "does not fit --layout" in refusal(paths, layout="{model}/gpt-{variant}")


def test_what_is_not_results_is_passed_over_and_listed(write, tmp_path, read):
    clutter = {
        "README.md": "| correct | confidence |\n|---|---|\n",
        "config.json": '{"confidence": 0.95}',
        "summary.json": '{"model": "m", "correct": 412, "score": 0.8}',
        "questions.csv": "question,answer\nWhy?,Because\n",
        "run.log": '[INFO] started "x\n',
        "picture": b"\x89PNG" + bytes(99),
        "empty.jsonl": "",
        "~$open.xlsx": "lock",
        "old/metrics.json": '{"schema_version": 1, "runs": [{"correct": 3}]}',
        "old/metrics.csv": "model,benchmark,variant,rows,graded,scored,conf\nm,b,,1,1,1,1\n",
        "site/extra.jsonl": ROW,
        "site/.calibreport.json": json.dumps({"format": 1, "files": {"extra.jsonl": ""}}),
    }
    for name, content in {**clutter, "m.jsonl": ROW, ".git/m.jsonl": ROW}.items():
        write(name, content)
    (tmp_path / "loop").symlink_to(tmp_path)
    answers = read(tmp_path)
    assert [source.path for source in answers.sources] == ["m.jsonl"]
    assert set(answers.passed_over) == {*clutter, ".git"}


def test_no_results_is_told_from_broken_results(write, tmp_path, read):
    for source in (tmp_path, write("empty.jsonl", ""), write("q.jsonl", '{"question": "?"}')):
        with pytest.raises(NoResultsError):
            read(source)
    for content in ('{"confidence": 80}\n' * 2, '{"correct": null}\n' * 2, '{"correct": tr'):
        write("m.jsonl", content)
        with pytest.raises(InputError) as caught:
            read(tmp_path)
        assert not isinstance(caught.value, NoResultsError)


def test_a_missing_path_is_named(tmp_path, refusal):
    assert "nowhere: No such file" in refusal(tmp_path / "nowhere")


def test_options_beat_globs_which_beat_the_general_section(write, tmp_path, runs, read):
    write("a.jsonl", '{"hit": true, "confidence": 8}\n')
    nested = write("old/b.jsonl", '{"ok": false, "confidence": 8}\n')
    write("notes.md", "Our *notes*")
    config = write(
        "calibreport.toml",
        """
        title = "Trial"
        notes = "notes.md"
        scale = 10
        field.correct = "hit"
        [names]
        a = "Model A"
        [files."old/*.jsonl"]
        scale = 100
        field = { correct = "ok" }
        """,
    )
    assert runs(tmp_path) == {"a/results": [(1, 0.8)], "b/old": [(0, 0.08)]}
    assert runs(tmp_path, scale=20) == {"a/results": [(1, 0.4)], "b/old": [(0, 0.4)]}
    assert runs(nested, config=config) == {"b/results": [(0, 0.08)]}
    assert read(tmp_path / "a.jsonl").presentation == Presentation(
        "Trial", "Our *notes*", {"a": "Model A"}
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("titel = 'x'", "Did you mean 'title'"),
        ("[files.'*']\npass-merk = 1", "Did you mean 'pass_mark'"),
        ("field.corect = 'x'", "Did you mean 'correct'"),
        ("scale = 'big'", "--scale"),
        ("title = 3", "must be text"),
        ("notes = '../secret.md'", "outside"),
        ("scale = ", "line 1"),
        ("models.m.released = 'May'", "a date such as"),
        ("models.m.url = 'javascript:go()'", "https://"),
        ("url = 'https://me:secret@example.org'", "login"),
        ("[models.gpt-4.1]\nopen = false", "in quotes"),
        ("models.m.relased = 2025-01-01", "Did you mean 'released'"),
    ],
)
def test_a_bad_settings_file_is_refused(text, words, write, refusal):
    write("calibreport.toml", text + "\n")
    message = refusal(write("m.jsonl", ROW))
    assert "calibreport.toml" in message
    assert words in message


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"scael": 10}, "Did you mean 'scale'"),
        ({"field": ["correct"]}, "equals sign"),
        ({"field": {"id": ["a", "b"]}}, "takes one field"),
        ({"match": "ab"}, "two fields"),
        ({"match": ("a", "b"), "field": {"correct": "c"}}, "Use one"),
        ({"questions": 2.5}, "whole number"),
        ({"missing_confidence": 101}, "0 to 100"),
        ({"layout": "{modle}"}, "Did you mean 'model'"),
    ],
)
def test_bad_options(keywords, words):
    with pytest.raises(InputError, match=words):
        ReadOptions.from_keywords(**keywords)


def test_help_needs_no_heavy_import_and_jsonl_needs_no_pandas(write):
    script = """
import sys, calibreport.cli
assert not {"numpy", "msgspec"} & set(sys.modules)
from calibreport.read.load import read_answers
read_answers(sys.argv[1])
assert "pandas" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script, write("m.jsonl", ROW)]).returncode == 0


def test_facts_about_models(write, read):
    write("calibreport.toml", '[models."a/b"]\norganization = "Lab"\nreleased = "2025-04-16"\n')
    models = read(write("m.jsonl", ROW)).presentation.models
    assert models == {"a/b": ModelFacts("Lab", date(2025, 4, 16))}
