import gzip
import json

import pytest

from calibreport.read.runs.logs import COPY

ANSWERS = [(0, 0.9), (1, 0.6), (1, 0.7), (1, 0.8)]


def rewrite(path, change):
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    for row in rows:
        change(row)
    path.write_text("\n".join(map(json.dumps, rows)))


@pytest.mark.parametrize("name", ["results.json", "results.jsonl", ""])
def test_each_export_gives_promptfoos_own_counts(name, recorded, counts):
    folder = recorded("promptfoo/exports")
    found = counts(folder / name)
    headings = json.loads((folder / "results.json").read_bytes())["results"]["prompts"]
    assert len(found) == len(headings) == 4
    for heading in headings:
        prompt = "cot" if heading["label"] == "cot" else "prompt 98789b32"
        passed, failed = (heading["metrics"][f"test{each}Count"] for each in ("Pass", "Fail"))
        assert found[f"{heading['provider']} | results | {prompt}"] == (4, passed + failed, passed)


def test_the_other_exports_are_passed_over(recorded, read, refusal):
    folder = recorded("promptfoo/exports")
    passed = read(folder).passed_over
    assert (passed["results.jsonl"], passed["results.csv"]) == (COPY, "promptfoo's table")
    assert ".jsonl" in refusal(folder / "results.csv")


def test_repeats_are_attempts_with_or_without_their_index(recorded, counts):
    path = recorded("promptfoo/repeat") / "results.jsonl"
    assert counts(path) == {"good | results": (4, 12, 9)}
    rewrite(path, lambda row: (row.pop("repeatIndex"), row.pop("repeatGroupId")))
    assert counts(path) == {"good | results": (4, 12, 9)}


def test_one_provider_under_two_configs_is_two_runs(recorded, counts):
    folder, run = recorded("promptfoo/configs"), "mock.js | results"
    assert counts(folder) == {f"{run} | knows=3": (4, 4, 3), f"{run} | knows=1": (4, 4, 1)}
    assert counts(folder / "results.jsonl") == {
        f"{run} | config 1": (4, 4, 3),
        f"{run} | config 2": (4, 4, 1),
    }


def test_a_prompt_from_a_file_is_named_after_it(recorded, read):
    terse, *two = (run.name.variant for run in read(recorded("promptfoo/prompt-files")).runs)
    assert terse == "terse.txt"
    assert [name[:-8] for name in two] == ["two.txt, text "] * 2


def test_suites_are_benchmarks(recorded, counts):
    folder = recorded("promptfoo/suites")
    assert counts(folder) == {
        "good | Sums": (4, 4, 3),
        "bad | Sums": (4, 4, 1),
        "good | law": (3, 3, 3),
    }
    assert counts(folder, set={"benchmark": "all"}) == {
        "good | all": (7, 7, 6),
        "bad | all": (4, 4, 1),
    }


def test_a_named_score_of_weight_0_is_the_confidence(recorded, rows):
    def as_older_versions_write(row):
        row["namedScores"]["confidence"] = 0
        row["response"]["output"] = "No number here."

    path = recorded("promptfoo/named-score") / "results.jsonl"
    assert sorted(rows(path)) == ANSWERS
    rewrite(path, as_older_versions_write)
    assert sorted(rows(path)) == ANSWERS
    assert sorted(rows(path, field={"confidence": "namedScores.confidence"})) == ANSWERS


def test_a_check_that_is_named_confidence_is_none(recorded, rows):
    assert sorted(rows(recorded("promptfoo/named-check"))) == ANSWERS


def test_a_transform_that_cuts_the_confidence_out_is_explained(recorded, notes):
    assert "transform" in notes(recorded("promptfoo/transform"))
    assert "transform" not in notes(recorded("promptfoo/repeat"))


@pytest.mark.parametrize("field", [{}, {"correct": "right"}])
def test_a_grader_that_failed_grades_nothing(field, recorded, counts):
    assert counts(recorded("promptfoo/grader"), field=field) == {"good | results": (4, 3, 3)}


def test_a_test_with_no_assertion_is_not_right(recorded, refusal):
    assert "no row has a grade" in refusal(recorded("promptfoo/no-assertions"))


def test_a_long_first_row_does_not_hide_the_format(recorded, write, counts):
    path = recorded("promptfoo/repeat") / "results.jsonl"
    rewrite(path, lambda row: row["gradingResult"].update(reason="long " * 20_000))
    assert counts(write("long.jsonl.gz", gzip.compress(path.read_bytes()))) == {
        "good | results": (4, 12, 9)
    }


def test_variables_and_metadata_are_slices(recorded, read):
    (run,) = read(recorded("promptfoo/repeat"), by=["parity", "vars.n"]).runs
    assert run.slices["parity"].values == ("e", "o")
    assert run.slices["vars.n"].values == ("0", "1", "2", "3")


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


def test_evals_of_one_config_are_told_apart_by_their_files(recorded, write, counts):
    path = recorded("promptfoo/named-check") / "results.jsonl"
    for number, name in enumerate(["before", "after-run1", "after-run2"]):
        rewrite(path, lambda row, number=number: row.update(latencyMs=number))
        folder = write(f"evals/{name}.jsonl", path.read_bytes()).parent
    assert counts(folder) == {
        "good | results | before": (4, 4, 3),
        "good | results | after": (4, 8, 6),
    }


def test_a_prompt_with_no_variable_is_not_published_under_a_prefix(write_rows, counts):
    test = {"options": {"prefix": "First: "}}
    rows = [
        {"provider": {"id": "m"}, "testIdx": 0, "success": True, "testCase": test}
        | {"prompt": {"label": text, "raw": f"First: {text}"}}
        for text in ("Secret one", "Secret two")
    ]
    names = list(counts(write_rows("results.jsonl", rows)))
    assert [name[:-8] for name in names] == ["m | results | prompt "] * 2


def test_only_promptfoos_own_variables_are_left_out_of_a_question(write_rows, counts):
    given = [
        {"_topic": "a", "__repeatIndex": 0},
        {"_topic": "a", "__repeatIndex": 1},
        {"_topic": "b"},
    ]
    rows = [
        {"provider": {"id": "m"}, "testIdx": number, "success": True, "vars": own}
        for number, own in enumerate(given)
    ]
    assert counts(write_rows("results.jsonl", rows)) == {"m | results": (2, 3, 3)}


def test_a_prompts_config_tells_runs_apart(recorded, counts):
    path = recorded("promptfoo/suites") / "sums.json"
    export = json.loads(path.read_bytes())
    table = export["results"]
    table["prompts"] = [table["prompts"][0] | {"config": {"top_k": k}} for k in (1, 9)]
    table["results"] += [row | {"promptIdx": 1} for row in table["results"]]
    path.write_text(json.dumps(export))
    assert [name.rpartition(" | ")[2] for name in counts(path)] == ["top_k=1", "top_k=9"]
