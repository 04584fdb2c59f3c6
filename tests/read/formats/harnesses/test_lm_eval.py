import json
import math

import pytest

from calibreport.read.runs.logs import PARTIAL


def totals(folder):
    (path,) = folder.rglob("results_*.json")
    return json.loads(path.read_bytes())["results"]


def test_subtasks_pool_into_the_widest_group_that_has_a_figure(recorded, read, counts):
    folder = recorded("lm_eval/groups")
    exam, plain_mean = read(folder, by=["subtask"]).runs
    assert (exam.name.benchmark, plain_mean.name.benchmark) == ("exam", "plain_mean")
    assert counts(folder)["org/m | exam"][:2] == (27, 27)
    own, subtasks = totals(folder), exam.slices["subtask"]
    assert exam.grade.mean() == pytest.approx(own["exam"]["acc,none"])
    assert subtasks.values == ("art", "law", "sums")
    for code, name in enumerate(subtasks.values):
        assert exam.grade[subtasks.codes == code].mean() == pytest.approx(own[name]["acc,none"])


def test_a_group_that_weighs_subtasks_alike_is_explained(recorded, read):
    sources = read(recorded("lm_eval/groups")).sources
    noted = [each.path.split("_")[-2] for each in sources if "alike" in " ".join(each.notes)]
    assert noted == ["even", "odd"]


def test_tasks_with_no_right_and_wrong_are_passed_over(recorded, counts, reasons):
    folder = recorded("lm_eval/kinds")
    assert set(counts(folder)) == {"org/m | normed", "org/m | voted"}
    assert sum("no right and wrong" in reason for reason in reasons(folder)) == 2
    assert "org/m | mass" in counts(folder, pass_mark=0.5)


def test_a_filter_applies_to_the_tasks_that_have_it(recorded, runs, refusal):
    folder = recorded("lm_eval/kinds")
    first, voted = runs(folder), runs(folder, field={"correct": "vote"})
    assert first["org/m/voted"] == [(0, 0.2), (1, 0.2)] * 3
    assert voted["org/m/voted"] == [(1, 0.9), (0, 0.9)] * 3
    assert voted["org/m/normed"] == first["org/m/normed"]
    assert "Did you mean 'vote'" in refusal(folder, field={"correct": "vot"})


def test_few_shot_counts_are_variants_that_line_up_across_models(recorded, counts):
    found = counts(recorded("lm_eval/shots"))
    assert {name: figures[:2] for name, figures in found.items()} == {
        "org/m | words | 0-shot": (15, 15),
        "org/m | words | 2-shot": (15, 15),
        "org/other | words | 0-shot": (15, 15),
    }


def test_models_with_other_few_shot_counts_are_not_ranked_as_alike(recorded, counts):
    folder = recorded("lm_eval/shots")
    for totals in (folder / "org__m").glob("results_*"):
        if 0 in json.loads(totals.read_text())["n-shot"].values():
            for path in list(totals.parent.glob(f"*{totals.stem.removeprefix('results')}*")):
                path.unlink()
    assert set(counts(folder)) == {"org/m | words | 2-shot", "org/other | words | 0-shot"}
    assert set(counts(folder / "org__m")) == {"org/m | words"}


def test_without_totals_other_prompts_are_still_other_runs(recorded, counts):
    folder = recorded("lm_eval/shots") / "org__m"
    for path in folder.glob("results_*"):
        path.unlink()
    assert sorted(questions for questions, *_ in counts(folder).values()) == [6, 6, 9, 9]


def test_revisions_are_variants_and_keys_are_not(recorded, counts):
    assert set(counts(recorded("lm_eval/revisions"))) == {
        "org/m | law | revision=step500",
        "org/m | law | revision=step1000",
    }


def test_an_instruction_is_named_by_its_checksum(recorded, read):
    plain, ordered = (run.name.variant for run in read(recorded("lm_eval/instructions")).runs)
    assert plain is None
    assert len(ordered.removeprefix("system_instruction=")) == 8


def test_seeds_are_attempts_and_a_trial_is_left_out(recorded, counts, reasons):
    folder = recorded("lm_eval/seeds")
    assert counts(folder)["org/m | law"][:2] == (6, 12)
    assert PARTIAL in reasons(folder)


@pytest.mark.parametrize(("name", "model"), [("named", "org/alpha"), ("local", "ckpt-500")])
def test_the_models_name(name, model, recorded, counts):
    assert list(counts(recorded(f"lm_eval/{name}"))) == [f"{model} | law"]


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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_totals_that_were_saved_again_still_give_the_groups(encoding, recorded, counts):
    folder = recorded("lm_eval/groups")
    before, (path,) = counts(folder), folder.rglob("results_*.json")
    path.write_text(path.read_text("utf-8"), encoding)
    assert counts(folder) == before


def test_damaged_totals_are_refused(recorded, refusal):
    folder = recorded("lm_eval/groups")
    (path,) = folder.rglob("results_*.json")
    path.write_bytes(path.read_bytes()[:3000])
    assert f"{path.name} beside it cannot be read" in refusal(folder)


@pytest.mark.parametrize(
    ("change", "variant"),
    [
        ({"config": {"gen_kwargs": "temperature=0.5"}}, "temperature=0.5"),
        ({"chat_template_sha": "abc"}, "chat template"),
    ],
)
def test_each_setting_tells_runs_apart(change, variant, write, write_rows, tmp_path, counts):
    row = {"doc_id": 0, "resps": [["Confidence: 30%"]], "exact_match": 1}
    for day, settings in enumerate([{}, change], 1):
        time = f"2026-03-0{day}T10-00-00.5"
        totals = {"results": {}, "group_subtasks": {}, "model_name": "m"} | settings
        write(f"results_{time}.json", json.dumps(totals))
        write_rows(f"samples_sums_{time}.jsonl", [row])
    assert set(counts(tmp_path)) == {"m | sums", f"m | sums | {variant}"}
