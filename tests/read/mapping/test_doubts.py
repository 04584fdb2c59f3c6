"""Results that a person would distrust are refused, with the likely cause."""

import json

import pytest

from tests.read.mapping.offers import offers_in

GRADES = [n % 3 > 0 for n in range(30)]
SHARES = [0.2 + 0.025 * n for n in range(30)]


def test_nothing_scored_beside_a_field_that_could_be_the_confidence(table, refusal, rows):
    path = table(correct=GRADES, sureness=SHARES)
    assert "--field confidence=sureness" in refusal(path)
    assert len(rows(path, field={"confidence": "none"})) == 30
    assert len(rows(table(correct=GRADES, latency=SHARES))) == 30
    said = table(correct=GRADES, generation="Confidence: 70%")
    assert "--field response=generation" in refusal(said)


def test_predictions_and_labels_that_share_no_value(table, refusal):
    path = table(guess=["up", "down", "down"] * 10, truth=[1, 0, 0] * 10, conf=SHARES)
    assert "--rename down=0 --rename up=1" in refusal(path, match=("guess", "truth"))


def test_a_confidence_that_is_really_the_probability_of_one_class(table, refusal, rows):
    path = table(correct=GRADES, prediction=[int(p >= 0.5) for p in SHARES], confidence=SHARES)
    assert "--field probabilities=confidence" in refusal(path)
    assert min(share for _, share in rows(path, field={"probabilities": "confidence"})) == 0.5


def test_rounds_that_differ_far_beyond_chance(table, refusal, runs):
    path = table(
        epoch=[1] * 60 + [2] * 60, id=[*range(60)] * 2, correct=[0] * 50 + [1] * 70, conf=80
    )
    assert "--field variant=epoch" in refusal(path)
    assert len(runs(path, field={"variant": "epoch"})) == 2
    assert len(runs(path, field={"attempt": "epoch"})) == 1


def test_a_success_that_the_answers_contradict(table, refusal):
    path = table(success=GRADES, answer=["a", "b"] * 15, gold=["a", "a", "b"] * 10, conf=80)
    assert "--match answer gold" in refusal(path)


def test_a_field_of_methods_is_not_pooled_unasked(table, refusal, runs):
    path = table(method=["plain", "cot"] * 15, correct=GRADES, conf=80)
    assert "--field variant=method" in refusal(path)
    assert len(runs(path, by=["method"])) == len(runs(path, field={"variant": "none"})) == 1


def test_repeats_that_disagree_name_the_field_that_tells_them_apart(table, refusal):
    path = table(id=1, shots=[0, 5], correct=[1, 0], conf=80)
    assert "--field variant=shots" in refusal(path)


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ([97] * 6, [0.2, 0.3, 0.4, 0.5, 0.6, 0.7]),
        ([20, 30, 40, 50, 65, 0], [0.2, 0.3, 0.4, 0.5, 0.65, 0.7]),
    ],
)
def test_a_judges_confidence_counts_unless_the_replies_say_otherwise(stored, expected, table, rows):
    judged = [{"correct": True, "confidence": each} for each in stored]
    path = table("m.jsonl", response=[f"Confidence: 0.{n}" for n in range(2, 8)], judge=judged)
    assert [share for _, share in rows(path)] == expected


def test_an_hle_file_is_one_models(write, refusal, runs):
    judged = {"response": "Confidence: 70%", "judge_response": {"correct": "no", "confidence": 70}}
    rows = {f"q{n}": judged | {"model": "lab/m" if n else "m:free"} for n in range(3)}
    path = write("judged_hle_m.json", json.dumps(rows))
    assert "--rename m:free=lab/m" in refusal(path)
    assert list(runs(path, rename="m:free=lab/m")) == ["lab/m/results"]


def test_a_weak_name_that_never_changes_is_no_grade(table, refusal, rows):
    assert "no field is plainly the grade" in refusal(table(greedy_correct=[1] * 30, conf=80))
    assert len(rows(table(correct=[1] * 30, conf=80))) == 30


def test_a_plain_probability_does_not_beat_a_named_confidence(table, refusal):
    path = table(correct=GRADES, probability=SHARES, said_conf=SHARES[::-1])
    assert "--field confidence=said_conf" in refusal(path)


def test_ids_that_gather_the_rows_differently_are_a_doubt(table, refusal):
    path = table(case_id=[n % 10 for n in range(30)], slide_id=range(30), correct=GRADES, conf=80)
    assert "--field id=case_id" in refusal(path)
    assert "--field id=slide_id" in refusal(path)


def test_rounds_that_differ_by_chance_are_attempts(table, runs):
    grades = [1] * 36 + [0] * 24 + [1] * 24 + [0] * 36
    assert (
        len(runs(table(epoch=[1] * 60 + [2] * 60, id=[*range(60)] * 2, acc=grades, conf=80))) == 1
    )


def test_the_probability_of_one_class_with_a_tuned_threshold(table, refusal):
    path = table(correct=GRADES, prediction=[int(p >= 0.6) for p in SHARES], confidence=SHARES)
    assert "--field probabilities=confidence" in refusal(path)


def test_words_that_only_look_respelt_can_be_kept_apart(table, refusal, rows):
    path = table(guess=["a", "unsure"] * 15, truth=["a", "b"] * 15, conf=80)
    assert "--rename unsure=unsure" in refusal(path, match=("guess", "truth"))
    found = rows(path, match=("guess", "truth"), rename="unsure=unsure")
    assert [grade for grade, _ in found] == [1, 0] * 15


def test_the_flag_that_rises_with_the_confidence_is_offered_first(table, refusal):
    message = refusal(table(a=GRADES, b=[p < 0.5 for p in SHARES], confidence=SHARES))
    assert offers_in(message)[0][:4] == ["--field", "correct=b", "--grade", "false=correct"]


def test_far_fetched_readings_are_not_offered_beside_a_plain_one(table, refusal):
    truths, noise = [int(p > 0.4) for p in SHARES], [n * 7 % 30 / 30 for n in range(30)]
    message = refusal(table(y_true=truths, prob=SHARES, cached=GRADES, weight=noise))
    assert offers_in(message)[0] == ["--field", "label=y_true", "--field", "probabilities=prob"]
    assert not any(
        "correct=cached" in offer and "confidence=weight" in offer for offer in offers_in(message)
    )


@pytest.mark.parametrize(
    ("confidence", "kept"),
    [
        (SHARES, {"prediction": [str(p >= 0.5) for p in SHARES], "base_model": ["a", "b"] * 15}),
        (SHARES, {"puzzle_id": [n % 10 for n in range(30)]}),
        (None, {"sureness": SHARES}),
        (None, {"x_conf": SHARES, "x_correct": GRADES, "y_conf": SHARES, "y_correct": GRADES}),
    ],
)
def test_what_convert_kept_raises_no_doubt(confidence, kept, table, read):
    native = {"model": "m", "benchmark": "b", "id": range(30), "correct": GRADES}
    (run,) = read(table("m.jsonl", **native, confidence=confidence, **kept)).runs
    assert len(set(run.question)) == 30
    assert (run.confidence > 0).sum() == (30 if confidence else 0)
