"""A model's reply → its answer and its confidence. docs/replies.md lists the forms.

Reading and `run` take one route:

1. `visible` drops reasoning blocks and control tokens.
2. `layouts` writes JSON and tables out as labelled lines.
3. `answers` and `statements` find what is labelled, and `amounts` reads a confidence's value.
4. `questions` drops any further question that the model went on to.
5. `final_answer` and `final_confidence` settle which of several count.
6. `scale` puts a run's bare numbers on one scale.
"""

from collections.abc import Sequence

import numpy as np

from calibreport.read.values.numbers import STATED, Stated
from calibreport.read.values.replies.messages import reply_text
from calibreport.read.values.replies.scale import shares_in_run

__all__ = ["confidence_excerpt", "read_confidences", "read_replies", "reply_text", "shares_in_run"]


def read_replies(replies: Sequence[object]) -> Stated:
    """The confidence that each reply states, as it was written. See `reply_text` for a reply."""
    # Most input has no replies to read, and need not wait for the patterns to compile.
    from calibreport.read.values.replies.final_confidence import final_confidence

    return np.fromiter(map(final_confidence, map(reply_text, replies)), STATED, len(replies))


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
    from calibreport.read.values.replies.final_confidence import excerpt

    return excerpt(reply_text(reply) or "")
