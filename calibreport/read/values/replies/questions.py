"""A model that is not stopped may go on to ask, and answer, further questions of its own."""

import re

from calibreport.read.values.replies import words
from calibreport.read.values.replies.answers import find_answers

_QUESTION = re.compile(
    r"\n(?:[#* \[]{0,6}+(?:(?:next |new )?question|q|problem|user|human) ?\d{0,3}[*\] ]{0,3}[:\n]"
    r"|(?P<unlabelled>[^\n?]{8,300}+\?(?=\s{1,4}(?:\(?A[.)] |\W{0,4}(?:exact|answer|explan)))))",
    re.I,
)
_STATED = re.compile(rf"\A\s*+.{{0,80}}?\W{{0,9}}(?:{words.CONFIDENCE})\W{{0,4}}:\W{{0,4}}\d", re.I)
_BARE_OPENING = re.compile(r"\n (?:\S+ ){0,3}\S+\s*|\s*[^\s#*`-]\S*(?: \S+){0,3}(?<=[\w%])\s*")


def first_question(text: str) -> str | None:
    """The text before any further question. None if the first may be an example from the prompt.

    The text starts with a line break, as `words` requires.
    """
    marks = list(_QUESTION.finditer(text))
    if not (marks and (answers := find_answers(text))):
        return text
    first = marks[0]
    if not first["unlabelled"] and first.start() < answers[0].start:
        # A prompt may end in "Answer:", which leaves the reply's own answer with no label.
        opening = text[: first.start()]
        if _STATED.search(opening):
            return opening
        if _BARE_OPENING.fullmatch(opening):
            return None
    mention = words.MENTION.search(text)
    for mark in marks:
        start = mark.start()
        follows_confidence = mention and mention.start() < start
        is_self_doubt = mark["unlabelled"] and (
            not follows_confidence or words.REVISION.match(mark[0]) or _is_about_itself(mark[0])
        )
        if start < answers[0].start or is_self_doubt:
            continue
        before = max(answer.weight for answer in answers if answer.start <= start)
        after = max((answer.weight for answer in answers if answer.start > start), default=None)
        if after is None or (after > before and not follows_confidence):
            return text  # Any questions were steps towards the answer.
        is_one_of_many = first.start() < answers[0].start and not first["unlabelled"]
        return None if is_one_of_many else text[:start]
    return text


def _is_about_itself(question: str) -> bool:
    return bool(re.search(r"\b(?:I|my|[Ii]s (?:that|this|it) (?:right|correct))\b", question))
