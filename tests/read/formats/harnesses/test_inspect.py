import json
import math

import numpy as np
import pytest

from calibreport.read.runs.logs import COPY, PARTIAL, REPLACED
from calibreport.read.sources.packing import zipfile

RUN = "mockllm/model | quiz"


def test_both_formats_give_inspects_own_accuracy(recorded, read, rows, reasons):
    folder = recorded("inspect/formats")
    scores = json.loads((folder / "copy.json").read_bytes())["results"]["scores"]
    own = {score["name"]: score["metrics"]["accuracy"]["value"] for score in scores}
    for log in [*folder.iterdir(), folder]:
        assert sorted(rows(log)) == [(0, 0.9), (1, 0.6), (1, 0.7), (1, 0.8)]
        for scorer, accuracy in own.items():
            assert read(log, field={"correct": scorer}).runs[0].grade.mean() == accuracy
        answers = read(log, by=["parity"], examples=1)
        assert "match" in " ".join(answers.sources[0].notes)
        assert answers.runs[0].slices["parity"].values == ("e", "o")
        example = answers.runs[0].examples[0]
        assert (example.question, example.expected) == ("Secret sums #4", "yes")
    assert reasons(folder) == [COPY]


def test_an_argument_names_the_benchmark_if_it_chooses_the_questions(recorded, counts):
    assert set(counts(recorded("inspect/arguments"))) == {
        f"{RUN} (subject=law) | cot=false",
        f"{RUN} (subject=law) | cot=true",
        f"{RUN} (subject=sums)",
        "mockllm/other | quiz (subject=sums)",
    }


def test_models_that_were_asked_other_questions_are_not_ranked_together(recorded, counts):
    assert set(counts(recorded("inspect/subjects"))) == {
        f"{RUN} (subject=sums)",
        "mockllm/other | quiz (subject=law)",
    }


def test_a_setting_names_the_variant(recorded, counts):
    assert counts(recorded("inspect/temperatures")) == {
        f"{RUN} | temperature=0": (4, 4, 3),
        f"{RUN} | temperature=1": (4, 4, 1),
    }


def test_the_users_names_are_not_overruled(recorded, counts, refusal):
    folder = recorded("inspect/temperatures")
    assert "--duplicates attempts" in refusal(folder, set={"variant": "mine"})
    pooled = counts(folder, set={"variant": "mine"}, duplicates="attempts")
    assert pooled == {f"{RUN} | mine": (4, 8, 4)}


def test_a_prompt_is_named_by_its_checksum(recorded, read):
    plain, ordered = (run.name.variant for run in read(recorded("inspect/prompts")).runs)
    assert plain is None
    assert len(ordered.removeprefix("orders=")) == 8
    assert "Secret" not in ordered


def test_epochs_and_reruns_are_attempts_and_a_trial_is_left_out(recorded, read, counts, reasons):
    folder = recorded("inspect/again")
    assert counts(folder) == {RUN: (4, 12, 9)}
    assert sorted(read(folder).runs[0].attempt) == [1] * 4 + [2] * 4 + [3] * 4
    assert reasons(folder) == [PARTIAL]
    assert counts(folder, duplicates="last") == {RUN: (4, 8, 6)}


def test_shards_are_parts_of_one_run(recorded, counts):
    assert counts(recorded("inspect/shards")) == {RUN: (4, 4, 3)}


def test_invalidated_samples_are_ungraded(recorded, counts, notes):
    folder = recorded("inspect/invalidated")
    assert counts(folder) == {RUN: (4, 2, 2)}
    assert "invalidated (2)" in notes(folder)


@pytest.mark.parametrize("name", ["scored-later", "rescored"])
def test_the_latest_scoring_counts_whatever_its_file_is_called(name, recorded, read, counts):
    folder = recorded(f"inspect/{name}")
    assert counts(folder) == {RUN: (4, 4, 0)}
    assert list(read(folder).passed_over.values()) == [REPLACED]


def test_an_eval_sets_retry_replaces_its_first_try(recorded, counts, reasons, notes):
    folder = recorded("inspect/retried")
    assert counts(folder)[RUN][::2] == (4, 2)
    assert set(reasons(folder)) - {"hidden"} == {REPLACED, "an index of Inspect logs"}
    assert "did not finish" in notes(folder)


def test_a_reducer_other_than_the_mean_is_explained(recorded, counts, notes):
    folder = recorded("inspect/reducer")
    assert counts(folder)[RUN] == (4, 12, 4)
    assert "reduced the epochs by max" in notes(folder)
    assert "reduced" not in notes(recorded("inspect/again"))


def test_a_score_of_overlap_is_passed_over_unless_it_has_a_mark(recorded, counts, refusal):
    folder = recorded("inspect/overlap")
    assert "no right and wrong" in refusal(folder)
    assert counts(folder, pass_mark=0.1) == {RUN: (4, 4, 3)}


def test_simpleqas_not_attempted_is_declined(recorded, rows):
    assert rows(recorded("inspect/simpleqa")) == [(1, 0.6), (0, 0.7), (0, None), (0, None)]


def test_the_hle_judges_0_for_a_fraction_gives_way_to_the_reply(recorded, rows):
    assert rows(recorded("inspect/hle")) == [(1, 0.85)] * 4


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


def log_of(model, questions, targets):
    """A log of a data set with no ids, in which only "q0" is answered rightly."""
    samples = [
        {"id": n, "input": text, "target": target, "scores": {"s": {"value": text == "q0"}}}
        for n, (text, target) in enumerate(zip(questions, targets, strict=True), 1)
    ]
    spec = {"run_id": model, "task": "sums", "model": model}
    return json.dumps({"status": "success", "eval": spec, "samples": samples})


def test_shuffled_questions_are_paired_by_their_text(write, tmp_path, read):
    write("a.json", log_of("a", ["q0", "q1", "q2"], "ABC"))
    write("b.json", log_of("b", ["q2", "q0", "q3"], "CAD"))
    first, second = read(tmp_path, examples=2).runs
    assert first.question[first.grade == 1] == second.question[second.grade == 1]
    assert len(np.union1d(first.question, second.question)) == 4


def test_reworded_questions_keep_their_ids(write, tmp_path, read):
    write("a.json", log_of("a", ["q0", "q1", "q2"], "ABC"))
    write("b.json", log_of("b", ["Say q0", "Say q1", "Say q2"], "ABC"))
    first, second = read(tmp_path).runs
    assert first.question.tolist() == second.question.tolist()


@pytest.mark.parametrize(("right", "is_refused"), [(30, False), (5, True)])
def test_reruns_that_differ_beyond_chance_are_not_pooled(
    right, is_refused, write, tmp_path, counts, refusal
):
    for name, count in (("a", 40), ("b", right)):
        log = inspect_log([{"value": n < count} for n in range(50)])
        write(f"{name}.json", json.dumps(log | {"eval": log["eval"] | {"task_id": name}}))
    if is_refused:
        assert "--duplicates attempts" in refusal(tmp_path)
    else:
        assert counts(tmp_path) == {"m | sums": (50, 100, 70)}


def test_metadata_tells_runs_apart_unless_it_only_numbers_them(recorded, write, counts):
    log = json.loads((recorded("inspect/formats") / "copy.json").read_bytes())
    for number, checkpoint in enumerate(["step500", "step500", "step1000"]):
        log["eval"] |= {"task_id": f"t{number}"}
        log["eval"]["metadata"] = {"checkpoint": checkpoint, "run_id": number}
        folder = write(f"noted/{number}.json", json.dumps(log)).parent
    assert counts(folder) == {
        f"{RUN} | checkpoint=step500": (4, 8, 6),
        f"{RUN} | checkpoint=step1000": (4, 4, 3),
    }


@pytest.mark.parametrize(
    ("change", "variant"),
    [({"task_version": 2}, "version=2"), ({"model_args": {"revision": "r2"}}, "revision=r2")],
)
def test_each_setting_tells_runs_apart(change, variant, write, tmp_path, counts):
    log = inspect_log([{"value": "C"}])
    write("a.json", json.dumps(log))
    write("b.json", json.dumps(log | {"eval": log["eval"] | change | {"task_id": "t2"}}))
    assert set(counts(tmp_path)) == {"m | sums", f"m | sums | {variant}"}


def test_a_finished_log_replaces_a_copy_that_was_taken_while_it_ran(write, tmp_path, rows):
    write("a.json", json.dumps(inspect_log([{"value": "I"}]) | {"status": "started"}))
    write("b.json", json.dumps(inspect_log([{"value": "C"}])))
    assert rows(tmp_path) == [(1, 0.8)]


def test_rows_with_an_object_named_eval_are_not_a_log(write_rows, rows):
    row = {"eval": {"correct": True, "confidence": 80}, "run_id": "r", "task": "sums"}
    assert rows(write_rows("m.jsonl", [row] * 2)) == [(1, 0.8)] * 2
