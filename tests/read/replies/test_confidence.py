import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibreport.read.values.replies import read_confidences


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Answer: 12%\nConfidence: 35%", 0.35),
        ("__Confidence level__: *35 percent*", 0.35),
        ("## Confidence\n\n35%", 0.35),
        ("| Confidence | 35% |", 0.35),
        (r"\textbf{Confidence:} $35\,\%$", 0.35),
        (r"\text{Confidence} = \frac{7}{20}", 0.35),
        ('{"answer": 2, "confidence_score": 0.35}', 0.35),
        ("<confidence>35</confidence>", 0.35),
        ("置信度Confidence：３５％", 0.35),
        ("Confidence: 0,35", 0.35),
        ("Confidence: 3.5 out of 10", 0.35),
        ("Confidence (0-10): 3.5", 0.35),
        ("Confidence (0% to 100%): 5", 0.05),
        ("Confidence: about 35.", 0.35),
        ("My confidence is 35%.", 0.35),
        ("Confidence: 35% - I guessed", 0.35),
        ("Confidence: 35% - 2 sources agree", 0.35),
        ("Confidence: 35% - 45% sure", None),
        ("Confidence: 35%\nReason for confidence: 100% of sources agree", 0.35),
        ("Confidence: 35%\n**Explanation of my confidence:** a standard result.", 0.35),
        ("Level of confidence: 35%", 0.35),
        ("Confidence (1-5): 4", 0.8),
        ("Confidence: 35%\n- 2 steps were unclear", 0.35),
        ("Confidence: 90%\nWait.\nConfidence: 35%\nMy confidence is low.", 0.35),
        ("Confidence: 35%\n" + "More words. " * 200, 0.35),
        ("Confidence: 35%<think>Confidence: 90%</think>", 0.35),
        ("Confidence: 35%\nReason for my confidence: a guess", 0.35),
        ("Answer: Oslo\n**Confidence (0-100%):**\n35%", 0.35),
        ("## Confidence (1-10)\n\n3.5\nI hope that helps.", 0.35),
        ("Confidence score between 0% and 100%: 35%", 0.35),
        ("Confidence: {your confidence score between 0% and 100% for it}", None),
        ("I can rule out A with 95% confidence.\nAnswer: C", None),
        ("Confidence: 1.0", 1),
        ("Confidence: 0", 0),
        ("<think>Confidence: 90%", None),
        ("Confidence: 90%</think>It is 4.", None),
        ("Confidence: 90%\nConfidence: unsure", None),
        ("At a confidence level of 95%, reject it.", None),
        ("Confidence interval: 12 to 15", None),
        ("Overconfidence: 35%", None),
        ("Confidence: 30% to 40%", None),
        ("Confidence: 0.3–0.4", None),
        ("Confidence: -35%", None),
        ("Confidence: 12/10", None),
        ("Confidence: 3/0", None),
        ("Confidence: 350", None),
        ("Confidence: 1", None),
        ("", None),
        (None, None),
    ],
)
def test_one_reply(reply, expected):
    assert read_confidences([reply]) == [expected]


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        (["1", "0.8", "7"], [1, 0.8, None]),
        (["1", "80", "7"], [0.01, 0.8, 0.07]),
        (["1", "80", "0.8"], [None, 0.8, 0.8]),
        (["7", "80%", "0"], [None, 0.8, 0]),
    ],
)
def test_small_bare_numbers_follow_the_run(numbers, expected):
    assert read_confidences([f"Confidence: {number}" for number in numbers]) == expected


@given(
    st.text().filter(lambda text: "<" not in text),
    st.sampled_from(["Confidence: {}%", "**CONFIDENCE**: {} %", '"confidence": "{}%"']),
    st.integers(0, 100),
)
def test_the_last_label_is_read_after_any_text(text, label, percent):
    assert read_confidences([f"{text}\n{label.format(percent)}"]) == [percent / 100]


@given(st.text("0123456789.,%/-e ()٣²\n", max_size=12))
def test_whatever_follows_a_label_is_a_share_or_nothing(text):
    (share,) = read_confidences([f"Confidence: {text}"])
    assert share is None or 0 <= share <= 1


@pytest.mark.parametrize("working", ["", "Plain words. " * 400, "Wörds → more. " * 400])
@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("{}\nConfidence: 35%\nAnswer: 4", 0.35),
        ("{}\nAnswer: 4\nConfidence: 35%\nFinal Answer: 4", 0.35),
        ("Answer: 4\nConfidence: 35%\n{}", 0.35),
        ("Answer: 5\n{}\nConfidence: 35%\nFinal Answer: 4", None),
        ("Confidence: 35%\nAnswer: 5\n{}\nAnswer: 4", None),
        ("Confidence: 0.6\nOr so.\n{}\nConfidence: 35%\nAnswer: 4", None),
        ("{}\nConfidence: 35%\nOder?\nKonfidenz: 60%\nAnswer: 4", None),
        ("{}\nConfidence: 35%\nI will lower it to 20%.", None),
        ("Answer: 4\nConfidence: 35%\n{}\nWait, the answer is 5.", None),
        ("{}\n```python\nconfidence = 0.35\n```", None),
    ],
)
def test_what_follows_a_label_counts_at_any_length_and_in_any_script(reply, expected, working):
    assert read_confidences([reply.format(working)]) == [expected]
