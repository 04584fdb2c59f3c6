import json

import numpy as np
import pytest

RUN = "mock/model | simple_mcqa"


def own_figure(folder, name, perturbation=None):
    (path,) = folder.glob("*/runs/v1/*mock_model*/stats.json")
    (mean,) = (
        stat["mean"]
        for stat in json.loads(path.read_bytes())
        if stat["name"]["name"] == name
        and (each := stat["name"].get("perturbation", {})).get("name") == perturbation
        and each.get("computed_on", "perturbed") == "perturbed"
    )
    return pytest.approx(mean)


def stats(instance, **means):
    own = [{"name": {"name": name, "split": "test"}, "mean": mean} for name, mean in means.items()]
    return {"instance_id": instance, "train_trial_index": 0, "stats": own}


@pytest.fixture
def run_folder(write):
    def run_folder(name, entries, replies=()):
        states = [
            {
                "instance": {"id": f"id{n}"},
                "result": {"success": True, "completions": [{"text": t}]},
            }
            for n, t in enumerate(replies)
        ]
        state = {"adapter_spec": {"model": "org/m"}, "request_states": states}
        write(f"{name}/scenario_state.json", json.dumps(state))
        return write(f"{name}/per_instance_stats.json", json.dumps(entries)).parent

    return run_folder


def test_a_summarized_suite_gives_helms_own_figures(recorded, read, notes):
    folder = recorded("helm/summarized")
    answers = read(folder, examples=1)
    mock, without_logprobs = answers.runs
    assert mock.name == ("mock/model", "simple_mcqa", None)
    assert mock.grade.mean() == own_figure(folder, "exact_match")
    assert mock.confidence.mean() == own_figure(folder, "max_prob")
    assert mock.examples[0].question == f"Is {100 * mock.examples[0].confidence:.0f} even or odd?"
    assert np.isnan(without_logprobs.confidence).all()
    assert "no log-probabilities" in notes(folder)
    assert all("HELM" in why for name, why in answers.passed_over.items() if name.endswith(".json"))


def test_trials_are_attempts(recorded, counts):
    assert counts(recorded("helm/trials"))[RUN][:2] == (6, 12)


@pytest.mark.parametrize(
    ("name", "variants"), [("shots", ["0-shot", "5-shot"]), ("suites", ["suite=v1", "suite=v2"])]
)
def test_what_helm_varies_is_a_variant(name, variants, recorded, counts):
    assert list(counts(recorded(f"helm/{name}"))) == [f"{RUN} | {each}" for each in variants]


def test_a_perturbation_is_a_variant_of_the_same_questions(recorded, read):
    folder = recorded("helm/perturbed")
    plain, perturbed = read(folder).runs
    assert (plain.name.variant, perturbed.name.variant) == (None, "extra_space")
    assert set(plain.question) == set(perturbed.question)
    assert perturbed.grade.mean() == own_figure(folder, "exact_match", "extra_space")


def test_that_a_call_worked_is_no_grade(recorded, refusal):
    (state,) = recorded("helm/trials").rglob("scenario_state.json")
    assert "per_instance_stats.json" in refusal(state)


def test_subjects_are_benchmarks(run_folder, tmp_path, counts):
    for subject in ("law", "art"):
        run_folder(f"mmlu-subject={subject},model=org_m", [stats("id0", exact_match=1)])
    assert list(counts(tmp_path)) == ["org/m | mmlu (subject=art)", "org/m | mmlu (subject=law)"]


def test_a_stated_confidence_beats_the_probability_of_the_whole_reply(run_folder, rows):
    entries = [stats("id0", max_prob=1e-9, exact_match=0), stats("id0", math_equiv=1)]
    assert rows(run_folder("math", entries, ["4\nConfidence: 70%"])) == [(1, 0.7)]


def test_a_tie_between_choices_is_wrong(run_folder, rows):
    entries = [stats("id0", max_prob=0.5, exact_match=0.5, predicted_index=0)]
    assert rows(run_folder("quiz", entries)) == [(0, 0.5)]


def test_a_scenario_with_no_right_and_wrong(run_folder, refusal):
    assert "no right and wrong" in refusal(run_folder("xsum", [stats("id0", rouge_2=0.2)]))


def test_a_damaged_neighbour_is_named(run_folder, refusal):
    folder = run_folder("quiz", [stats("id0", exact_match=1)])
    (folder / "run_spec.json").write_text("{")
    assert "run_spec.json beside it" in refusal(folder)


def test_the_data_sets_that_helm_downloaded_are_passed_over(recorded, write_rows, counts):
    folder = recorded("helm/trials")
    rows = [{"question": "Is 4 even?", "correct": "A"}] * 2
    write_rows(folder / "benchmark_output/scenarios/quiz/test.jsonl", rows)
    assert list(counts(folder)) == [RUN]
