"""One reply to one question, graded by choice or by exact match."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum

from calibreport.elicit.asking.calls import Reply
from calibreport.elicit.grading.choices import LETTERS, mentions_option, picked_option
from calibreport.elicit.grading.matching import exact_form, may_mean
from calibreport.elicit.grading.probability import as_written, option_probability
from calibreport.elicit.questions import Question
from calibreport.read.values.replies import words
from calibreport.read.values.replies.answers import Answer
from calibreport.read.values.replies.final_answer import final_answer
from calibreport.read.values.replies.visible import visible

MOST_BARE_WORDS = 3
_CLOSED_VALUE = re.compile(r'%(?:[*.]{0,4}$|[*.,]{0,4} \(?[A-Za-z]{3})|\d"? ?[}]|</')


class Ungraded(StrEnum):
    """Why an attempt has no grade, and the remedy."""

    NO_REPLY = "the model gave no reply. Running again retries these."
    CUT_OFF = "the reply was cut off before its final answer. Raise the setting max_tokens."
    NO_ANSWER = "no final answer could be read in the reply."
    NO_ONE_OPTION = "the answer does not plainly pick one option."
    NEEDS_JUDGE = "the answer holds the key but is not equal to it. Add --judge to grade these."
    NO_VERDICT = "the judge gave no readable verdict. Running again retries its failed calls."


@dataclass(frozen=True)
class Attempt:
    question: Question
    number: int
    reply: Reply | None
    """None if the call failed."""
    grade: bool | Ungraded
    answer: str | None = None
    """In a form that is the same for answers that agree. None if none could be read."""
    probability: float | None = None
    has_vote: bool = True
    """False while it is not known which other answers this one agrees with."""

    @property
    def correct(self) -> bool | None:
        return self.grade if isinstance(self.grade, bool) else None

    @property
    def stating(self) -> str | None:
        """The text from which to read a confidence."""
        if self.reply and not self.reply.finished:
            return _settled_part(self.reply.text)
        return self.reply.text if self.reply else None


def grade(question: Question, number: int, reply: Reply | None) -> Attempt:
    """Grade by choice, or by exact match."""
    if reply is None:
        return Attempt(question, number, reply, Ungraded.NO_REPLY, has_vote=False)
    expected = (len(text.split()) + 1 for text in [question.key, *question.choices])
    most_words = max(MOST_BARE_WORDS, *expected)
    answer = final_answer(reply.text, finished=reply.finished, most_bare_words=most_words)
    attempt = Attempt(question, number, reply, Ungraded.NO_ANSWER)
    if answer is None:
        return attempt if reply.finished else replace(attempt, grade=Ungraded.CUT_OFF)
    if question.choices:
        return _by_choice(attempt, reply, answer)
    key = exact_form(question.key)
    if key in (exact_form(answer.text), exact_form(answer.line)):
        return replace(attempt, grade=True, answer=key)
    verdict = Ungraded.NEEDS_JUDGE if may_mean(answer.text, question.key) else False
    return replace(attempt, grade=verdict, answer=exact_form(answer.text))


def _settled_part(reply: str) -> str:
    """Of a reply that was cut off, the part whose confidence is neither a draft nor unfinished."""
    text = visible(reply)
    mention, last_line = words.MENTION.search(text), text.rfind("\n") + 1
    if mention and words.REVISION.search(text, mention.start()):
        return ""
    return text if _CLOSED_VALUE.search(text, last_line) else text[:last_line]


def _by_choice(attempt: Attempt, reply: Reply, answer: Answer) -> Attempt:
    choices = attempt.question.choices
    if pick := picked_option(answer.line, choices):
        letter = LETTERS[pick.position]
        names = LETTERS[: len(choices)] if pick.by_letter else choices
        tokens = as_written(reply.tokens, reply.text) if reply.tokens else ()
        probability = option_probability(tokens, names, pick.position)
        return replace(
            attempt, grade=letter == attempt.question.key, answer=letter, probability=probability
        )
    if mentions_option(answer.text, choices):
        return replace(attempt, grade=Ungraded.NO_ONE_OPTION)
    return replace(attempt, grade=False, answer=exact_form(answer.line))
