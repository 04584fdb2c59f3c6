"""Results whose grades or answer key are in a file of their own."""

import json

import pytest

from tests.action.results import GATE, assert_caught, assert_not_judged


def answers(right=100):
    rows = ({"id": n, "answer": "AB"[n >= right], "confidence": 90} for n in range(100))
    return "".join(json.dumps(row) + "\n" for row in rows)


def grades(right):
    return "id,correct\n" + "".join(f"{n},{n < right}\n" for n in range(100))


KEY = "id,target\n" + "".join(f"{n},A\n" for n in range(100))
TOPICS = "id,topic\n" + "".join(f"{n},maths\n" for n in range(100))
LIST = 'join = ["more/topics.csv", "more/g.csv"]'


@pytest.mark.parametrize(
    ("file", "settings", "options"),
    [
        ("data/g.csv", {}, "--join=./data/g.csv"),
        ("data/more/g.csv", {"data/calibreport.toml": LIST, "data/more/topics.csv": TOPICS}, ""),
        ("ci/more/g.csv", {"ci/r.toml": LIST, "ci/more/topics.csv": TOPICS}, "--config ci/r.toml"),
        ("data/g.csv", {"data/calibreport.toml": '[files."m.jsonl"]\njoin = "g.csv"'}, ""),
    ],
)
def test_each_side_is_joined_to_its_own_grades(github, file, settings, options):
    base = github.commit({"data/m.jsonl": answers(), file: grades(90)} | settings)
    head = github.commit({file: grades(30)})
    assert_caught(github.pull_request(base, head, read_options=options, **GATE))


def test_the_base_never_borrows_the_heads_grades(github):
    base = github.commit({"data/m.jsonl": answers(), "old.csv": grades(90)})
    head = github.commit({"new.csv": grades(30), "earlier/m.jsonl": answers()})
    inputs = {"read_options": "--join new.csv", **GATE}
    assert_not_judged(github.pull_request(base, head, **inputs), "joined file that the base lacks")
    event = {"schedule": "0 3 * * *"}
    assert_not_judged(github.job("schedule", event, base="earlier", **inputs), "could not be read")


def test_the_first_results_may_bring_their_grades(github):
    commits = github.commit(), github.commit({"data/m.jsonl": answers(), "g.csv": grades(90)})
    assert github.pull_request(*commits, read_options="--join g.csv", **GATE).status == 0


def test_a_key_that_is_not_committed_serves_both_sides(github):
    def fetch_key(checkout):
        github.write("key.csv", KEY, checkout)

    commits = (github.commit({"data/m.jsonl": answers(right)}) for right in (90, 30))
    options = "--join key.csv --match answer target"
    assert_caught(github.pull_request(*commits, then=fetch_key, read_options=options, **GATE))
