"""Of the confidences in a reply, the one in its final answer. In doubt there is none."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from calibreport.read.values.numbers import Form
from calibreport.read.values.replies import words
from calibreport.read.values.replies.amounts import IDLE_REMARK, UNREADABLE, Amount
from calibreport.read.values.replies.answers import Answer, find_answers
from calibreport.read.values.replies.final_answer import agree, settled_answer
from calibreport.read.values.replies.layouts import as_labelled, labelled_last_field
from calibreport.read.values.replies.questions import first_question
from calibreport.read.values.replies.statements import (
    Rank,
    Statement,
    find_statements,
    lead_of,
    statement_at,
)
from calibreport.read.values.replies.visible import visible
from calibreport.text import clean, cut

_SILENT: Amount = (0, Form.SILENT)
_WORD = "onfidence"
_ENDING = 400
_EXCERPT = 80
_USUAL_LEVELS = (0.9, 0.95, 0.99, 90, 95, 99)

_STATISTICS = re.compile(
    r"interval|margin of error|significance|critical value|\bz[ *]{0,3}[=≈-]|true mean"
)
_ANSWER_LABEL = re.compile(r"nswer[*_]{0,3}:")
_NEW_QUESTION = re.compile(r"\nQ(?:uestion)? ?\d{0,3}:")
_NEW_VALUE = re.compile(r"\d ?%|0\.\d|confiden|sure\b", re.I)
_CLOSED_VALUE = re.compile(r'%(?:[*.]{0,4}$|[*.,]{0,4} \(?[A-Za-z]{3})|\d"? ?[}]|</')


def final_confidence(reply: str | None) -> Amount:
    """The confidence that a reply states in its final answer."""
    if reply is None:
        return 0, Form.NONE
    text = visible(reply)
    if is_json := text.startswith(("{", "```json")):
        text = labelled_last_field(text) or as_labelled(text)
    may_ask_more = "?" in text and "Q" in text and _NEW_QUESTION.search(text)
    if not may_ask_more and (amount := _from_ending(text)):
        return amount
    statements = find_statements(text)
    if not statements:
        return _SILENT
    if not may_ask_more and (amount := _undisputed(text, statements)):
        return amount
    return _weighed("\n" + (text if is_json else as_labelled(text)))


def settled_part(reply: str) -> str:
    """Of a reply that was cut off, the part whose confidence is neither a draft nor unfinished."""
    text = visible(reply)
    mention, last_line = words.MENTION.search(text), text.rfind("\n") + 1
    if mention and words.REVISION.search(text, mention.start()):
        return ""
    return text if _CLOSED_VALUE.search(text, last_line) else text[:last_line]


def excerpt(reply: str) -> str:
    """The last statement or two of a confidence, or else the last mention of one."""
    text = visible(reply)
    if not (statements := find_statements(text)):
        return cut(clean(text[-_EXCERPT:]), _EXCERPT)
    is_stated = any(rank for _, _, rank, _ in statements)
    shown = [
        clean(text[max(start - 20, 0) : start].rpartition("\n")[2] + text[start:end])
        for start, end, rank, _ in statements
        if rank or not is_stated
    ][-2 if is_stated else -1 :]
    return " … ".join(cut(line, _EXCERPT // len(shown) - 2) for line in shown)


def _from_ending(text: str) -> Amount | None:
    """Most replies end on their only label, and reading the rest would take far longer."""
    start = text.rfind(_WORD, -_ENDING) - 1
    if start < 0:
        return None
    lead = "" if text[start - 1] == "\n" else lead_of(text, start)
    ending, first = text[start:], start - len(lead)
    # A model writes each confidence alike, and to look for one character takes no time.
    is_unlike = text.find("%" if "%" in ending else ending[0], 0, first) < 0
    if _WORD in text[start - _ENDING if is_unlike and start > _ENDING else 0 : start]:
        return None
    if ending[-1] == ")" and (remark := IDLE_REMARK.search(ending)):
        ending = ending[: remark.start() + 1]  # Remarks seldom repeat, and the rest often does.
    return _alone(lead + ending, len(lead))


@lru_cache(maxsize=1024)
def _alone(ending: str, start: int) -> Amount | None:
    statement = statement_at(ending, start)
    if not statement or statement[2] < Rank.LEVEL:
        return None
    needs_context = statement[2] == Rank.LEVEL and statement[3][0] in _USUAL_LEVELS
    return None if needs_context else _undisputed(ending, [statement])


def _undisputed(text: str, statements: Sequence[Statement]) -> Amount | None:
    """The value, if the last statement is the plainest and nothing casts doubt on it."""
    start, end, rank, amount = statements[-1]
    if len(statements) > 1:
        stated = [statement for statement in statements if statement[2]]
        if not stated:
            return None
        start, end, rank, amount = stated[-1]
        if any(other >= rank and value != amount for _, _, other, value in stated):
            return None
    if rank < Rank.LABEL and (
        rank < Rank.PROSE or _is_statistics(text, (start, end, rank, amount))
    ):
        return None
    is_laid_out = text.endswith(('"', "_", "| ", "|"), 0, start) or text[end - 1] == "|"
    return None if is_laid_out or _may_revise(text, start, end) else amount


def _may_revise(text: str, start: int, end: int) -> bool:
    if not (after := text[end:]) and ". " not in text[start:]:
        return False
    if ":" in after and _ANSWER_LABEL.search(after):
        return True
    reach = len(text) if "%" in after or "nswer" in after else end + _ENDING
    return bool(words.REVISION.search(text, start, reach))


def _weighed(whole: str) -> Amount:
    text = first_question(whole)
    if text is None:
        return UNREADABLE
    mentions = find_statements(text)
    answers = find_answers(text) if any(rank for _, _, rank, _ in mentions) else []
    statements = [each for each in mentions if _is_confidence(text, each, answers)]
    if not statements:
        is_mentioned = text != whole or any(rank != Rank.CHANCE for _, _, rank, _ in mentions)
        return UNREADABLE if is_mentioned else _SILENT
    if any(answer.weight for answer in answers):
        statements = _beside_final_answer(text, statements, answers)
    return _settled_amount(text, statements) if statements else UNREADABLE


def _is_confidence(text: str, statement: Statement, answers: Sequence[Answer]) -> bool:
    start, _, rank, _ = statement
    if rank != Rank.CHANCE:
        return bool(rank) and not (rank < Rank.LABEL and _is_statistics(text, statement))
    # A bare "Probability:" is a confidence after a guess, but not in a sum about chances.
    if not answers:
        return start < 20 and len(text) < 40
    first = answers[0]
    is_guess = "guess" in text[first.label_start : first.start].lower()
    return first.start < start and (is_guess or not re.search(r"\d[./%]|frac", first.text[:80]))


def _is_statistics(text: str, statement: Statement) -> bool:
    """Whether a statement may be the level of a confidence interval."""
    start, end, _, (number, _) = statement
    follows_answer = _ANSWER_LABEL.search(text, max(start - 40, 0), start)
    if number not in _USUAL_LEVELS or follows_answer or text.startswith("sure", start):
        return False
    return bool(_STATISTICS.search(text[max(start - 300, 0) : end + 300].lower()))


def _beside_final_answer(
    text: str, statements: list[Statement], answers: Sequence[Answer]
) -> list[Statement]:
    """The statements that belong to the final answer, and not to a draft or a rival."""
    if not (final := settled_answer(text, answers)):
        return []
    labelled = [answer for answer in answers if answer.weight or answer is final]
    others = [answer.start for answer in labelled if not agree(answer, final)]
    low = max((start for start in others if start < final.start), default=0)
    high = min((start for start in others if start > final.start), default=len(text))
    first = next(answer.start for answer in labelled if answer.start > low)
    before = [each for each in statements if low <= each[0] < first]
    after = [each for each in statements if first <= each[0] < high]
    if statements[0][0] < labelled[0].start and statements[-1][0] < labelled[-1].start:
        return before or after  # Each confidence comes before its answer.
    best_before, best_after = (max((each[2] for each in it), default=0) for it in (before, after))
    return [*before, *after] if not low and best_before > best_after else after


def _settled_amount(text: str, statements: Sequence[Statement]) -> Amount:
    settled_at, _, best, amount = statements[0]
    in_doubt = False
    for (before, end, _, _), (start, _, rank, value) in pairwise(statements):
        between = text[end:start]
        if rank > best or words.REVISION.search(text[before:start]):
            settled_at, best, amount, in_doubt = start, rank, value, False
        elif rank == best and not words.RIVAL_HEADING.search(between):
            is_restated = _ANSWER_LABEL.search(between) or (
                between and not between.strip("*_ \r\n")
            )
            is_settled = is_restated or amount == UNREADABLE or rank == Rank.FINAL
            in_doubt = not is_settled and (in_doubt or not _is_same(amount, value))
            settled_at, amount = start, value
    doubt = words.REVISION.search(text, settled_at)
    is_taken_back = doubt and _NEW_VALUE.search(text, doubt.end(), doubt.end() + 80)
    return UNREADABLE if in_doubt or is_taken_back else amount


def _is_same(one: Amount, other: Amount) -> bool:
    first, second = (number / 100 if number > 1 else number for number, _ in (one, other))
    return UNREADABLE not in (one, other) and round(first - second, 9) == 0
