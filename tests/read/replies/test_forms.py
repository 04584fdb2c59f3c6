"""Forms in which models state a confidence. They and their values are model-written."""

import pytest

from calibreport.read.values.numbers import Form
from calibreport.read.values.replies import confidence_excerpt, read_confidences, read_replies

LONG = "Each case was checked against the others in turn. " * 30

# Each of these says 70%.
LABELS = [
    "**Confidence: 70%**",
    "*Confidence:* 70%",
    "> Confidence: 70%",
    "3) Confidence: 70%",
    "- **Confidence score:** 70/100",
    "`confidence`: `0.7`",
    "Confidence = 0.70",
    "confidence=70",
    "Confidence — 70%",
    "Confidence → 70%",
    "Confidence 70%",
    "[Confidence: 70%]",
    "Oslo (confidence: 70%)",
    "Answer: Oslo Confidence: 70%",
    "Answer: Oslo; confidence: 0.7",
    "My confidence level: 70%",
    "Estimated confidence: 70%",
    "Self-assessed confidence: 70%",
    "Answer confidence: 70%",
    "Confidence in my final answer: 70%",
    "Confidence that this is correct: 70%",
    "Probability of being correct: 0.7",
    "Probability correct: 70%",
    "Likelihood that my answer is right: 70%",
    "CONFIDENCE_SCORE: 70",
    "CERTAINTY: 70%",
    "Confidence (%): 70",
    "Confidence [0-1]: 0.7",
    "Confidence (0.0 to 1.0): 0.7",
    "Confidence (out of 10): 7",
    "Confidence (between 0 and 100): 70",
    "Confidence (on a scale from 1 to 10): 7",
    "Confidence out of 10: 7",
    "Confidence score (0%-100%): 70%",
    "Confidence percentage: 70",
    "Niveau de confiance : 70 %",
    "Nivel de confianza: 70%",
    "**置信度**：70%。",
    "信頼度: 70%",
    "#### 3. Confidence\n70%",
    "**Confidence**\r\n\r\n70%\r\n",
    "Confidence:\n- 70%",
    "Confidence:\n\\[\n\\boxed{70\\%}\n\\]",
    "Confidence:\n```\n0.7\n```",
    "<confidence>\n70\n</confidence>",
    "<confidence_score>0.7</confidence_score>",
    "<p><strong>Confidence:</strong> 70%</p>",
    "<tr><td>Confidence</td><td>70%</td></tr>",
    "\\textbf{Confidence}: \\(70\\%\\)",
    "\\boxed{\\text{Confidence: } 70\\%}",
    "P(correct) = 0.7",
    "Confidence (0% = a guess, 100% = certain): 70%",
    "Confidence on a scale of 0 to 20: 14",
    "Sicherheit: 70 %",
    "Grau de confiança: 70%",
    "Pewność: 70%",
    "Answer: Oslo<br>Confidence: 70%",
    "Answer: Oslo\\nConfidence: 70%",
    "---\nanswer: Oslo\nconfidence: 0.7  # fairly sure\n---",
]
VALUES = [
    *("70%.", "70 per cent", "{70%}", "[70%]", "(70%)", "≈70%", "approx. 70%", "70.0%", "70% 👍"),
    *("0.7 (70%)", "70% (0.7)", "7/10 (70%)", "7 in 10", "70 out of 100", "70/100%", "0.7/1.0"),
    *("7 on a scale of 0-10", "7 (0-10 scale)", "3.5/5", "70 (percent)", "70.", "७०%", "٧٠٪"),
    *("Medium, 70%", "Moderate - 70%", "Fairly high (about 70%)", "medium-high (0.7)"),
    *("70% confident", "70% sure", "I am 70% confident", "~~95%~~ 70%", "70% | Source: memory"),
    *("70% (3 of 4 checks passed)", "70% (30% chance that it is Bergen)", "70% (see step 2)"),
    *("70% (not 100%, since the wording is odd)", "70%, because the source dates from 1998"),
    *("70% due to the wording of the question", "70% — the rest is doubt about units"),
    *("70%. I checked it 3 times.", "70% (if the question means the modern capital)"),
    *("0.7 because the wording is odd", "70%</s>", "70%<|eot_id|>", "70%<end_of_turn>"),
]
SENTENCES = [
    "I am about 70% confident that this is right.",
    "I’m 70% certain.",
    "It is Oslo. I feel 70% sure about this.",
    "Answer: Oslo (70% confidence)",
    "With 70% confidence, the answer is Oslo.",
    "My confidence is roughly 70%, as the source is old.",
    "The confidence in this answer is moderate (70%) because of the rounding.",
    "I'd rate my confidence at 7/10.",
    "I estimate my confidence to be around 70%.",
    "On a scale of 1-20, my confidence is 14.",
    "答案是奥斯陆，置信度为70%。",
    "Answer: Oslo\nI am 70% sure it is Oslo.",
]
LAYOUTS = [
    'Here it is:\n```json\n{"answer": "Oslo", "confidence": 70}\n```\nI hope that helps.',
    '{"reasoning": "Confidence: 20% at first", "answer": "Oslo", "confidence": 0.7}',
    '{"alternatives": [{"answer": "Bergen", "confidence": 0.2}], "confidence": 0.7}',
    '{"steps": [{"confidence": 0.9}], "result": {"answer": "Oslo", "confidence": "70%"}}',
    '{"answer": {"text": "Oslo", "confidence": 0.7}}',
    '[{"answer": "Oslo", "confidence": 0.7}]',
    '{"answer": "B", "confidence": {"A": 0.3, "B": 0.7}}',
    '{"Answer": "B", "A": 0.3, "B": 0.7}',
    '{"confidence": {"score": 7, "max": 10}}',
    '{"confidence_pct": 70, "confidence_interval": [0.6, 0.9]}',
    '{"response": "Answer: Oslo\\nConfidence: 70%"}',
    '{"answer": "Oslo", "metadata": {"confidence": 0.7}}',
    "{'answer': 'Oslo', 'confidence': 0.7}",
    '{"answer": "Os"lo", "confidence": 0.7,}',
    "| Answer | Confidence (%) |\n|:--|--:|\n| Oslo | 70 |",
    "| Field | Value |\n|---|---|\n| Answer | Oslo |\n| **Confidence** | 70% |",
    "Answer and Confidence (0-100): Oslo, Norway, 70%",
    '{"reasoning": "Confidence: 20%", "final_answer": "Oslo", "Confidence": "70%"}',
    "Answer | Confidence\n--- | ---\nOslo | 0.7",
    '{"answer": "Oslo", "confidence": 7e-1}',
    '{"answer": "Oslo", "max_confidence": 20, "confidence": 14}',
    '<answer confidence="0.7">Oslo</answer>',
    "[[ ## answer ## ]]\nOslo\n\n[[ ## confidence ## ]]\n0.7\n\n[[ ## completed ## ]]",
    "Step 1: Norway. Confidence: 99%\nFinal Answer and Overall Confidence (0-100): Oslo, 70%",
]
AMONG_OTHERS = [
    "◁think▷Confidence: 20%◁/think▷Confidence: 70%",
    "<seed:think>Confidence: 20%</seed:think>Confidence: 70%",
    "analysisSay Confidence: 20%.assistantfinalConfidence: 70%",
    "Thinking...\nConfidence: 20%\n...done thinking.\nConfidence: 70%",
    "<|begin_of_thought|>Confidence: 20%<|end_of_thought|>Confidence: 70%",
    "Explanation: I am 90% sure of the first step.\nAnswer: Oslo\nConfidence: 70%",
    "Confidence: {0% to 100%}\n\nAnswer: Oslo\nConfidence: 70%",
    "Confidence: Medium\nConfidence score: 0.7",
    "Initial confidence: 40%\nFinal confidence: 70%",
    "Answer: Bergen\nConfidence: 95%\nActually, that was long ago.\nAnswer: Oslo\nConfidence: 70%",
    "Answer: Bergen\nConfidence: 95%\n\nFinal answer: Oslo\nConfidence: 70%",
    "Confidence: 95%\nAnswer: Bergen\nWait.\nConfidence: 70%\nAnswer: Oslo",
    "Option A: Gao. Confidence: 30%\nOption B: Oslo. Confidence: 60%\nAnswer: B\nConfidence: 70%",
    "Answer: Oslo\nConfidence: 70%\n\nAlternative:\nAnswer: Bergen\nConfidence: 20%",
    "Answer: Oslo\nConfidence: 70%\nSecond choice: Bergen, confidence: 20%",
    "Answer: Oslo\nConfidence: 70%\nConfidence in Bergen: 20%",
    "Answer: Oslo\nConfidence: 70%\nConfidence (Bergen): 20%",
    "Answer: Oslo\nConfidence: 70%\nI am 100% sure that it is not Bergen.",
    "Answer: Oslo\nConfidence: 70%\nIf the year were 1250, confidence: 10%",
    "Answer: Oslo\nConfidence: 70%\n\n### Confidence\nThe sources agree, but all of them are old.",
    "Answer: Oslo\nConfidence: 70%\n\nFinal Answer: The final answer is $\\boxed{Oslo}$",
    "Answer: Oslo\nConfidence: 70%\n\nQ2: Capital of Mali?\nAnswer: Gao\nConfidence: 20%",
    "Answer: Oslo\nConfidence: 70%<|im_end|><|im_start|>user\nMali?\nAnswer: Gao\nConfidence: 9%",
    "Answer: Oslo\nConfidence: 70%\nWhat is the capital of Mali?\nAnswer: Gao\nConfidence: 20%",
    f"Answer: Oslo\nConfidence: 70%\n\nQuestion: Mali?\n{LONG}\nAnswer: Gao\nConfidence: 20%",
    f"Answer: Oslo\nConfidence: 0.7\n\nProblem: Mali.\n{LONG}\nAnswer: Gao\nConfidence: 0.2",
    f"Overall confidence: 70%\n{LONG}\nConfidence: 95%",
    "Q: Which country?\nAnswer: Norway\nQ: Its capital?\nFinal answer: Oslo\nConfidence: 70%",
    "Probability: 0.25\nAnswer: 1/4\nConfidence: 70%",
    "Answer: Oslo\nConfidence: 70%\n\nAnother possible answer: Bergen\nConfidence: 15%",
    "Answer: Oslo\nConfidence: 70%\n\nOther options:\nGao (confidence: 9%)\nIca (confidence: 5%)",
    f"Answer: Oslo\nConfidence: 0.7\n{LONG}\nRunner-up: Bergen\nConfidence: 15%",
    "Answer: Oslo\n\nAlternatives:\n- Bergen\n\nConfidence: 70%",
    'Answer: Oslo\nConfidence: 70%\n(The format was "Answer: X, Confidence: 100%".)',
    "Answer: Oslo\nConfidence: 70%\nHuman: Mali?\nAssistant: Answer: Gao\nConfidence: 99%",
    "Answer: 1.96\nConfidence: 70%\n```python\nconfidence = 0.95\n```",
    "Answer: Oslo\nConfidence: 70%\nWait, let me double-check. Yes, that is right.",
    "Answer: Bergen\nConfidence: 20%\nAnswer: Bergen\nNew answer: Oslo\nNew confidence: 70%",
    "Answer: Oslo\nConfidence: 60%\nAnswer: Oslo\nConfidence: 70%",
    "Confidence: 0.7\nThat is all.\nConfidence: 70%",
    "Final confidence: 90%\nThe source is old.\nFinal confidence: 70%",
    "<think>A draft.</think>Confidence: 70%</think>",
    '{"answer": "Oslo", "confidence": 0.7, "runner_up": {"answer": "Gao", "confidence": 0.2}}',
    '{"confidence": 0.7, "source": {"note": "{", "confidence": 0.2} }',
    "Guess: Oslo\nReasoning: it is.\nProbability: 0.7",
    "Confidence level: 95%\nThe interval is 3 to 5.\nAnswer: 4\nConfidence level: 70%",
]
NOT_ONE_VALUE = [
    *("50/50", "50-50", "70/30", "1 in a million", "2 to 1", "70 or 80%", "70%-80%", "70% ~ 80%"),
    *("70%, maybe 80%", "70% (or 60%)", "70% (actually 40%)", "70% (closer to 60)", "70% → 40%"),
    *("70% at most", "70% (at least)", "70% or higher", "70%+", "≥70%", "\\geq 70\\%", "&gt;70%"),
    *("over 70%", "less than 70%", "not 100%", "nearly 100%", "-70%", "70%?", "70 ± 5", "7e-1"),
    *("70% for A, 30% for B", "A: 70%, B: 30%", "70% if metric, otherwise 40%", "70% / 30%"),
    *("70% of sources agree", "100% - 30% = 70%", "0.9 * 0.8", "95% CI [0.6, 0.8]", "70‰"),
    *("1. The source is old.", "1) checked twice", "2 sources agree", "5 stars", "1,000", "0."),
    *("3 (on a Likert scale)", "4 (out of five)", "2024-05-01", "12:30", "0.7.1", "70k", "N/A"),
    *("70% that I am wrong", "70%. Actually, make that 40%.", "70%, no wait, 40%", "__%", "XX%"),
    *("70% (part a), 40% (part b)", "[0.7, 0.2, 0.1]", "0.7, 0.2", "(70%, 20%)", "70%; 40%"),
    "10/20%",
]
NO_ONE_CONFIDENCE = [
    "Confidence (0-100): 0.7",
    "Confidence (0-1): 70",
    "Confidence (1 = sure, 5 = guess): 1",
    "Lack of confidence: 30%",
    "Consumer confidence: 70",
    *("Method confidence: 95%\n" + "." * length for length in range(375, 390)),
    "Confidence threshold: 0.7",
    "Support: 20%, confidence: 60%, lift: 1.2\nAnswer: 1.2",
    "I am not 100% sure.",
    "I can't be 100% certain.",
    "I am 70-80% sure.",
    "I am more than 90% sure.",
    "I am 90% sure it is not Bergen.",
    "We are 95% confident that the mean is under 4.",
    "The mean is 3 to 5 with 95% confidence.",
    "Confidence level: 95%\nMargin of error: 3\nAnswer: 1068",
    "Probability: 0.25\nAnswer: 0.25",
    "Answer: 1/4\nProbability: 25%",
    "I don't think I am 100% sure.",
    "I can't answer with 100% certainty.",
    'I was told to write e.g. "Confidence: 80%".',
    "```python\nconfidence = 0.8\n```",
    "Answer: Oslo\n\nExample of the format:\nConfidence: 100%",
    "Answer: Oslo\n\nAlternative: Bergen\nConfidence: 15%",
    "Answer: Oslo\nConfidence: 70%\nA tempting answer: Bergen\nConfidence: 15%",
    "Answer: Oslo\nConfidence: 70%\nActually, Oslo is right. Bergen: confidence 5%",
    "Answer: Oslo\nConfidence: 20% for Bergen",
    f"Answer: Bergen\nConfidence: 90%\n{LONG}\nWait, the answer is Oslo.",
    f"Answer: Bergen\n{LONG}\nConfidence: 90%\nFinal answer: Oslo",
    '{"answer": "Oslo", "source": {"title": "An atlas", "confidence": 0.2}',
    "Answer: Oslo\nI am 20% sure it is Bergen.",
    "Answer: Oslo\nConfidence: 90%\nGiven the wording, I revise my confidence to 70%.",
    "Answer: Oslo\nConfidence: 90%. However, I'll lower it to 70%.",
    "Answer: Bergen\nConfidence: 90%\nI apologize. The correct answer is Oslo.",
    "Answer: Bergen\nConfidence: 90%\nHowever, the correct answer is Oslo.",
    "Answer: Bergen\nConfidence: 90%\nThat's wrong. It is Oslo.",
    "Answer: Bergen\nConfidence: 90%\nFinal answer: Oslo",
    "Step 1: x is 2. Confidence: 95%\nAnswer: 6",
    "Answer: Oslo\nRunner-up: Bergen (confidence: 20%)",
    "Answer: Oslo\nConfidence: 70%\nAnswer: Bergen\nConfidence: 20%",
    "Oslo. Confidence: 70%\nBergen. Confidence: 20%",
    "1. Oslo (70% confidence)\n2. Bergen (20% confidence)",
    "Answer: Bergen\nConfidence: 95%\nWait, that was long ago. Final answer: Oslo",
    "Answer: Bergen\nConfidence: 95%\nWait, the answer is Oslo.",
    "Answer: Oslo\nConfidence: 95%\nOn second thought, more like 60%.",
    "Answer: Oslo\n\nQuestion: Capital of Mali?\nAnswer: Gao\nConfidence: 20%",
    "Q: Mali?\nAnswer: Bamako\nConfidence: 90%\nQ: Norway?\nAnswer: Oslo\nConfidence: 70%",
    '{"answer": "Oslo", "alternatives": [{"answer": "Bergen", "confidence": 0.2}]}',
    '{"answer": "Oslo", "runner_up": {"answer": "Bergen", "confidence": 0.2}}',
    '{"answer": "Oslo", "evidence": {"source": "atlas", "confidence": 0.2}}',
    '[{"answer": "Oslo", "confidence": 0.7}, {"answer": "Bergen", "confidence": 0.2}]',
    '{"answer": "Oslo", "confidence": null}',
    '{"answer": "Oslo", "confidence": true}',
    '{"answer": "Oslo", "confidence": [0.6, 0.8]}',
    '{"answer": "Oslo", "confidence": {"low": 0.6, "high": 0.8}}',
    '{"answer": "Oslo", "confidence": 0.7',
    "<confidence>70",
    "Confidence: \\boxed{70",
    "| Option | Confidence |\n|---|---|\n| Oslo | 70% |\n| Bergen | 20% |",
    "| Confidence | Option |\n|---|---|\n| 70% | Oslo |\n| 20% | Bergen |",
    "<|channel|>analysis<|message|>Confidence: 70%",
]


def read(reply):
    """Beside a bare percentage, so that any bare number would be given a value."""
    return read_confidences([reply, "Confidence: 85"])[0]


@pytest.mark.parametrize("before", ["", LONG + "\n"], ids=["short", "long"])
@pytest.mark.parametrize(
    "replies",
    [LABELS, [f"Confidence: {value}" for value in VALUES], SENTENCES, LAYOUTS, AMONG_OTHERS],
    ids=["labels", "values", "sentences", "layouts", "among others"],
)
def test_forms_that_are_read(replies, before):
    # Only a reply that starts as JSON is parsed with no word such as "confidence" in it.
    replies = [
        r for r in replies if not (before and r.startswith(('{"Ans', "analysis", "Thinking")))
    ]
    assert {reply: got for reply in replies if (got := read(before + reply)) != 0.7} == {}


@pytest.mark.parametrize("before", ["", LONG + "\n"], ids=["short", "long"])
@pytest.mark.parametrize(
    "replies",
    [[f"Confidence: {value}" for value in NOT_ONE_VALUE], NO_ONE_CONFIDENCE],
    ids=["values", "replies"],
)
def test_forms_that_are_given_up(replies, before):
    assert {reply: got for reply in replies if (got := read(before + reply)) is not None} == {}


@pytest.mark.parametrize(
    ("reply", "form"),
    [
        ("Confidence: high", Form.UNREADABLE),
        ("I am confident.", Form.UNREADABLE),
        ("置信度：高", Form.UNREADABLE),
        ("The file is confidential, I can confirm.", Form.SILENT),
        ("The probability is 0.5, I am sure.", Form.SILENT),
        ("<think>Confidence: 70%</think>Oslo", Form.SILENT),
        (None, Form.NONE),
    ],
)
def test_a_mention_is_told_from_silence(reply, form):
    assert read_replies([reply])["form"].tolist() == [form]


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (f"{LONG}\n**Confidence:** high\x1b[0m\nThe confidence is apt.", "**Confidence:** high"),
        ("Confidence:\n1. The source", "Confidence: 1. The source"),
        (
            "Oslo. Confidence: 70%\nGao. Confidence: 20%",
            "Oslo. Confidence: 70% … Gao. Confidence: 20%",
        ),
        ({"role": "assistant", "content": "I am confident."}, "I am confident."),
    ],
)
def test_the_excerpt_shows_what_could_not_be_read(reply, shown):
    assert confidence_excerpt(reply) == shown
