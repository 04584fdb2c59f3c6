import json

import pytest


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
