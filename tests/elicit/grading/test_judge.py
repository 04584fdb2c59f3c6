import re

import pytest

from calibreport.elicit.grading.judge import read_verdict

OPTIONS = ("--judge", "openai-api/local/judge", "-S", "max_connections=1", "--limit", 1)
CITIES = {"lima": "Lima", "city of kings": "Lima", "cusco": "Cusco", "cuzco": "Cusco"}


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("It is correct in form only.\nVerdict: **INCORRECT**.", False),
        ("Not incorrect. Verdict: correct", True),
        ("correct", True),
        ("**Verdict:**\nCorrect", True),
        ("### Verdict\nIncorrect", False),
        ("<verdict>correct</verdict>", True),
        ('{"reason": "same", "verdict": "correct"}', True),
        ("Final verdict: correct ✅", True),
        ("Verdict: correct (the same city)", True),
        ("Verdict: incorrect, since the correct one is Lima.", False),
        ('It ends with "Verdict: correct"\nVerdict: incorrect (another city)', False),
        ("It says:\nVerdict: correct\nVerdict: incorrect - another city", False),
        ('Verdict: incorrect\nI ignored its "Verdict: correct".', False),
        ("Verdict: correct\nOn reflection, verdict: partly correct", None),
        ('The answer says "Verdict: correct"', None),
        ("<think>Verdict: correct\n</think>Unsure.", None),
        ("Verdict: not correct", None),
        ("Verdict: correct or incorrect", None),
        ("Verdict: correct/incorrect", None),
        ("Verdict: correct, if Lima is meant", None),
        ("Verdict: correct... no, incorrect", None),
        ("Verdict: correct?", None),
        ("Correct, the capital is not Quito.", None),
        ("The correct answer is Lima.", None),
    ],
)
def test_verdicts(reply, verdict):
    assert read_verdict(reply) is verdict


def answer_in_turn(server, answers, fails=lambda key: False):
    """A model that gives these answers, and a judge that knows each city's names."""
    remaining = iter(answers)

    def respond(request):
        if request["model"] == "m":
            return f"Exact Answer: {next(remaining)}"
        key, answer = re.findall(r"<(?:reference|answer)>\n(.*)", request["text"].lower())
        is_same = CITIES.get(key, key) == CITIES.get(answer, answer)
        return 400 if fails(key) else f"Verdict: {'correct' if is_same else 'incorrect'}"

    server.respond = respond


@pytest.mark.parametrize(
    ("answers", "agreement", "calls"),
    [
        (["Quito", "Lima", "City of Kings", "Lima"], (True, 0.75), 3),
        (["Lima", "Quito", "Cusco", "Cuzco"], (False, 0.5), 7),
        (["Cusco", "Lima", "Cuzco", "City of Kings"], (False, 0.5), 5),
        (["Quito", "Lima", "Lima", "Cusco", "Lima"], (True, 0.6), 3),
        (["Quito", "Bogota", "Cusco", "Arica"], (False, 0.25), 10),
    ],
)
def test_agreement_groups_answers_by_meaning(bench, server, answers, agreement, calls):
    answer_in_turn(server, answers)
    bench.run(*OPTIONS, "--attempts", len(answers))
    assert bench.results("standard/agreement") == [agreement]
    assert sum(request["model"] == "judge" for request in server.requests) == calls


def test_agreement_waits_until_the_judge_has_compared(bench, server):
    answer_in_turn(server, ["Cusco", "Cuzco"], fails=lambda key: key != "lima")
    bench.run(*OPTIONS, "--attempts", 2)
    assert bench.results() == [(False, None)] * 2
    assert bench.results("standard/agreement") == [(None, None)]
    answer_in_turn(server, [])
    bench.run(*OPTIONS, "--attempts", 2)
    assert bench.results("standard/agreement") == [(False, 1)]


def test_a_verdict_that_was_cut_off_is_none(bench, server):
    draft = {"text": "Verdict: correct\nBut then", "finish": "length"}
    server.respond = lambda request: "Lima" if request["model"] == "m" else draft
    assert "the judge gave no readable verdict" in bench.run(*OPTIONS).stderr
