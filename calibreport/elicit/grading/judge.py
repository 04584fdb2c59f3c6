"""Free text graded by a second model, which also says which answers mean the same."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from calibreport.elicit.asking.calls import Caller, Request
from calibreport.elicit.grading.attempts import MOST_BARE_WORDS, Attempt, Ungraded
from calibreport.elicit.prompts import ask_judge
from calibreport.elicit.questions import Question
from calibreport.grouping import grouped
from calibreport.read.values.replies.amounts import plain
from calibreport.read.values.replies.answers import Weight
from calibreport.read.values.replies.final_answer import final_answer
from calibreport.read.values.replies.visible import visible

Form = tuple[str, str]
"""A question's id, and an answer to it in the form that is the same for equal wordings."""

_RIGHT = "\nright"  # No answer has this form, since none starts with a line break.
_LABEL = re.compile(r"""(?<!["'“‘`/])\bverdict[ *_]*(?::|>|is\b|$)|"verdict" ?:""", re.I | re.M)
_VERDICT = re.compile(
    r"\W*(?:the answer is )?(correct|incorrect)"
    r"(?:[^\w?/]*$|</| ?(?:[.,;:(!]|- |because|since|as )(?! ?(?:or|if|but)\b))"
)


def read_verdict(reply: str) -> bool | None:
    """The judge's last verdict outside quotation marks, if the whole of it is one."""
    text = visible(reply).strip()
    labels = list(_LABEL.finditer(text))
    if labels:
        stated = text[labels[-1].end() :].lstrip("*_ \r\n").partition("\n")[0]
    else:
        stated = text.rpartition("\n")[2]
    found = _VERDICT.match(plain(stated))
    if not found or (not labels and found.end() < len(found.string)):
        return None
    is_correct = found[1] == "correct"
    return None if is_correct and "incorrect" in found.string else is_correct


async def grade_by_judge(attempts: Sequence[Attempt], judge: Caller) -> list[Attempt]:
    """The attempts, with the judge's verdict on each free-text answer, grouped by meaning."""
    questions = {attempt.question.id: attempt.question for attempt in attempts}
    forms: dict[int, Form] = {}
    wordings: dict[Form, str] = {}
    for place, attempt in enumerate(attempts):
        if wording := _wording(attempt):
            forms[place] = (attempt.question.id, attempt.answer or wording)
            wordings.setdefault(forms[place], wording)
    cases = [(questions[question], wording) for (question, _), wording in wordings.items()]
    verdicts = dict(zip(wordings, await _verdicts(judge, cases, "Judging"), strict=True))

    wrong = Counter(form for form in forms.values() if verdicts[form] is False)
    right = Counter(form[0] for form in forms.values() if verdicts[form])
    meanings = await _meanings(judge, questions, wordings, wrong, right)
    judged = list(attempts)
    for place, form in forms.items():
        verdict = verdicts[form]
        meaning = _RIGHT if verdict else meanings.get(form)
        grade = Ungraded.NO_VERDICT if verdict is None else verdict
        judged[place] = replace(judged[place], grade=grade, answer=meaning, has_vote=bool(meaning))
    return judged


def _wording(attempt: Attempt) -> str | None:
    """What the judge is shown. It can find an answer in a finished reply that has no label."""
    reply = attempt.reply
    if attempt.question.choices or not reply:
        return None
    answer = final_answer(reply.text, finished=reply.finished, most_bare_words=MOST_BARE_WORDS)
    if answer and answer.weight > Weight.PROSE:
        return answer.text
    return visible(reply.text).strip() if reply.finished else None


async def _meanings(
    judge: Caller,
    questions: dict[str, Question],
    wordings: dict[Form, str],
    wrong: Counter[Form],
    right: Counter[str],
) -> dict[Form, str | None]:
    """For each wrong answer, the first that means the same, or None if the judge could not say.

    In each round, a question's first ungrouped answer is the key for its others. That stops once
    those left are too few to be the commonest answer, which is all that agreement needs.
    """
    meanings: dict[Form, str | None] = {form: form[1] for form in wrong}
    largest, left = right.copy(), list(wrong)
    while left:
        by_question = grouped((form[0], form) for form in left)
        pairs = [
            (first, other)
            for question, (first, *others) in by_question.items()
            if wrong[first] + sum(wrong[other] for other in others) >= largest[question]
            for other in others
        ]
        cases = [
            (replace(questions[first[0]], key=wordings[first]), wordings[other])
            for first, other in pairs
        ]
        sizes, left = wrong.copy(), []
        for (first, other), same in zip(
            pairs, await _verdicts(judge, cases, "Grouping"), strict=True
        ):
            if same is False:
                left.append(other)
            else:
                meanings[other] = first[1] if same else None
                sizes[first] += wrong[other]
            largest[first[0]] = max(largest[first[0]], sizes[first])
    return meanings


async def _verdicts(
    judge: Caller, cases: Sequence[tuple[Question, str]], label: str
) -> list[bool | None]:
    requests = [Request(question.id, ask_judge(question, answer)) for question, answer in cases]
    replies = await judge.replies(requests, label) if requests else []
    # A verdict in a reply that was cut off may be a draft.
    return [read_verdict(reply.text) if reply and reply.finished else None for reply in replies]
