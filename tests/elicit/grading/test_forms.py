"""Forms in which models answer. They and their grades are model-written."""

import pytest

from calibreport.elicit.asking.calls import Reply, Usage
from calibreport.elicit.grading.attempts import grade
from calibreport.elicit.questions import Question

METALS = ["Iron", "Tin", "Gold", "White gold"]

# The right option is C.
PICKS = {
    True: [
        *("c)", "[C]", "C.", "`C`", '"C"', "**(C)** Gold", "C: Gold", "C - Gold", "C (Gold)"),
        *("Choice C", "Option (C)", "Option C: Gold", "gold", "Gold (option C)", "C. **Gold**"),
        *("\\(\\textbf{(C)}\\)", "<strong>C</strong>", "Ｃ．", "The correct answer is C."),
        *("C. It is the densest of them.", "C\n\nIron is far lighter.", "C</s>", "{C}"),
    ],
    False: ["A", "(d) White gold", "White gold", "Tin.", "Copper", "E", "None of the above"],
    None: [
        *("C/D", "C, D", "CD", "C and D", "c or d", "Either C or D", "C?", "Not C", "C. Tin"),
        *("Gold or tin", "Gold (D)", "C\nor D", "C. No, D", "C (but D is close)", "3", "A or C"),
        *("The third one", "Gold, probably", "C is wrong", "- C\n- D", "All but C"),
    ],
}
TEXTS = [
    ("1250", True, ["1,250", "1250.00", "+1250", "1.25e3", "１２５０", "\\$1,250", "1\\,250"]),
    ("1250", False, ["125", "12500", "1250.5", "-1250", "0.1250", "1250/3", "> 1250", "1,250,000"]),
    ("1250", False, ["at least 1250", "x ≤ 1250", "1250 or more", "1250+", "1251 metres"]),
    ("1250", None, ["1250 metres", "x = 1250", "about 1,250", "1250 or 1251", "1250%", "1250m"]),
    ("0.5", True, ["1/2", "\\frac{1}{2}", "$\\dfrac{2}{4}$", ".50"]),
    ("0.5", None, ["0,5", "p = 1/2", "50%"]),
    ("7", True, ["seven", "**7**."]),
    ("2", False, ["2^10", "√2", "\\sqrt{2}", "1/2", "\\frac{1}{2}", "2²"]),
    ("Oslo", True, ["OSLO", "“Oslo”", "\\text{Oslo}", "Oslo ✅", "Oslo\nIt has been since 1814."]),
    ("Oslo", None, ["Oslo, Norway", "It is Oslo", "not Oslo", "Oslo!", "Oslo\nor Bergen"]),
    ("Oslo", False, ["Bergen", "Osloer", "I do not know"]),
    ("Bogotá", None, ["Bogota"]),
    ("J. S. Bach", None, ["JS Bach"]),
    ("x^2 + 1", True, ["x^2+1", "$x^2 + 1$"]),
    ("x^2 + 1", False, ["x^2 - 1", "x^2 + 12"]),
    ("東京", None, ["東京都"]),
    ("Confidence interval", True, ["confidence interval"]),
    ("Probability", True, ["Probability"]),
]
REPLIES = {
    True: [
        "**Final Answer:** C",
        "ANSWER: C",
        "Answer and Confidence (0-100): C, 70%",
        "My answer: C",
        "答案：C\n置信度：70%",
        "Réponse : C",
        "**Answer**\nC\n**Confidence**\n70%",
        "<answer>\nC\n</answer>\n<confidence>70</confidence>",
        "<final_answer>C</final_answer>",
        "| Answer | Confidence |\n|---|---|\n| C | 70% |",
        "| Answer | C |\n| Confidence | 70% |",
        '```json\n{"finalAnswer": "C", "alternatives": [{"answer": "D"}]}\n```',
        '{"explanation": "Answer: D is a trap", "answer": "C"}',
        "{'answer': 'C', 'confidence': 0.7}",
        "{'answer': 'C', 'reason': 'dense'}",
        "Gold is densest, so the answer is (C).",
        "The answer is not A. The answer is C, with 70% confidence.",
        "Final Answer: The final answer is $\\boxed{C}$. I hope it is correct.",
        "Answer: A\nConfidence: 60%\nWait, iron is light.\nAnswer: C\nConfidence: 90%",
        "Answer: A\nActually, the answer is C.",
        "Answer: C\nConfidence: 70%\nLet me double-check. Yes, C.",
        "Answer: C\nConfidence: 70%\nAlternative answer: D",
        "Answer: C\nConfidence: 70%\nRunner-up:\nAnswer: D\nConfidence: 20%",
        "Answer: C\nA tempting wrong answer: D",
        "Answer: C\nExplanation: many think that the answer is D.",
        "Exact Answer: {your answer}\nConfidence: {0-100}\nExact Answer: C\nConfidence: 70%",
        "Answer: C\n\nQuestion: Lightest?\nAnswer: A",
        "Answer: C, Explanation: it is dense",
        "### 🎯 Final Answer\n**C**\n\n### 📈 Confidence\n70%",
        "Answer: C [confidence 70%]",
        "Thus \\boxed{C}.\nConfidence: \\boxed{0.7}",
        "[ANSWER] C [/ANSWER]\n[CONFIDENCE] 70 [/CONFIDENCE]",
        "[[ ## answer ## ]]\nC\n\n[[ ## confidence ## ]]\n0.7",
        "<p><strong>Answer:</strong> C</p><p><strong>Confidence:</strong> 70%</p>",
        "答案是C，置信度为70%。",
        "Answer: A\nConfidence: 60%\nI apologize for the mistake. The correct answer is C.",
    ],
    None: [
        "Answer: C\nConfidence: 60%\nAnswer: D\nConfidence: 30%",
        "Answer: A\nWait, no. It must be gold.",
        "The answer is A or the answer is C.",
        "If it is pure, the answer is C. If not, the answer is D.",
        "Question: Lightest?\nAnswer: A\n\nQuestion: Densest?\nAnswer: C",
        '{"answer": null, "confidence": 0}',
        '{"answer": ["C", "D"]}',
        "<think>Answer: C",
    ],
}


def graded(reply, key, choices=()):
    return grade(Question("q", "?", key, choices, {}), 1, Reply(reply, True, [], Usage())).correct


def labelled(answer):
    return f"Explanation: known.\nExact Answer: {answer}\nConfidence: 70%"


@pytest.mark.parametrize(("correct", "answers"), PICKS.items())
def test_picking_an_option(correct, answers):
    grades = {answer: graded(labelled(answer), "C", METALS) for answer in answers}
    assert grades == dict.fromkeys(answers, correct)


@pytest.mark.parametrize(("key", "correct", "answers"), TEXTS)
def test_free_text(key, correct, answers):
    grades = {answer: graded(labelled(answer), key) for answer in answers}
    assert grades == dict.fromkeys(answers, correct)


@pytest.mark.parametrize(("correct", "replies"), REPLIES.items())
def test_finding_the_final_answer(correct, replies):
    grades = {reply: graded(reply, "C", METALS) for reply in replies}
    assert grades == dict.fromkeys(replies, correct)


def test_an_answer_that_holds_the_key_asks_for_a_judge(bench, server):
    server.respond = lambda _: "Answer: Lima, Peru"
    assert "1 ungraded: the answer holds the key" in (said := bench.run().stderr)
    assert "--judge" in said
    assert bench.results() == [(None, None), (False, None)]


def test_a_reply_that_was_cut_off_gives_only_what_is_whole(bench, server):
    cases = {
        "Answer: Lima\nConfidence: 9": (True, None),
        "Answer: Lima\nConfidence: 0.": (True, None),
        "Answer: Lima\nConfidence: 0.8": (True, None),
        "Answer: Lima\nConfidence: 80% to 9": (True, None),
        "Answer: Lima\nConfidence:\n9": (True, None),
        "Answer: Lima\nConfidence: 80%": (True, 0.8),
        "Answer: Lima\nConfidence: 0.8\nExplanation: it has been the": (True, 0.8),
        "Answer: Lima\nBut the Incas ruled from": (None, None),
        "Answer: Lima\nConfidence: 80%\nWait, the Incas ruled from": (None, None),
        '{"answer": "Lim': (None, None),
    }
    # Beside a bare percentage, a bare 9 would be 9%.
    replies = iter([*({"text": text, "finish": "length"} for text in cases), "Confidence: 85"])
    server.respond = lambda _: next(replies)
    bench.ask_many(len(cases) + 1)
    bench.run("-S", "max_connections=1")
    assert dict(zip(cases, bench.results(), strict=False)) == cases
