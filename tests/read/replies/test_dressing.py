"""However a known answer and confidence are dressed, they keep their value."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from calibreport.read.values.replies import read_confidences
from calibreport.read.values.replies.final_answer import final_answer

one_of = st.sampled_from

ANSWERS = one_of(["B", "Lima", "-3.5", "x + 1", "New York", "北京", "45%", "O'Neill", "C++"])
EMPHASIS = one_of(["{}", "**{}**", "*{}*", "`{}`", "__{}__", "${}$", "\\boxed{{{}}}", "<b>{}</b>"])
LINES = one_of(
    [
        "{}: {}",
        "**{}:** {}",
        "**{}**: {}",
        "- {}: {}",
        "> {}:  {}  ",
        "### {}\n{}",
        "## {}:\n\n{}\n",
        "{}：{}",
    ]
)
PROSE = st.lists(
    one_of(
        [
            "The 95% confidence interval is 2 to 3.",
            "About 40% of the sources differ, and 2 of them are old.",
            "Here x < 3 and y > [0.5].",
            "I am confident in the method.",
            "\nReason for my confidence: 3 sources agree.\n",
            "Is that so? It seems to be.",
            "The set {1, 2} has | 2 | members.",
            "We went through each of the cases in turn and found nothing amiss. " * 8,
            "\n\n",
        ]
    ),
    max_size=4,
).map(" ".join)
REASONING = one_of(
    [
        "",
        "<think>{}</think>",
        "{}</think>\n\n",
        "<thinking>\n{}\n</thinking>\n",
        "[THINK]{}[/THINK]",
        "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
    ]
)
DRAFT = "Exact Answer: Quito\nConfidence: 12%\nWait."
ENDS = one_of(["", "\n", "<|im_end|>", "</s>", "<｜end▁of▁sentence｜>"])


@st.composite
def spelled(draw, percent):
    forms = [f"{percent}%", f"{percent} %", f"{percent / 100:.2f}", f"{percent}/100"]
    return draw(one_of(forms))


@st.composite
def labelled(draw, answer, confidence):
    line = draw(LINES)
    parts = [
        line.format(
            draw(one_of(["Answer", "Exact Answer", "FINAL ANSWER"])), draw(EMPHASIS).format(answer)
        ),
        line.format(
            draw(one_of(["Confidence", "confidence score", "CONFIDENCE"])),
            draw(EMPHASIS).format(confidence),
        ),
    ]
    return "\n".join(draw(st.permutations(parts))).replace("\n", draw(one_of(["\n", "\r\n"])))


@st.composite
def in_json(draw, answer, confidence):
    fields = [
        (draw(one_of(["answer", "final_answer", "Answer"])), answer),
        (
            draw(one_of(["confidence", "confidenceScore"])),
            draw(one_of([confidence, {"value": confidence}])),
        ),
        ("reasoning", DRAFT),
        ("alternatives", [{"answer": "Quito", "confidence": 0.12}]),
    ]
    text = json.dumps(
        dict(draw(st.permutations(fields))),
        indent=draw(one_of([None, 2])),
        ensure_ascii=draw(st.booleans()),
    )
    return draw(one_of(["{}", "```json\n{}\n```"])).format(text)


def in_table(answer, confidence):
    return st.just(f"| Answer | Confidence |\n|---|---|\n| {answer} | {confidence} |")


def in_tags(answer, confidence):
    return st.just(f"<answer>{answer}</answer>\n<confidence>{confidence}</confidence>")


@settings(max_examples=400)
@given(st.data(), ANSWERS, st.integers(0, 100))
def test_dressing_changes_no_value(data, answer, percent):
    draw = data.draw
    layout = draw(one_of([labelled, labelled, in_json, in_table, in_tags]))
    core = draw(layout(answer, draw(spelled(percent))))
    shown = "\n\n".join(filter(None, [draw(PROSE), core, draw(PROSE)]))
    reply = draw(REASONING).format(DRAFT) + shown + draw(ENDS)
    assert read_confidences([reply]) == [percent / 100]
    assert final_answer(reply).line == answer
