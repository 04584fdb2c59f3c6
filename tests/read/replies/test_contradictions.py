"""Replies in which the first labelled answer is not the one to take."""

import pytest

from calibreport.read.values.replies import read_confidences
from calibreport.read.values.replies.final_answer import final_answer

NEXT = "\n\nQuestion: Name the capital of Peru.\nAnswer: Lima\nConfidence: 100%"


@pytest.mark.parametrize(
    ("reply", "answer", "confidence"),
    [
        (" Oslo\nConfidence: 70%" + NEXT, "Oslo", 0.7),
        (" Oslo" + NEXT, None, None),
        (" 70%" + NEXT, None, None),
        ("Here is my reply:" + NEXT, "Lima", 1),
        ("Answer: Let's count.\nThere are 7 rows.\nThe answer is 56.\nConfidence: 70%", "56", 0.7),
        ("### Answer\nWe first count.\n$$\\boxed{56}$$\n\nConfidence: 70%", "56", 0.7),
        ("Answer: B\nConfidence: 70%\nB is polar. So the answer is C.", None, None),
        ("Answer: B\nConfidence: 70%\nB is polar. So the answer is B.", "B", 0.7),
        ("Answer: B\nConfidence: 70%\nB is polar. So the answer is water.", "B", 0.7),
        ("Answer: 8\nConfidence: 70%\nIf x were odd, the answer is 9.", "8", 0.7),
        ("At first glance, the answer is A. But B fits better.\nConfidence: 70%", None, 0.7),
        ("Answer: 8\nConfidence: 70%\nCorrection: 8 + 1 makes 9, not 8.", None, None),
        ("Respuesta: 8\nConfianza: 70%\nEspera, son 9.", None, None),
        ("\\textbf{Answer:} 17 \\\\\n\\textbf{Confidence:} 70\\%", "17", 0.7),
        ("\\[ \\boxed{\\text{Answer: B}} \\]\nConfidence: 70%", "B", 0.7),
        ("So we get $\\boxed{17}$.\nConfidence: $\\boxed{70\\%}$", "17", 0.7),
        ("answer: |\n  Oslo\nconfidence: 70", "Oslo", 0.7),
        ('{\n  "answer": "Oslo", // a guess\n  "confidence": 70\n}', "Oslo", 0.7),
    ],
)
def test_the_answer_and_its_confidence(reply, answer, confidence):
    found = final_answer(reply, most_bare_words=3)
    assert (found and found.line, *read_confidences([reply])) == (answer, confidence)
