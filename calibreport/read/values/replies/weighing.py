"""Of several confidences in a reply, the one in its final answer. In doubt there is none."""

import re
from collections.abc import Sequence
from itertools import pairwise

from calibreport.read.values.replies import words
from calibreport.read.values.replies.amounts import SILENT, UNREADABLE, Amount
from calibreport.read.values.replies.answers import Answer, find_answers
from calibreport.read.values.replies.final_answer import agree, settled_answer
from calibreport.read.values.replies.labels import Rank
from calibreport.read.values.replies.questions import first_question
from calibreport.read.values.replies.statements import (
    Statement,
    find_statements,
    is_interval_level,
    lead_of,
)

_NEAR = 400
_NEW_VALUE = re.compile(r"\d ?%|0\.\d|confiden|sure\b", re.I)
_NAME_BEFORE = re.compile(r"(?:^|\. )\W*(?P<name>[A-Z]\w*)(?:: | \()$")
_LIKE_A_PROBABILITY = re.compile(r"\d[./%]|frac")


def weighed(whole: str) -> Amount:
    """The confidence in a text that starts with a line break, as `words` requires."""
    if (text := first_question(whole)) is None:
        return UNREADABLE
    mentions = find_statements(text)
    stated = [each for each in mentions if each.rank]
    answers = find_answers(text, _start_of_answers(text, stated[0]), _NEAR) if stated else []
    statements = [each for each in stated if _is_confidence(text, each, answers)]
    if not statements:
        is_mentioned = text != whole or any(each.rank != Rank.CHANCE for each in mentions)
        return UNREADABLE if is_mentioned else SILENT
    if any(answer.weight for answer in answers):
        statements = _beside_final_answer(text, statements, answers)
    return _settled_amount(text, statements, answers) if statements else UNREADABLE


def _start_of_answers(text: str, first: Statement) -> int:
    """Long working that never speaks of an answer need not be searched for one."""
    return max(min(text.find("nswer"), first.start) - _NEAR, 0)


def _is_confidence(text: str, statement: Statement, answers: Sequence[Answer]) -> bool:
    if statement.rank != Rank.CHANCE:
        return not is_interval_level(text, statement)
    # A bare "Probability:" is a confidence after a guess, but not in a sum about chances.
    if not answers:
        return statement.start < 20 and len(text) < 40
    first = answers[0]
    if statement.start <= first.start:
        return False
    is_guess = "guess" in text[first.label_start : first.start].lower()
    return is_guess or not _LIKE_A_PROBABILITY.search(first.text[:80])


def _beside_final_answer(
    text: str, statements: Sequence[Statement], answers: Sequence[Answer]
) -> list[Statement]:
    """The statements that belong to the final answer, and not to a draft or a rival."""
    if not (final := settled_answer(text, answers)):
        return []
    labelled = [answer for answer in answers if answer.weight or answer is final]
    others = [answer.start for answer in labelled if not agree(answer, final)]
    # The final answer's stretch of text runs from the other answer before it to the one after it.
    low = max((start for start in others if start < final.start), default=0)
    high = min((start for start in others if start > final.start), default=len(text))
    first = next(answer.start for answer in labelled if answer.start > low)
    before = [each for each in statements if low <= each.start < first]
    after = [each for each in statements if first <= each.start < high]
    after = [each for each in after if not _is_rivals(text, each, final)]
    if statements[0].start < labelled[0].start and statements[-1].start < labelled[-1].start:
        return before or after  # Each confidence comes before its answer.
    return [*before, *after] if not low and _best_rank(before) > _best_rank(after) else after


def _is_rivals(text: str, statement: Statement, final: Answer) -> bool:
    """Whether a statement names another answer, or is in a paragraph that turned to one."""
    subject = words.SUBJECT.search(text, statement.start, statement.end)
    if subject := subject or _NAME_BEFORE.search(lead_of(text, statement.start)):
        return not agree(final, final._replace(text=subject["name"]))
    near = text[max(statement.start - _NEAR, final.start) : statement.start]
    paragraph = near[near.rfind("\n\n") + 1 :]
    return statement.rank < Rank.FINAL and bool(words.RIVAL_HEADING.search(paragraph))


def _best_rank(statements: Sequence[Statement]) -> int:
    return max((each.rank for each in statements), default=Rank.MENTION)


def _settled_amount(
    text: str, statements: Sequence[Statement], answers: Sequence[Answer]
) -> Amount:
    """A plainer statement replaces an earlier one, as does a revision. Equals must agree."""
    settled, in_doubt, among_rivals = statements[0], False, False
    labels = {answer.start for answer in answers if answer.weight}
    for previous, statement in pairwise(statements):
        between = text[previous.end : statement.start]
        revision = words.REVISION.search(text, previous.start, statement.start)
        among_rivals = among_rivals or bool(words.RIVAL_HEADING.search(between))
        if statement.rank > settled.rank or revision:
            settled, in_doubt, among_rivals = statement, False, False
        elif statement.rank == settled.rank and not among_rivals:
            follows_answer = not labels.isdisjoint(range(previous.end, statement.start))
            is_restated = follows_answer or (between and not between.strip("*_ \r\n"))
            replaces = is_restated or settled.amount == UNREADABLE or statement.rank == Rank.FINAL
            in_doubt = not replaces and (in_doubt or not _is_same(settled.amount, statement.amount))
            settled = statement
    return UNREADABLE if in_doubt or _is_taken_back(text, settled) else settled.amount


def _is_taken_back(text: str, statement: Statement) -> bool:
    doubt = words.REVISION.search(text, statement.start)
    has_new_value = doubt and _NEW_VALUE.search(text, doubt.end(), doubt.end() + 80)
    return bool(has_new_value or words.CHANGE.search(text, statement.start, statement.end + _NEAR))


def _is_same(one: Amount, other: Amount) -> bool:
    first, second = (number / 100 if number > 1 else number for number, _ in (one, other))
    return UNREADABLE not in (one, other) and round(first - second, 9) == 0
