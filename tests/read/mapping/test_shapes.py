"""The shapes in which people keep results, each with the options that the manual gives."""

import math

import pytest

A, B = [(1, 0.9), (0, 0.6)], [(0, 0.7), (1, 0.8)]


def pairs(grade, confidence):
    return {
        **{grade.format("gpt-4.1"): [1, 0], confidence.format("llama"): [70, 80]},
        **{grade.format("llama"): [0, 1], confidence.format("gpt-4.1"): [90, 60]},
    }


@pytest.mark.parametrize(
    "names",
    [("correct_{}", "conf_{}"), ("{} Is Correct", "{} Confidence"), ("{}_score", "{}_conf")],
)
def test_columns_pair_up_by_the_rest_of_their_names(names, table, runs):
    assert runs(table(**pairs(*names))) == {"gpt-4.1/results": A, "llama/results": B}
    found = runs(table(model="m", **pairs(*names)))
    assert found == {"m/results/gpt-4.1": A, "m/results/llama": B}


def test_a_pattern_names_any_pairs(table, runs, refusal):
    path = table(p_value=0.05, **pairs("ok_{}", "p_{}"))
    assert "--field 'correct=ok_{model}' --field 'confidence=p_{model}'" in refusal(path)
    found = runs(path, field={"correct": "ok_{variant}", "confidence": "p_{variant}"})
    assert found == {"m/results/gpt-4.1": A, "m/results/llama": B}


def test_a_confidence_goes_with_the_longest_name_that_fits(table, runs):
    columns = {"a_correct": [1, 0], "a_mini_correct": [0, 1], "a_conf": [90, 60]}
    path = table(**columns, a_mini_said_conf=[70, 80], a_mini_token_conf=[0.5, 0.4])
    assert runs(path) == {
        "a/results": A,
        "a_mini/results/said": B,
        "a_mini/results/token": [(0, 0.5), (1, 0.4)],
    }


def test_naming_one_of_a_pair_finds_the_other(table, rows):
    path = table(**pairs("correct_{}", "conf_{}"))
    assert rows(path, field={"correct": "correct_llama"}) == B
    assert rows(path, field={"confidence": "conf_llama"}) == B


def test_an_exact_name_beats_those_with_an_extra_word(table, rows):
    path = table(correct=[1, 0], confidence=[90, 60], raw_correct=[0, 1], raw_confidence=[70, 80])
    assert rows(path) == A


@pytest.mark.parametrize("decoy", ["correct_answer", "not_correct", "format_correct", "mean_acc"])
def test_some_extra_words_change_the_meaning(decoy, table, rows, refusal):
    assert rows(table(greedy_correct=[1, 0], conf=[90, 60], **{decoy: [0, 1]})) == A
    assert "no field is plainly the grade" in refusal(table(conf=[90, 60], **{decoy: [0, 1]}))


@pytest.mark.parametrize(
    ("labels", "field", "options"),
    [
        ([1, 1, 0], "p", {}),
        (["Yes", "yes", "no"], "p", {}),
        (["ham", "ham", "spam"], "p_ham", {}),
        ([0, 0, 1], "prob_0", {}),
        (["ham", "ham", "spam"], "p", {"positive": "Ham"}),
    ],
)
def test_a_label_with_the_probability_of_the_positive_class(labels, field, options, table, rows):
    path = table(y=labels, **{field: [0.5, 0.2, 0.1]})
    found = rows(path, field={"label": "y", "probabilities": field}, **options)
    assert found == [(1, 0.5), (0, 0.8), (1, 0.9)]


def test_labels_that_do_not_show_the_positive_one_are_refused(table, refusal):
    named = {"label": "y", "probabilities": "p"}
    assert "--positive spam" in refusal(table(y=["ham", "spam"], p=0.3), field=named)
    assert "--where y=yes --where y=no" in refusal(
        table(y=["yes", "no", "void"], p=0.3), field=named
    )


@pytest.mark.parametrize(
    ("name", "labels", "cells", "scale"),
    [
        ("m.jsonl", [1, 1], [[0.1, 0.9], [0.6, 0.4]], None),
        ("m.csv", [1, 1], ["[0.1 0.9]", "[0.6 0.4]"], None),
        ("m.csv", ["b", "B"], [{"A": 0.1, "B": 0.9}, {"A": 0.6, "B": 0.4}], None),
        ("m.jsonl", ["B", "B"], [{"B": math.log(0.9)}, {"A": math.log(0.6), "B": -2}], "log"),
        ("m.jsonl", [1, 1], [[5, 5 + math.log(9)], [math.log(6), math.log(4)]], "logit"),
    ],
)
def test_a_probability_for_each_class(name, labels, cells, scale, table, rows):
    found = rows(
        table(name, y=labels, p=cells), field={"label": "y", "probabilities": "p"}, scale=scale
    )
    assert found == [(1, pytest.approx(0.9)), (0, pytest.approx(0.6))]


def test_a_column_for_each_class(table, rows, refusal):
    path = table(truth=["b", "b"], p_a=[0.1, 0.6], p_b=[0.9, 0.4])
    assert "probabilities=p_{class}" in refusal(path)
    assert rows(path, field={"label": "truth", "probabilities": "p_{class}"}) == A


def test_a_statistic_of_the_classes_is_no_class(table, rows, refusal):
    path = table(truth=["b", "b"], p_max=[0.9, 0.6], p_a=[0.1, 0.6], p_b=[0.9, 0.4])
    assert "probabilities=p_{class}" in refusal(path)
    assert rows(path, field={"label": "truth", "probabilities": "p_{class}"}) == A


@pytest.mark.parametrize(("first_guess", "first_key", "way"), [(1, 0, "plus"), (0, 1, "minus")])
def test_predictions_and_labels_counted_apart(first_guess, first_key, way, table, rows, refusal):
    keys = [n % 4 for n in range(40)]
    guesses = [(key + 2) % 4 if n % 5 == 0 else key for n, key in enumerate(keys)]
    gold = [key + first_key for key in keys]
    path = table(pred=[each + first_guess for each in guesses], gold=gold, confidence=0.8)
    assert f"pred is mostly gold {way} 1" in refusal(path, match=("pred", "gold"))
    alike = table(pred=[each + first_key for each in guesses], gold=gold, confidence=0.8)
    assert sum(grade for grade, _ in rows(alike, match=("pred", "gold"))) == 32


def test_labels_counted_from_one_are_not_taken_for_positions(table, refusal):
    path = table("m.jsonl", y=[2, 1], p=[[0.1, 0.9], [0.6, 0.4]])
    assert "--rename 1=0 --rename 2=1" in refusal(path, field={"label": "y", "probabilities": "p"})


@pytest.mark.parametrize("name", ["m.csv", "m.jsonl"])
def test_one_element_of_a_list(name, table, rows):
    path = table(name, correct=[1, 0], tokens=[[{"p": 0.1}, {"p": 0.9}], [{"p": 0.6}]])
    assert rows(path, field={"confidence": "tokens.-1.p"}) == A


def test_a_list_of_attempts_in_each_row(table, read, refusal):
    tries = [[{"correct": True, "conf": 0.9}, {"correct": False, "conf": 0.6}], [{"correct": True}]]
    path = table("m.jsonl", id=["a", "b"], tries=tries)
    assert "correct=tries.{attempt}.correct" in refusal(path)
    named = {"correct": "tries.{attempt}.correct", "confidence": "tries.{attempt}.conf"}
    (run,) = read(path, field=named).runs
    assert (sorted(run.grade), len(set(run.question))) == ([0, 1, 1], 2)


def test_summaries_beside_the_results_are_passed_over(table, tmp_path, read):
    table(correct=[1, 0], confidence=[90, 60])
    table("bins.csv", acc=[0.2, 0.7], conf=[0.3, 0.8], count=[5, 9])
    table("board.csv", model=["a", "b"], accuracy=[0.5, 0.6], mean_confidence=0.8, ece=0.1)
    assert read(tmp_path).passed_over == dict.fromkeys(
        ["bins.csv", "board.csv"], "a summary of figures"
    )


def test_a_file_that_may_hold_results_is_not_passed_over(table, tmp_path, refusal, runs):
    table(correct=[1, 0], confidence=[90, 60])
    table("other.csv", hit=[0, 1], belief=[0.7, 0.8])
    assert "other.csv" in refusal(tmp_path)
    assert runs(tmp_path, exclude="other.*") == {"m/results": A}
    found = runs(tmp_path, field={"correct": "hit", "confidence": "belief"})
    assert found == {"m/results": A, "other/results": B}


def test_under_a_models_folder_the_file_is_the_benchmark(table, tmp_path, runs):
    for name in ("lab_m/quiz.part1.csv", "lab_m/quiz.part2.csv", "lab_m/m_sums.csv"):
        table(name, model="lab/m", correct=[1, 0], confidence=[90, 60])
    assert runs(tmp_path) == {"lab/m/quiz": A + A, "lab/m/sums": A}


def test_files_with_no_ids_are_pooled_only_if_they_are_numbered_parts(
    table, tmp_path, runs, refusal
):
    for name in ("0shot.csv", "5shot.csv"):
        table(name, model="m", correct=[1, 0], confidence=[90, 60])
    assert "--layout '{variant}'" in refusal(tmp_path)
    assert list(runs(tmp_path, layout="{variant}")) == ["m/results/0shot", "m/results/5shot"]
    assert runs(tmp_path, duplicates="attempts") == {"m/results": A + A}


@pytest.mark.parametrize(
    ("columns", "questions"),
    [
        ({"puzzle_id": [n % 12 for n in range(36)]}, 12),
        ({"id": range(36), "question_id": [n % 12 for n in range(36)]}, 12),
        ({"prompt": [f"Say {n % 12}" for n in range(36)]}, 12),
        ({"question": [f"Say {n % 12}" for n in range(36)], "image": range(36)}, 36),
        ({"question": [f"Say {n % 3}" for n in range(36)]}, 36),
        ({"run_id": [n % 12 for n in range(36)]}, 36),
    ],
)
def test_repeats_are_one_question_and_none_is_dropped(columns, questions, table, read):
    (run,) = read(table(correct=[n % 5 < 2 for n in range(36)], conf=80, **columns)).runs
    assert (len(run.grade), len(set(run.question))) == (36, questions)
