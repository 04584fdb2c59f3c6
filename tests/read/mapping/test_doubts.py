"""Results that a person would distrust are refused, with the likely cause."""

import json

import pytest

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
