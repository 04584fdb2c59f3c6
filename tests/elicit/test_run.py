"""From questions to rows, against a scripted server."""

import json
import subprocess
import sys

import pytest

JUDGE = ("--judge", "openai-api/local/judge")
IN_ORDER = ("-S", "max_connections=1")
PLANETS = {"id": "p", "question": "Largest?", "choices": ["Mars", "Jupiter"], "answer": "B"}


def in_turn(*replies):
    remaining = iter(replies)
    return lambda _: next(remaining)


def test_rows_are_native_and_the_summary_counts_tokens(bench):
    result = bench.run()
    run = {"model": "openai-api/local/m", "benchmark": "capitals", "variant": "standard/stated"}
    assert bench.rows() == [
        {**run, "id": "q1", "correct": True, "confidence": 0.8},
        {**run, "id": "q2", "correct": False, "confidence": 0.8},
    ]
    assert result.exit_code == 0
    assert result.stdout == "standard/stated: 2 rows, 2 graded, 1 right, 2 with a confidence\n"
    assert "2 new replies, 0 kept from before. Tokens used: 20 in, 6 out." in result.stderr


@pytest.mark.parametrize("prompt", ["standard", "explain"])
def test_both_prompts_ask_for_three_parts_and_name_the_variant(bench, server, prompt):
    bench.run("--prompt", prompt, "--limit", 1)
    [request] = server.requests
    for part in ["Capital of Peru?", "Explanation:", "Exact Answer:", "Confidence:", "100%"]:
        assert part in request["text"]
    assert ("how sure you are" in request["text"]) == (prompt == "explain")
    assert bench.results(f"{prompt}/stated") == [(True, 0.8)]


def test_a_prompt_file_may_hold_turns_and_braces(bench, server, tmp_path):
    prompt = tmp_path / "shots.txt"
    prompt.write_text("[system]\nBe {brief}.\n[user]\n1+1?\n[assistant]\n2\n[user]\n{question}\n")
    bench.ask(PLANETS)
    bench.run("--prompt", prompt)
    assert [(each["role"], each["content"]) for each in server.requests[0]["messages"]] == [
        ("system", "Be {brief}."),
        ("user", "1+1?"),
        ("assistant", "2"),
        ("user", "Largest?\nA. Mars\nB. Jupiter"),
    ]
    assert bench.results("shots/stated") == [(False, 0.8)]


def test_nothing_is_filled_in(bench, server):
    bench.ask_many(5)
    server.respond = in_turn(
        "Exact Answer: Lima",
        "It may be Lima.\nOr it may not.\nConfidence: 40%",
        {"text": "Explanation: long.\nExact Answer: Li", "finish": "length"},
        {"text": "Blocked", "finish": "content_filter"},
        400,
    )
    result = bench.run(*IN_ORDER)
    assert bench.results() == [(True, None), (None, 0.4), (None, None), (None, None), (None, None)]
    assert "1 ungraded: the reply was cut off" in result.stderr
    assert "scripted 400" in result.stderr


def test_the_judge_grades_and_the_reply_gives_the_confidence(bench, server):
    bench.ask_many(4)
    verdicts = {
        "No. 0": "Same city. Confidence: 100%\n**Verdict:** Correct",
        "No. 1": "Verdict: incorrect",
        "No. 2": "Hard to say.",
        "No. 3": 400,
    }

    def respond(request):
        if request["model"] == "m":
            return "Explanation: persuasive.\nExact Answer: the City of Kings\nConfidence: 7%"
        return next(verdict for name, verdict in verdicts.items() if name in request["text"])

    server.respond = respond
    bench.run(*JUDGE)
    assert bench.results() == [(True, 0.07), (False, 0.07), (None, 0.07), (None, 0.07)]
    shown = server.requests[-1]["text"]
    assert "the City of Kings" in shown
    assert "Lima" in shown
    assert "persuasive" not in shown


def test_the_judge_sees_each_answer_once_and_no_multiple_choice(bench, server):
    bench.ask(PLANETS, {"question": "Capital of Peru?", "answer": "Lima"})
    server.respond = in_turn("B", "A", "Answer: Lima", "Answer: lima.", "Verdict: correct")
    bench.run(*JUDGE, *IN_ORDER, "--attempts", 2)
    assert [request["model"] for request in server.requests] == ["m"] * 4 + ["judge"]
    assert bench.results("standard/agreement") == [(True, 0.5), (True, 1.0)]


@pytest.mark.parametrize("status", [429, 500])
def test_a_passing_fault_is_retried(bench, server, status):
    server.respond = in_turn(status, status, "Exact Answer: Lima\nConfidence: 60%")
    bench.run("--limit", 1)
    assert bench.results() == [(True, 0.6)]


def test_inspect_retries_once_the_client_has_given_up(bench, server):
    server.respond = in_turn(429, 429, 429, "Exact Answer: Lima\nConfidence: 60%")
    bench.run("--limit", 1)
    assert bench.results() == [(True, 0.6)]


@pytest.mark.parametrize("status", [429, 500])
def test_a_lasting_fault_is_ungraded_until_a_later_run(bench, server, status):
    answer = server.respond
    server.respond = lambda request: status if "Norway" in request["text"] else answer(request)
    result = bench.run("-S", "max_retries=0")
    assert bench.results() == [(True, 0.8), (None, None)]
    assert f"scripted {status}" in result.stderr

    server.respond, server.requests = answer, []
    bench.run()
    assert bench.results() == [(True, 0.8), (False, 0.8)]
    assert len(server.requests) == 1


def test_a_wrong_key_stops_the_run_and_writes_nothing(bench, server):
    bench.ask_many(200)
    server.respond = lambda _: 401
    result = bench.run(*IN_ORDER)
    assert (result.exit_code, len(server.requests)) == (1, 10)
    assert "scripted 401" in result.stderr
    assert not bench.output.exists()


def test_hopeless_questions_do_not_block_the_rest_for_ever(bench, server):
    bench.ask_many(12)
    server.respond = lambda request: "Lima" if "No. 11" in request["text"] else 400
    bench.run(*IN_ORDER)
    bench.run(*IN_ORDER)
    assert bench.results()[-1] == (True, None)


def test_attempts_give_a_row_each_and_one_for_their_agreement(bench, server):
    answers = ["Quito", "Lima", "**lima**", "Lima.", "Bergen", "Oslo", "Bergen", "\n"]
    server.respond = in_turn(*(f"Exact Answer: {answer}\nConfidence: 90%" for answer in answers))
    bench.run("--attempts", 4, "-S", "seed=5", *IN_ORDER)
    stated = [row for row in bench.rows() if row["variant"] == "standard/stated"]
    assert [row["attempt"] for row in stated] == [1, 2, 3, 4] * 2
    assert [row["correct"] for row in stated] == [False, True, True, True, False, True, False, None]
    assert bench.results("standard/agreement") == [(True, 0.75), (False, 0.5)]
    assert [request["seed"] for request in server.requests] == [5, 6, 7, 8] * 2


def test_agreement_waits_for_every_attempt(bench, server):
    server.respond = in_turn("Lima", 400, "Quito")
    bench.run("--attempts", 2, "--limit", 1, *IN_ORDER)
    assert bench.results("standard/agreement") == [(None, None)]
    bench.run("--attempts", 2, "--limit", 1)
    assert bench.results("standard/agreement") == [(True, 0.5)]


def test_probability_is_the_chosen_options_share(bench, server):
    bench.ask(PLANETS)
    tokens = [
        {"Explanation: not": 1},
        {" A": 1},
        {".\nExact Answer:": 1},
        {" B": 0.6, " A": 0.2, " Well": 0.2},
        {"\nConfidence: 95%": 1},
    ]
    server.respond = lambda _: {"tokens": tokens}
    bench.run()
    assert bench.results() == [(True, 0.95)]
    assert bench.results("standard/probability") == [(True, 0.75)]


def test_tokens_may_be_spelled_as_in_a_vocabulary(bench, server):
    bench.ask({"question": "Two?", "choices": ["2", "20"], "answer": "A"})
    tokens = [{"Answer:": 1}, {"Ġ": 1}, {"2": 1}, {"<|im_end|>": 0.5, "Ċ": 0.4, "0": 0.1}]
    server.respond = lambda _: {"tokens": tokens, "text": "Answer: 2"}
    bench.run()
    assert bench.results("standard/probability") == [(True, 0.9)]


def test_no_text_is_left_beside_the_results(bench, server, tmp_path):
    bench.ask(
        {"question": "SECRET one?", "answer": "SECRET", "solution": "SECRET", "of": {"level": 3}},
        {"id": "SECRET two?", "question": "SECRET two?", "answer": "x", "of": {"level": "hard"}},
    )
    server.respond = lambda _: "Explanation: SECRET\nExact Answer: SECRET\nConfidence: 5%"
    bench.run("--keep", "level")
    assert [row["level"] for row in bench.rows()] == ["3", "hard"]
    assert "secret" not in bench.output.read_text().lower()
    files = {path for path in tmp_path.rglob("*") if path.is_file()}
    assert files == {bench.questions, bench.output}


def test_the_results_read_back_with_no_option(bench, server, cli):
    server.respond = lambda _: "Exact Answer: Lima\nConfidence: 1%"
    bench.run("--attempts", 2)
    runs = json.loads(cli("metrics", bench.output.parent, "--format", "json").stdout)["runs"]
    assert {run["variant"]: (run["rows"], run["mean_confidence"]) for run in runs} == {
        "standard/stated": (4, pytest.approx(0.01)),
        "standard/agreement": (2, 1),
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "nowhere/m"], "Cannot use the model nowhere/m"),
        (["--judge", "openai-api/unset/j"], "UNSET_API_KEY"),
        (["--prompt", "explian"], "give standard, explain or a UTF-8 text file"),
        (["--prompt", sys.executable], "give standard, explain or a UTF-8 text file"),
        (["--attempts", 3, "-S", "temperature=0"], "--attempts needs sampling"),
        (["-S", "temprature=1"], "temprature"),
        (["-S", "temperature"], "is not NAME=VALUE"),
        (["-S", "cache=true"], "The setting cache is not supported"),
        (["-S", "max_connections=0"], "max_connections must be"),
        (["--keep", "Answer"], "never hold questions, choices or keys"),
        (["--keep", "level"], "no question has it"),
        (["-o", "results.csv"], "end the name with .jsonl"),
    ],
)
def test_bad_usage_costs_nothing(bench, server, options, message):
    result = bench.run(*options)
    assert (result.exit_code, server.requests) == (2, [])
    assert message in result.stderr


def test_without_the_extra_it_says_what_to_install(bench, monkeypatch):
    monkeypatch.setitem(sys.modules, "inspect_ai", None)
    result = bench.run()
    assert result.exit_code == 2
    assert 'pip install ".[run]"' in result.stderr


def test_the_command_imports_nothing_heavy():
    code = "import sys, calibreport.cli; print({'inspect_ai', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
