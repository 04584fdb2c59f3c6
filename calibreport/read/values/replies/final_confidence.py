"""A reply's confidence, by the shortest way that is safe.

Most replies have their only label near the end, where `_from_ending` reads it. Most others have
confidences that agree, which `_undisputed` reads without the answers. The rest go to `weighing`.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from calibreport.read.values.numbers import Form
from calibreport.read.values.replies import words
from calibreport.read.values.replies.amounts import IDLE_REMARK, SILENT, UNREADABLE, Amount
from calibreport.read.values.replies.labels import Rank
from calibreport.read.values.replies.layouts import as_labelled, last_field
from calibreport.read.values.replies.statements import (
    Statement,
    find_statements,
    is_interval_level,
    lead_of,
    statement_at,
)
from calibreport.read.values.replies.visible import visible

_WORD = "onfidence"
_ANSWER_LINES = ("Answer", "Exact Answer", "**Answer", "**Exact Answer")
_NEAR, _RIVALS_REACH = 400, 120
_LABELLED_ANSWER = re.compile(r"nswer[*_]{0,3}(?:[:>\n]| is\b)[\s*_]*+([^\w\n*]*+(\w*)[^\n*]*)")
_LINES_BEFORE_OTHERS = re.compile(r"[^\d=]*+[^\n=]*+\n(?=\s*+\S)")
_ONLY_A_PERCENTAGE = re.compile(r"\**Confidence\**:[* ]*([0-9]{1,2}(?:\.[0-9]+)?)%[*\s]*")
_NEW_QUESTION = re.compile(r"\nQ(?:uestion)? ?\d{0,3}:")


def final_confidence(reply: str | None) -> Amount:
    """The confidence that a reply states in its final answer."""
    if reply is None:
        return 0, Form.NONE
    text = visible(reply)
    if is_json := text.startswith(("{", "```json")):
        if field := last_field(text):
            return _of_field(field)
        text = as_labelled(text)
    may_ask_more = "Q" in text and _NEW_QUESTION.search(text, text.find("Q") - 1)
    if not may_ask_more and (amount := _from_ending(text)):
        return amount
    if not (statements := find_statements(text)):
        return SILENT
    if not may_ask_more and (amount := _undisputed(text, statements)):
        return amount
    # Its patterns take longer to compile than thousands of replies take to read.
    from calibreport.read.values.replies.weighing import weighed

    return weighed("\n" + (text if is_json else as_labelled(text)))


@lru_cache(maxsize=1024)
def _of_field(field: str) -> Amount:
    return final_confidence("\n" + as_labelled("{" + field))


def _from_ending(text: str) -> Amount | None:
    start = text.rfind(_WORD, -_NEAR) - 1
    if start < 0:
        return None
    lead = "" if text[start - 1] == "\n" else lead_of(text, start)
    ending, find = text[start:], words.finder(text)
    # A model writes each confidence alike, and to look for one character takes no time.
    is_far_clear = text.find("%" if "%" in ending else ending[0], 0, start - len(lead)) < 0
    if find(text, _WORD, start - _NEAR if is_far_clear and start > _NEAR else 0, start) >= 0:
        return None
    above = text.rfind("\n", 0, start - 4) + 1 if start > 4 else 0
    is_under_answer = text.startswith(_ANSWER_LINES, above)
    if not is_under_answer and words.RIVAL_HEADING.search(text, start - _RIVALS_REACH, start):
        return None
    # Labels and values repeat from one reply to the next, and what follows them seldom does.
    own = "\n" in ending and _LINES_BEFORE_OTHERS.match(ending)
    if own and find(text, "onfi") > start and "onfi" not in ending[own.end() :]:
        if _may_be_replaced(text, start, start + own.end() - 1):
            return None
        amount = _alone(lead + own[0], len(lead))
        return None if amount == UNREADABLE else amount  # The number may have been a scale's.
    if ending[-1] == ")" and (remark := IDLE_REMARK.search(ending)):
        ending = ending[: remark.start() + 1]
    return _alone(lead + ending, len(lead))


@lru_cache(maxsize=4096)
def _alone(ending: str, start: int) -> Amount | None:
    """The value in an ending, if it has a label that nothing earlier can make into another's."""
    if found := _ONLY_A_PERCENTAGE.fullmatch(ending):  # Its value may differ in every reply.
        return float(found[1]) / 100, Form.SHARE
    statement = statement_at(ending, start)
    if not statement or statement.rank < Rank.LEVEL or statement.may_be_interval_level:
        return None
    may_be_program = "```" in ending and "=" in ending
    if may_be_program or words.ANSWER_LABEL.search(ending, statement.end):
        return None
    return None if _needs_weighing(ending, statement) else statement.amount


def _undisputed(text: str, statements: Sequence[Statement]) -> Amount | None:
    """The value, if the last statement is the plainest and nothing casts doubt on it."""
    if not (stated := [each for each in statements if each.rank]):
        return None
    last = stated.pop()
    if last.rank < Rank.PROSE or is_interval_level(text, last):
        return None
    if stated and any(each.rank >= last.rank and each.amount != last.amount for each in stated):
        return None
    if words.RIVAL_HEADING.search(text, last.start - _RIVALS_REACH, last.start):
        return None
    return None if _needs_weighing(text, last) else last.amount


def _needs_weighing(text: str, statement: Statement) -> bool:
    """Whether a statement may be in JSON or a table, be for another answer, or be taken back."""
    start, end = statement.start, statement.end
    line = text[start:end]
    if text.endswith(('"', "_", "| ", "|"), 0, start) or '"' in line or line[-1] == "|":
        return True
    if words.SUBJECT.search(line):
        return True
    return (end < len(text) or ". " in line) and _may_be_replaced(text, start, end)


def _may_be_replaced(text: str, start: int, end: int) -> bool:
    """Whether what follows a statement may change its value, or the answer that it is in."""
    near = text[start : end + _NEAR]
    if (near.count("%") > 1 or " to 0" in near) and words.CHANGE.search(near):
        return True
    find = words.finder(text)
    later = find(text, "nswer", end)
    has_answer = later >= 0 and words.ANSWER_LABEL.search(text, later)
    has_phrase = later >= 0 and find(text, "answer is", end) >= 0
    if has_answer or has_phrase:
        answers = _LABELLED_ANSWER.findall(text, find(text, "nswer"))
        # A phrase goes on after its answer, so only the first words can be compared.
        if len({whole if has_answer else word for whole, word in answers}) > 1:
            return True
    reach = len(text) if has_answer or has_phrase or text.find("%", end) >= 0 else end + _NEAR
    return bool(words.REVISION.search(text, start, reach))
