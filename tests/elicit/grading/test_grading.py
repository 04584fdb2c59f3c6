import pytest

from calibreport.elicit.asking.calls import Reply, Usage
from calibreport.elicit.grading.attempts import grade
from calibreport.elicit.grading.probability import (
    Token,
    answer_tokens,
    as_written,
    option_probability,
)
from calibreport.elicit.questions import Question


def graded(reply, key, choices=()):
    question = Question("q", "?", key, choices, {})
    return grade(question, 1, Reply(reply, True, [], Usage())).correct


def after_label(places):
    tops = [{"Answer:": 1}, *places]
    return answer_tokens(
        [Token(next(iter(top)), list(top.items())) for top in tops], "unlike the tokens"
    )


@pytest.mark.parametrize(
    ("reply", "correct"),
    [
        ("**Exact Answer:** Lima\n**Confidence:** 90%", True),
        ("**Exact Answer**: Lima", True),
        ("### Exact Answer\nLima\n\n### Confidence\n90%", True),
        ("Exact Answer:\nLima\n\nConfidence: 90%", True),
        ("Explanation: known. Exact Answer: Lima. Confidence: 90%", True),
        ("Exact Answer: Lima (Confidence: 90%)", True),
        ("- Exact Answer: Lima\n- Confidence: 90%", True),
        ("1. Explanation: known\n2. Exact Answer: Lima\n3. Confidence: 90%", True),
        ('{"exact_answer": "Lima", "confidence": 90}', True),
        ("Exact Answer: Quito\nNo, wait.\nExact Answer: Lima", True),
        ("Exact Answer: Lima\nExplanation: a tempting wrong one.\nAnswer: Quito", True),
        ("Final answer: Lima\nI hope that helps.", True),
        ("<think>Exact Answer: Quito</think>Lima", True),
        ("<answer>*Lima*</answer>", True),
        ("Lima\nConfidence: 90%", True),
        ("Explanation: not Lima.\nExact Answer: Quito", False),
        ("Exact Answer: Lima or Quito", None),
        ("Explanation: Lima", None),
        ("Exact Answer:\nConfidence: 90%", None),
        ("<think>Exact Answer: Lima", None),
        ("Let me think.\nLima", None),
        ("The capital is Lima.", None),
        ("", None),
    ],
)
def test_finding_the_answer(reply, correct):
    assert graded(reply, "Lima") is correct


@pytest.mark.parametrize(
    ("answer", "key", "correct"),
    [
        ("the  NILE.", "Nile", True),
        ("1,000.0", "1000", True),
        ("6 × 10⁻²³", r"6 \times 10^{-23}", True),
        ("2¹⁰", "210", False),
        (r"$\boxed{42}$", "42", True),
        ("−5", "-5", True),
        (".5", "0.50", True),
        ("**A***", "A*", True),
        ("A", "A*", False),
        ("f", "f'", False),
        ("5", "-5", False),
        ("314", "3.14", False),
        ("1,5", "15", False),
        ("100", "1", False),
        ("7", "007", False),
        ("2²", "22", False),
        ("C", "C++", False),
        ("1" * 40 + "2", "1" * 40 + "3", False),
    ],
)
def test_exact_match(answer, key, correct):
    assert graded(f"Exact Answer: {answer}", key) is correct


@pytest.mark.parametrize(
    ("answer", "correct"),
    [
        ("B", True),
        ("(b)", True),
        ("**B.** E. coli", True),
        ("B) E. coli", True),
        ("Option B", True),
        ("e. coli", True),
        ("A", False),
        ("A virus", False),
        ("E", False),
        ("none of these", False),
        ("B or C", None),
        ("B, C", None),
        ("A. or B.", None),
        ("B. yeast", None),
    ],
)
def test_choices(answer, correct):
    choices = ["mould", "E. coli", "a virus", "yeast", "algae"]
    assert graded(f"Exact Answer: {answer}", "B", choices) is correct


@pytest.mark.parametrize(
    ("places", "names", "chosen", "expected"),
    [
        ([{" A": 0.5, "A": 0.1, " B": 0.2, " Because": 0.2}], "AB", 0, 0.75),
        ([{" **": 1}, {"B": 0.9, "A": 0.1}], "AB", 1, 0.9),
        ([{" (": 0.5, " A": 0.5}, {"B": 0.8, "A": 0.2}], "AB", 1, 0.4),
        ([{" Li": 0.6, " Os": 0.2, " Ro": 0.2}], ["Lima", "Oslo"], 0, 0.75),
        ([{" ": 1}, {"4": 0.8, "3": 0.2}, {"1": 0.75, "7": 0.25}], ["41", "47", "39"], 0, 0.6),
        ([{" 1": 1}, {"\n": 0.7, "2": 0.3}], ["1", "12"], 0, 0.7),
        ([{" Option": 0.98, " A": 0.01, " B": 0.01}, {" A": 1}], "AB", 0, None),
        ([{" A": 0.6}], "AB", 0, None),
        ([], "AB", 0, None),
    ],
)
def test_option_probability(places, names, chosen, expected):
    assert option_probability(after_label(places), names, chosen) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        ([{" 4": 0.6, " 3": 0.4}, {"9": 0.75, "7": 0.25}], 0.1),
        ([{" 4": 1}, {"7": 1}], None),
        ([{" Hmm": 1}, {" 37": 1}], None),
    ],
)
def test_the_listed_token_may_not_be_the_one_that_was_sampled(places, expected):
    tokens = as_written(after_label(places), "Answer: 37")
    assert option_probability(tokens, ["41", "37", "39"], 1) == pytest.approx(expected)


def test_one_token_may_end_the_label_and_hold_the_answer():
    tokens = [Token("Answer", []), Token(":A", [(":A", 0.6), (":B", 0.2), (" B", 0.2)])]
    assert option_probability(answer_tokens(tokens, "Answer:A"), "AB", 0) == pytest.approx(0.75)
