"""A model's reply → its answer and its confidence. docs/replies.md lists the forms.

Reading and `run` take one route:

1. `visible` drops reasoning blocks and control tokens.
2. `layouts` writes JSON, tables and marked fields out as labelled lines.
3. `answers` finds the answers, and `statements` the confidences. `labels` reads the line that a
   confidence is on, and `amounts` its value.
4. `questions` drops any further question that the model went on to.
5. `final_answer` and `final_confidence` say which count, by `weighing` if confidences disagree.

Most input has no replies to read, so the modules with patterns to compile are imported late.
"""

from collections.abc import Sequence

import numpy as np

from calibreport.read.values.numbers import STATED, Stated, shares_in_run


def reply_text(reply: object, depth: int = 4) -> str | None:
    """The text of a reply that is a string, or a chat message or its parts."""
    if isinstance(reply, str):
        return reply
    if isinstance(reply, dict) and depth and reply.get("role", "assistant") == "assistant":
        inner = reply.get("text") or reply.get("content") or reply.get("message")
        return None if reply.get("type") == "reasoning" else reply_text(inner, depth - 1)
    if isinstance(reply, list) and depth:
        return "\n".join(filter(None, (reply_text(part, depth - 1) for part in reply)))
    return None


def read_replies(replies: Sequence[object]) -> Stated:
    """The confidence that each reply states, as it was written. See `reply_text` for a reply."""
    from calibreport.read.values.replies.final_confidence import final_confidence

    texts = [reply if type(reply) is str else reply_text(reply) for reply in replies]
    return np.fromiter(map(final_confidence, texts), STATED, len(replies))


def read_confidences(replies: Sequence[str | None]) -> list[float | None]:
    """The confidence in each of one run's replies, from 0 to 1, or None where there is none.

    >>> read_confidences(["**Confidence:** 85%", '{"confidence": 0.6}', "Confidence: 50/50"])
    [0.85, 0.6, None]
    """
    shares = shares_in_run(read_replies(replies))
    return [None if share != share else share for share in shares.round(9).tolist()]


def confidence_excerpt(reply: object) -> str:
    r"""The part of a reply that shows why its confidence cannot be read, as one short line.

    >>> confidence_excerpt("Answer: Lima\nConfidence: 80 to 90%\nI hope that helps.")
    'Confidence: 80 to 90%'
    """
    from calibreport.read.values.replies.statements import excerpt

    return excerpt(reply_text(reply) or "")
