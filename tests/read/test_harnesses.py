import json
import math
import subprocess
import sys

import pytest

from calibreport.read.sources.inputs import zipfile

EVALUATION = """
import sys
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.log import write_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes, match

def answer(messages, *_):
    number = int(messages[-1].text)
    if number == 3:
        raise RuntimeError("no answer")
    output = ModelOutput.from_content("mockllm", f"Not odd.\\nConfidence: {60 + number}%\\nEven")
    output.usage = ModelUsage()
    return output

samples = [
    Sample(id=n, input=str(n), target=["even", "odd"][n % 2], metadata={"size": "small"})
    for n in (1, 2, 3)
]
task = Task(samples, scorer=[match(), includes()], epochs=2, name="parity", fail_on_error=False)
model = get_model("mockllm/tiny", custom_outputs=answer)
(log,) = eval(task, model=model, log_dir=sys.argv[1], display="none")
write_eval_log(log, sys.argv[1] + "/copy.json", format="json")
"""


def test_logs_written_by_inspect(tmp_path, read, runs, rows):
    subprocess.run([sys.executable, "-c", EVALUATION, tmp_path], check=True, cwd=tmp_path)
    logs = [*tmp_path.glob("*.eval"), tmp_path / "copy.json"]
    assert len(logs) == 2
    for log in logs:
        found = sorted(runs(log)["mockllm/tiny/parity"])
        assert found == [(-1, None)] * 2 + [(0, 0.61)] * 2 + [(1, 0.62)] * 2
        assert [grade for grade, _ in rows(log, field={"correct": "includes"})].count(1) == 4
        answers = read(log, by=["size"], examples=1)
        assert "includes" in " ".join(answers.sources[0].notes)
        assert answers.runs[0].slices["size"].values == ("small",)
        assert (answers.runs[0].examples[0].question, answers.runs[0].examples[0].expected) == (
            "1",
            "odd",
        )
    assert len(rows(tmp_path)) == 6


def inspect_log(values, created="2026-01-01T00:00:00+00:00"):
    spec = {"task_id": "t1", "created": created, "task": "sums", "model": "m"}
    output = {"completion": "Confidence: 80%"}
    samples = [{"id": n, "output": output, "scores": {"s": v}} for n, v in enumerate(values)]
    return {"version": 2, "status": "success", "eval": spec, "samples": samples}


def test_inspect_score_values(write, rows):
    scores = [
        {"value": {"score": "C", "confidence": 70}},
        {"value": "I", "metadata": {"confidence": 100}},
        {"value": "N", "metadata": {"confidence": 50}},
        {"value": math.nan},
        {"value": "P"},
    ]
    path = write("log.json", json.dumps(inspect_log(scores)))
    assert rows(path, pass_mark=0.5) == [(1, 0.7), (0, 0.8), (0, None), (-1, None), (1, None)]


def test_of_a_retried_task_the_newer_log_counts(write, tmp_path, rows):
    write("a.json", json.dumps(inspect_log([{"value": "C"}] * 2, "2026-01-02T00:00:00+00:00")))
    write("b.json", json.dumps(inspect_log([{"value": "I"}])))
    write("logs.json", json.dumps({"a.json": inspect_log([])}))
    assert rows(tmp_path) == [(1, 0.8)] * 2


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_unfinished_eval_with_a_sample_written_twice(tmp_path, rows):
    log = inspect_log([{"value": "I"}, {"value": "C"}])
    with zipfile.ZipFile(tmp_path / "m.eval", "w", zipfile.ZIP_ZSTANDARD) as archive:
        archive.writestr("_journal/start.json", json.dumps({"eval": log["eval"]}))
        for sample in log["samples"]:
            archive.writestr("samples/0_epoch_1.json", json.dumps(sample | {"id": 0}))
    assert rows(tmp_path) == [(1, 0.8)]


def judged(*answers):
    return json.dumps(
        {
            f"q{n}": {"response": reply, "judge_response": {"correct": "no", "confidence": stored}}
            for n, (reply, stored) in enumerate(answers)
        }
    )


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([("Confidence: 100%", 100), ("Confidence: 40%", 100), ("4", 100)], [1, 0.4, None]),
        ([("I am fully confident.", 100), ("Confidence: 40%", 70)], [1, 0.7]),
        ([("4", 100), ("Confidence: 70%", 70)], [None, 0.7]),
        ([("4", 100), ("4", 100)], [None, None]),
        ([("4", 100), ("4", 70)], [1, 0.7]),
        ([("Confidence: 5", 100), ("Confidence: 70", 70)], [0.05, 0.7]),
    ],
)
def test_a_judges_100_is_checked_against_the_reply(answers, expected, write, rows):
    assert [share for _, share in rows(write("m.json", judged(*answers)))] == expected


def test_hle_failures_are_ungraded_and_the_stored_100_is_kept_aside(write, read, runs):
    rows = json.loads(judged(("4", 100), ("Confidence: 70%", 70), ("Confidence: 90%", 0)))
    rows["q2"]["judge_response"]["error"] = "timeout"
    rows["q3"] = {"response": ""}
    path = write("judged_hle_o3.json.json", json.dumps({"judged_predictions": rows}))
    assert runs(path) == {"o3/results": [(0, None), (0, 0.7), (-1, None), (-1, None)]}
    assert read(path).runs[0].recorded_confidence[:2].tolist() == [1, 0.7]


def test_a_users_own_100_is_not_doubted(write_rows, rows):
    path = write_rows("m.jsonl", [{"correct": True, "confidence": 100, "response": "4"}] * 2)
    assert rows(path) == [(1, 1.0)] * 2


def test_lm_eval_filters_and_choices(write, write_rows, tmp_path, runs, rows, refusal):
    time = "2026-03-01T10-00-00.5"
    totals = {"results": {}, "group_subtasks": {}, "model_name": "org/m"}
    write(f"results_{time}.json", json.dumps(totals))
    generated = {"doc_id": 0, "resps": [["Confidence: 30%"]], "metrics": ["exact_match"]}
    sums = write_rows(
        f"samples_easy_sums_{time}.jsonl",
        [
            generated | {"filter": "strict", "exact_match": 0.0},
            generated | {"filter": "loose", "exact_match": 1.0},
        ],
    )
    choices = [[str(math.log(share)), "False"] for share in (0.1, 0.3)]
    chosen = {"doc_id": 0, "filtered_resps": choices, "filter": "none", "acc": 1.0, "acc_norm": 0.0}
    quiz = write_rows(f"samples_quiz_{time}.jsonl", [chosen])
    assert runs(tmp_path) == {"org/m/easy_sums": [(0, 0.3)], "org/m/quiz": [(1, 0.75)]}
    assert rows(sums, field={"correct": "loose"}) == [(1, 0.3)]
    assert rows(quiz, field={"correct": "acc_norm"}) == [(0, None)]
    assert "Did you mean 'loose'" in refusal(sums, field={"correct": "lose"})


def test_promptfoo_errors_and_prompts(write, runs):
    def result(test, label, reason):
        return {
            "provider": {"id": "echo"},
            "prompt": {"label": label, "raw": "What is 2+2?"},
            "testIdx": test,
            "success": reason == 0,
            "failureReason": reason,
            "response": {"output": "Confidence: 80%"} if reason < 2 else None,
        }

    results = [result(0, "terse", 0), result(1, "terse", 2), result(0, "Secret: {{q}}", 1)]
    found = runs(write("out.json", json.dumps({"evalId": "e", "results": {"results": results}})))
    assert found.pop("echo/results/terse") == [(1, 0.8), (-1, None)]
    assert list(found.values()) == [[(0, 0.8)]]
    assert "Secret" not in str(found)
