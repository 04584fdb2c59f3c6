"""Log-probabilities as servers really give them, or fail to."""

import pytest

IN_ORDER = ("-S", "max_connections=1", "-S", "max_retries=0")
PLANETS = {"question": "Largest?", "choices": ["Mars", "Jupiter"], "answer": "B"}
DRAFT = [{"Exact Answer:": 1}, {" B": 0.3, " A": 0.7}, {"\nLet me see.\n": 1}]
FINAL = [{"Answer:": 1}, {" B": 0.9, " A": 0.1}, {"\nConfidence: 80%": 1}]
SAID = "Answer: B\nConfidence: 80%"


@pytest.mark.parametrize(
    "reply",
    [
        {"tokens": [{"<think>": 1}, *DRAFT, {"</think>": 1}, *FINAL]},
        {"tokens": [{"[THINK]": 1}, *DRAFT, {"[/THINK]": 1}, *FINAL]},
        {"tokens": [*DRAFT, {"</think>": 1}, *FINAL], "text": SAID, "reasoning_content": "…"},
        {"tokens": [*DRAFT, *FINAL], "text": SAID, "reasoning_content": "…"},
        {"tokens": [*DRAFT, {"</think>": 1}, *FINAL[1:]], "text": "B\nConfidence: 80%"},
        {"tokens": [*DRAFT, {"</think>": 1}, {"\n\n": 1}, {"B": 0.9, "A": 0.1}], "text": "B"},
        {"tokens": [*FINAL, {"\n\nQuestion: Reddest?\n": 1}, {"Answer:": 1}, *DRAFT[1:]]},
        {
            "tokens": [
                *({part: 1} for part in ["<|channel|>", "analysis", "<|message|>"]),
                *DRAFT,
                *({part: 1} for part in ["<|end|>", "<|channel|>", "final", "<|message|>"]),
                *FINAL,
            ]
        },
    ],
)
def test_the_probability_is_the_final_answers(bench, server, reply):
    bench.ask(PLANETS)
    server.respond = lambda _: reply
    bench.run()
    assert bench.results("standard/probability") == [(True, 0.9)]


@pytest.mark.parametrize(
    "tokens",
    [
        [{"Answer:": None}, *FINAL[1:]],
        [FINAL[0], {**FINAL[1], " Z": None}, FINAL[2]],
    ],
)
def test_a_null_costs_neither_the_reply_nor_its_probability(bench, server, tokens):
    bench.ask(*({**PLANETS, "id": n} for n in range(3)))
    server.respond = lambda _: {"tokens": tokens}
    bench.run(*IN_ORDER)
    assert bench.results() == [(True, 0.8)] * 3
    assert bench.results("standard/probability") == [(True, 0.9)] * 3
    assert len(server.requests) == 4


@pytest.mark.parametrize("status", [400, 404, 500, 501])
def test_a_model_that_rejects_them_is_asked_without(bench, server, status):
    bench.ask(*({**PLANETS, "id": n} for n in range(5)))
    server.respond = lambda request: status if request.get("logprobs") else SAID
    result = bench.run(*IN_ORDER)
    assert bench.results() == [(True, 0.8)] * 5
    assert ["logprobs" in request for request in server.requests[-2:]] == [False, False]
    assert "Asked without log-probabilities" in result.stderr
    assert f"scripted {status}" in result.stderr


@pytest.mark.parametrize("status", [429, 500])
def test_one_passing_fault_does_not_turn_them_off(bench, server, status):
    bench.ask(PLANETS, {**PLANETS, "question": "Biggest?"})

    def respond(request):
        is_hit = "Largest" in request["text"] and request.get("logprobs")
        return status if is_hit else {"tokens": FINAL} if request.get("logprobs") else SAID

    server.respond = respond
    bench.run(*IN_ORDER)
    assert bench.results("standard/probability")[1] == (True, 0.9)
