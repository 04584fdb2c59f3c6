"""No run replaces results or replies with something less, unless it is told to."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

IN_ORDER = ("-S", "max_connections=1")
NEW = "Exact Answer: Oslo\nConfidence: 20%"


def fail_after(server, count, failure=401):
    server.requests = []
    server.respond = lambda _: NEW if len(server.requests) <= count else failure


@pytest.mark.parametrize("options", [[], ["--replace"]])
@pytest.mark.parametrize("questions", [4, 14])
def test_a_fresh_run_that_fails_leaves_results_and_replies(bench, server, options, questions):
    bench.ask_many(questions)
    bench.run()
    written = bench.output.read_bytes()
    fail_after(server, 1)
    result = bench.run("--fresh", *IN_ORDER, *options)
    assert (result.exit_code, bench.output.read_bytes()) == (1, written)
    assert "was left as it was" in result.stderr

    bench.output.unlink()
    fail_after(server, 0)
    assert "A --fresh run is unfinished" in bench.run().stderr
    assert (bench.output.read_bytes(), server.requests) == (written, [])


def test_the_same_command_finishes_a_fresh_run(bench, server):
    bench.ask_many(4)
    bench.run()
    fail_after(server, 3)
    assert bench.run("--fresh", *IN_ORDER).exit_code == 1
    fail_after(server, 9)
    assert "1 new replies, 3 kept from before" in bench.run("--fresh").stderr
    assert "0 new replies" in bench.run().stderr
    assert bench.results() == [(False, 0.2)] * 4
    assert "4 new replies" in bench.run("--fresh").stderr


def test_replace_does_without_a_few_failed_calls_and_mixes_in_no_old_reply(bench, server):
    bench.ask_many(4)
    bench.run()
    fail_after(server, 3)
    assert bench.run("--fresh", "--replace", *IN_ORDER).exit_code == 0
    bench.run()
    assert bench.results() == [(False, 0.2)] * 3 + [(None, None)]


@pytest.mark.parametrize("options", [["--fresh"], ["--replace", "--judge-setting", "seed=1"]])
def test_a_failing_judge_costs_no_grades(bench, server, options):
    bench.ask_many(4)
    judge, answer = ("--judge", "openai-api/local/j"), "Exact Answer: Lima\nVerdict: correct"
    server.respond = lambda _: answer
    bench.run(*judge)
    server.respond = lambda r: 401 if r["model"] == "j" and "No. 0" not in r["text"] else answer
    assert bench.run(*judge, *options).exit_code == 1
    assert bench.results() == [(True, None)] * 4


def test_a_fresh_run_of_mostly_unreadable_replies_needs_replace(bench, server):
    bench.ask_many(4)
    bench.run()
    fail_after(server, 1, "Our service is resting.\nPlease come back later.")
    assert "4 graded rows, and this run only 1" in bench.run("--fresh", *IN_ORDER).stderr
    assert bench.results() == [(True, 0.8)] * 4
    assert "0 new replies" in bench.run("--fresh", "--replace").stderr
    assert bench.results()[1:] == [(None, None)] * 3


def test_a_kind_of_confidence_is_not_dropped(bench, server):
    bench.ask({"question": "Largest?", "choices": ["Mars", "Jupiter"], "answer": "B"})
    server.respond = lambda _: {"tokens": [{"Answer:": 1}, {" B": 0.6, " A": 0.4}]}
    bench.run()
    server.respond = lambda _: "Answer: B"
    assert "this run has no standard/probability" in bench.run("--fresh").stderr
    assert bench.results("standard/probability") == [(True, 0.6)]


def test_a_kept_field_is_not_dropped(bench):
    bench.ask({"question": "Capital of Peru?", "answer": "Lima", "topic": "places"})
    bench.run("--keep", "topic")
    assert "holds topic, which this run would drop" in bench.run().stderr
    assert bench.rows()[0]["topic"] == "places"


def test_a_run_stopped_at_its_last_step_leaves_the_old_file_whole(bench, server, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    bench.run()
    written = bench.output.read_bytes()
    fail_after(server, 2)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stop)
        assert bench.run("--fresh").exit_code == 130
    assert [path.read_bytes() for path in bench.output.parent.iterdir()] == [written]
    assert "0 new replies" in bench.run().stderr
    assert bench.results() == [(False, 0.2), (True, 0.2)]


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ((400, "context_length_exceeded"), "Too long for the model's context: scripted 400"),
        ((400, "content_policy_violation"), "content policy: scripted 400"),
        ({"text": "Answer: Li", "finish": "content_filter"}, "content policy"),
        ("", "The reply was empty"),
    ],
)
def test_a_providers_error_is_shown_and_tried_again(bench, server, failure, cause):
    bench.ask_many(12)
    server.respond = lambda request: "Lima" if "No. 11" in request["text"] else failure
    result = bench.run(*IN_ORDER)
    assert cause in result.stderr
    assert (result.exit_code, bench.results()[-1]) == (0, (True, None))
    server.respond = lambda _: "Lima"
    assert "11 new replies" in bench.run().stderr


def test_an_error_that_the_first_release_kept_as_a_reply_is_tried_again(bench, state_home):
    bench.run()
    [store] = state_home.rglob("*.sqlite")
    error = b'{"text":"","finished":true,"tokens":[],"usage":[0,0]}'
    with closing(sqlite3.connect(store)) as database, database:
        [key] = database.execute("SELECT key FROM kept WHERE key LIKE 'reply %'").fetchone()
        database.execute("REPLACE INTO kept VALUES (?, ?)", [key, error])
    assert "1 new replies, 1 kept from before" in bench.run().stderr


@pytest.mark.parametrize(
    "options",
    [
        ["--model", "openai-api/local//home/secret/tuned"],
        ["--name", "hf//home/secret/tuned"],
        ["--name", "/home/secret/tuned"],
        ["--name", "https://me:secret@example.org/tuned?key=secret"],
        ["--benchmark", r"C:\Users\secret\tuned"],
    ],
)
def test_names_hold_no_path_or_credential(bench, options):
    bench.run(*options)
    assert "tuned" in bench.output.read_text()
    assert "secret" not in bench.output.read_text()
