import csv
import io
import json

import pandas as pd
import pytest

import calibreport

# Each run's answer and confidence. The key is always "key".
ANSWERS = {
    "bad-key": [("Canberra", 0.99), ("Canberra", 0.95), ("Canberra", 0.9), ("Canberra", 0.9)],
    "hard": [("=1+1", 1.0), ("b", 1.0), ("c", 1.0), ("d", 1.0)],
    "most": [("x", 0.8), ("x", 0.8), ("y", 0.8), ("key", 0.9)],
    "half": [("x", 1.0), ("x", 1.0), ("key", 0.9), ("key", 0.9)],
    "unsure": [("x", 0.6), ("x", 0.6), ("x", 0.6), ("x", 1.0)],
    "easy": [("key", 1.0)] * 4,
    "asked-once": [("x", 1.0)],
}
ROWS = [
    {
        "model": f"m{run}",
        "id": name,
        "question": f"What of {name}?",
        "model_answer": answer,
        "expected": "key",
        "correct": answer == "key",
        "confidence": confidence,
    }
    for name, answers in ANSWERS.items()
    for run, (answer, confidence) in enumerate(answers)
]


@pytest.fixture
def data(write_rows):
    return write_rows("data/all.jsonl", ROWS)


def listed(cli, *arguments):
    return json.loads(cli("questions", *arguments, "--format", "json").stdout)["questions"]


def test_questions_that_most_runs_got_confidently_wrong_come_likeliest_first(cli, data):
    found = listed(cli, data)
    assert [each["id"] for each in found] == ["bad-key", "hard", "most"]
    assert found[0] | {"benchmark": None} == {
        "benchmark": None,
        "id": "bad-key",
        "runs": 4,
        "wrong": 4,
        "confidently_wrong": 4,
        "confidence": 0.935,
        "question": "What of bad-key?",
        "answer": "Canberra",
        "agreeing": 4,
        "expected": "key",
    }
    assert "unsure" in [each["id"] for each in listed(cli, data, "--confident", "60%")]
    assert len(listed(cli, data, "--top", 1)) == 1


def test_every_format_has_the_text_and_keeps_it_text(cli, data):
    for form in "table", "markdown":
        assert "What of bad-key?" in cli("questions", data, "--format", form).stdout
    rows = list(csv.DictReader(io.StringIO(cli("questions", data, "--format", "csv").stdout)))
    assert [row["answer"] for row in rows] == ["Canberra", "'=1+1", "x"]


def test_neither_row_order_nor_one_runs_many_attempts_sway_the_list(cli, data, write_rows):
    loud = [row | {"attempt": n} for row in ROWS if row["model"] == "m0" for n in range(2, 9)]
    rows = [row | {"attempt": 1} for row in ROWS] + loud
    assert listed(cli, write_rows("other/all.jsonl", rows[::-1])) == listed(cli, data)


def test_a_run_that_declined_or_has_no_grade_is_no_witness_against_the_key(cli, write_rows):
    grades = [False, False, False, "not_attempted", None]
    rows = [
        {"model": f"m{run}", "id": name, "correct": grade, "confidence": 0.9}
        for run, own in enumerate(grades)
        for name, grade in (("doubtful", own), ("easy", True))
    ]
    (found,) = listed(cli, write_rows("all.jsonl", rows), "--ungraded", "wrong")
    assert (found["runs"], found["wrong"], found["confidently_wrong"]) == (4, 3, 3)


def test_python_gives_the_same_from_a_path_and_from_a_frame(cli, data):
    expected = pd.DataFrame(listed(cli, data)).drop(columns="benchmark")
    for source in data, pd.DataFrame(ROWS):
        for frame in calibreport.analyse(source).questions, calibreport.questions(source):
            pd.testing.assert_frame_equal(frame.drop(columns="benchmark"), expected)


def test_an_analysis_takes_no_text_from_results_that_have_changed(data, write_rows):
    analysis = calibreport.analyse(data)
    write_rows("data/all.jsonl", [row | {"correct": not row["correct"]} for row in ROWS])
    with pytest.warns(UserWarning, match="changed"):
        found = analysis.questions
    assert found["id"].tolist() == ["hard", "bad-key", "most"]
    assert set(found["question"]) == {""}


def test_a_report_holds_questions_only_with_examples(cli, data):
    assert "bad-key" not in cli("metrics", data, "--format", "json").stdout
    report = json.loads(cli("metrics", data, "--format", "json", "--examples", 2).stdout)
    assert report["suspect_questions"] == listed(cli, data)[:2]


def test_finding_none_is_told_apart_from_being_unable_to_look(cli, write_rows):
    easy = write_rows("easy.jsonl", [row for row in ROWS if row["id"] == "easy"])
    done = cli("questions", easy, "--format", "csv")
    assert (done.exit_code, done.stdout.count("\n")) == (0, 1)
    assert "confidently_wrong" in calibreport.analyse(easy).questions
    alone = write_rows("alone.jsonl", [row for row in ROWS if row["model"] == "m0"])
    bare = [{key: row[key] for key in ("model", "correct", "confidence")} for row in ROWS]
    for path, words in (alone, "no benchmark has two"), (write_rows("bare.jsonl", bare), "id=NAME"):
        done = cli("questions", path)
        assert done.exit_code == 2
        assert words in done.stderr
