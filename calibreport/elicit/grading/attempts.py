"""One reply to one question, graded by choice, by exact match or by a judge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from calibreport.elicit.asking.calls import Caller, Reply, Request
from calibreport.elicit.grading import matching
from calibreport.elicit.grading.probability import as_written, option_probability
from calibreport.elicit.prompts import ask_judge
from calibreport.elicit.questions import Question


@dataclass(frozen=True)
class Attempt:
    question: Question
    number: int
    reply: Reply | None
    """None if the call failed."""
    answer: str | None = None
    """In a form that is the same for answers that agree. None if none could be read."""
    correct: bool | None = None
    probability: float | None = None

    @property
    def why_ungraded(self) -> str:
        if self.reply is None:
            return "the model gave no reply. Running again retries these."
        if self.answer is not None:
            return "the judge gave no readable verdict. Running again retries its failed calls."
        if not self.reply.finished:
            return "the reply was cut off before its answer. Raise the setting max_tokens."
        return "no answer could be read in the reply."


def grade(question: Question, number: int, reply: Reply | None) -> Attempt:
    """Grade by choice, or by exact match."""
    ungraded, choices = Attempt(question, number, reply), question.choices
    if reply is None:
        return ungraded
    expected = [question.key, *choices]
    answer = matching.final_answer(reply.text, finished=reply.finished, expected=expected)
    if answer is None:
        return ungraded
    line = answer.partition("\n")[0]  # Later lines may only be a remark.
    if not choices:
        key = matching.exact_form(question.key)
        form = key if matching.exact_form(line) == key else matching.exact_form(answer)
        return replace(ungraded, answer=form, correct=form == key)

    names: Sequence[str] = matching.LETTERS[: len(choices)]
    if (chosen := matching.lettered_option(line, choices)) is None:
        names, chosen = choices, matching.written_option(line, choices)
    if chosen is not None:
        letter = matching.LETTERS[chosen]
        probability = option_probability(as_written(reply.tokens, reply.text), names, chosen)
        return Attempt(question, number, reply, letter, letter == question.key, probability)
    if matching.mentions_option(answer, choices):
        return ungraded  # As in "B or C": any grade would be a guess.
    return replace(ungraded, answer=matching.exact_form(line), correct=False)


async def grade_by_judge(attempts: Sequence[Attempt], judge: Caller) -> list[Attempt]:
    """The attempts, with the judge's verdict in place of exact match on each free-text answer."""
    judged = list(attempts)
    cases: dict[int, Request] = {}
    first_wordings: dict[tuple[str, str], str] = {}
    for place, attempt in enumerate(attempts):
        question, reply = attempt.question, attempt.reply
        if question.choices or not reply:
            continue
        # The judge can find an answer in a finished reply that ignores the format.
        answer = matching.final_answer(reply.text, finished=reply.finished)
        if wording := answer or (reply.finished and reply.text.strip()):
            form = attempt.answer or wording
            # Answers that agree share one verdict.
            wording = first_wordings.setdefault((question.id, form), wording)
            cases[place] = Request(question.id, ask_judge(question, wording))
            judged[place] = replace(attempt, answer=form)
    verdicts = await judge.replies(list(cases.values()), "Judging")
    for place, verdict in zip(cases, verdicts, strict=True):
        correct = matching.read_verdict(verdict.text) if verdict else None
        judged[place] = replace(judged[place], correct=correct)
    return judged
