"""The places where a reply states a confidence, each with its value."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from calibreport.read.values.replies import words
from calibreport.read.values.replies.amounts import UNREADABLE, Amount
from calibreport.read.values.replies.labels import MERE_MENTION, Rank, read_line
from calibreport.read.values.replies.visible import visible
from calibreport.text import clean, cut

_LONGEST_LEAD, _LONGEST_LINE, _NEAR_AN_END, _EXCERPT = 80, 400, 500, 80
_INTERVAL_LEVELS = (0.9, 0.95, 0.99, 90, 95, 99)

# Replies are long, and looking for plain text is many times quicker than for a pattern. So each
# word is found by a piece of it, which starts so many letters in.
_USUAL = (("onfi", 1),)
_CAPITALS = (("ONF", 1),)
_RARE = (
    *(("sure", 0), ("ertain", 1), ("obabili", 2), ("kelihood", 2), ("(correct)", 1)),
    *(("AINTY", 4), ("OBABILITY", 2), ("icherheit", 1), ("ekerheid", 1)),
)
_NOT_ASCII = (
    *(("ewność", 1), ("веренность", 1)),
    *((word, 0) for word in words.CONFIDENCE.split("|") if word > "\u3000"),
)

_UNCLOSED_VALUE = re.compile(r"""(?:["'] ?: ?["']?|[>{])[\d.]+$""")
_NEXT_LINE = re.compile(r"(?:\s|\\\[|\$\$|```\w*){0,40}+([^\n]{0,400})")
_STATISTICS = re.compile(
    r"interval|margin of error|significance|critical value|\bz[ *]{0,3}[=≈-]|true mean"
)
_PROGRAM = re.compile(r"```(?:py|r\b|j[as]v?a?\b|javascript|c\b|cpp|matlab|julia)", re.I)


class Statement(NamedTuple):
    start: int
    """Where the word "confidence", or its like, starts."""
    end: int
    """Where the value's line ends."""
    rank: int
    amount: Amount

    @property
    def may_be_interval_level(self) -> bool:
        return self.rank < Rank.LABEL and self.amount[0] in _INTERVAL_LEVELS


def find_statements(text: str) -> list[Statement]:
    """Every mention of confidence, in order. Rarer words are looked for if no label is found."""
    found = _find(text, _USUAL, 0, len(text))
    if found and max(each.rank for each in found) >= Rank.LABEL:
        return found
    found += _find(text, _CAPITALS if text.isascii() else _CAPITALS + _NOT_ASCII, 0, len(text))
    # These words are common in other senses, and a confidence is near one end of a reply.
    for first in {0, max(len(text) - _NEAR_AN_END, 0)}:
        near = text[first : first + _NEAR_AN_END]
        if "%" in near or ":" in near or ") = " in near:
            found += _find(text, _RARE, first, first + _NEAR_AN_END)
    return sorted(set(found)) if found else found


def statement_at(text: str, start: int) -> Statement | None:
    """What the word at `start` says. None if it has nothing to do with confidence."""
    lead = lead_of(text, start) if start else ""
    line = text[start : start + _LONGEST_LINE].partition("\n")[0]
    reading = read_line(lead, line)
    if not reading or ("=" in line and _is_in_program(text, start)):
        return None
    end, (rank, amount) = start + len(line), reading
    if amount is None:
        return _with_next_line(text, start, lead, line)
    is_cut_off = end == len(text) and line[-1] in "0123456789." and _UNCLOSED_VALUE.search(line)
    return Statement(start, end, rank, UNREADABLE if is_cut_off else amount)


def lead_of(text: str, start: int) -> str:
    """What comes before a word on its line, or in a long paragraph in its sentence."""
    if start <= _LONGEST_LEAD:
        return text[:start].rpartition("\n")[2]
    _, is_whole, lead = text[start - _LONGEST_LEAD : start].rpartition("\n")
    return lead if is_whole else lead[max(lead.rfind(". "), 0) :]


def is_interval_level(text: str, statement: Statement) -> bool:
    """Whether a statement belongs to a confidence interval in the working."""
    start, end = statement.start, statement.end
    if not statement.may_be_interval_level or text.startswith("sure", start):
        return False
    if words.ANSWER_LABEL.search(text, max(start - 40, 0), start):
        return False
    return bool(_STATISTICS.search(text[max(start - 300, 0) : end + 300].lower()))


def excerpt(reply: str) -> str:
    """The last statement or two of a confidence, or else the last mention of one."""
    text = visible(reply)
    if not (mentions := find_statements(text)):
        return cut(clean(text[-_EXCERPT:]), _EXCERPT)
    shown = [each for each in mentions if each.rank][-2:] or mentions[-1:]
    lines = (lead_of(text, each.start)[-20:] + text[each.start : each.end] for each in shown)
    return " … ".join(cut(clean(line), _EXCERPT // len(shown) - 2) for line in lines)


def _find(text: str, pieces: Sequence[tuple[str, int]], first: int, last: int) -> list[Statement]:
    found, find = [], words.finder(text)
    for piece, offset in pieces:
        place = find(text, piece, first + offset, last) if piece[-1] in text else -1
        while place >= 0:
            if statement := statement_at(text, place - offset):
                found.append(statement)
            place = find(text, piece, place + 1, last)
    return found


def _is_in_program(text: str, start: int) -> bool:
    fence = text.rfind("```", max(start - 2000, 0), start)
    return fence >= 0 and bool(_PROGRAM.match(text, fence))


def _with_next_line(text: str, start: int, lead: str, label: str) -> Statement:
    below = _NEXT_LINE.match(text, start + len(label))
    assert below  # It can match nothing.
    link = " " if label.rstrip("*_ \r")[-1] in ":=>" else ": "
    rank, amount = read_line(lead, label + link + below[1]) or MERE_MENTION
    # A heading may as well stand over a discussion.
    if amount == UNREADABLE and len(below[1]) > 40:
        rank = Rank.MENTION
    return Statement(start, below.end(), rank, amount or UNREADABLE)
