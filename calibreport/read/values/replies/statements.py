"""The places where a reply states a confidence, each with its value."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from calibreport.read.values.replies import words
from calibreport.read.values.replies.amounts import (
    NUMBER,
    PERCENT,
    ROUGHLY,
    UNREADABLE,
    Amount,
    plain,
    read_amount,
    scale_top,
)

_BEFORE, _AFTER, _NEAR = 80, 400, 500


class Rank:
    """How plainly a mention is the confidence in the reply's answer."""

    MENTION: Final = 0
    """Says nothing of it, as in "confidence interval" or "Reason for confidence:"."""
    CHANCE: Final = 1
    """A probability, which may as well be part of the working."""
    PROSE: Final = 2
    LEVEL: Final = 3
    """A "confidence level", as an interval also has."""
    LABEL: Final = 4
    FINAL: Final = 5


Statement = tuple[int, int, int, Amount]
"""Where the word starts, where its value's line ends, its rank and its value."""

_Reading = tuple[int, Amount | None]
"""A rank and a value, which is None if nothing follows the label on its line."""

_Label = tuple[int, float | None]
"""A rank, and the top of the scale if the label names one."""

_MENTION = (Rank.MENTION, UNREADABLE)
# Replies are long, and looking for plain text is many times quicker than for a pattern. So each
# word is found by a piece of it, which starts so many letters in.
_USUAL = (("onfi", 1),)
_CAPITALS = (("ONF", 1), ("AINTY", 4), ("OBABILITY", 2))
_RARE = (("sure", 0), ("ertain", 1), ("obabili", 2), ("kelihood", 2))
_NOT_ASCII = (
    ("веренность", 1),
    *((word, 0) for word in words.CONFIDENCE.split("|") if word > "\u3000"),
)

_CONFIDENCE_WORD = re.compile(rf"{words.CONFIDENCE}|confident(?!ial)")
_THE_ANSWER = r"(?:(?:my|the|this|that|your) )?(?:(?:final|above|exact) )?(?:answer|guess|response)"
_IS_RIGHT = (
    rf"(?:of |that |in )?(?:being |{_THE_ANSWER} (?:is |being )|(?:it|this) is |i ?a?m )?"
    r"(?:correct(?:ness)?|right)"
)
_LABEL = re.compile(
    rf"(?:{words.CONFIDENCE}|{words.CERTAINTY}|(?P<chance>{words.PROBABILITY}))"
    r"(?:[ -]?(?P<kind>score|level|rating|estimate|value|assessment|percentage|percent|pct))?"
    rf"(?P<subject> {_IS_RIGHT}| (?:in|for|of) (?:{_THE_ANSWER}|this|it))?"
    r"(?: ?[(\[](?P<unit>[^()\[\]]{1,50})[)\]]"
    r"|(?P<scale> (?:%|out of \d+|[01][ -](?:to )?10*\b)))?"
    r"[)\]]? ?(?P<link>[:=>|≈→]|-(?= )|(?:is|of|at|would be)\b:?|$|(?=[\d~]))(?: ?[:|])?"
)
_OWN_WORDS = (
    rf"(?:(?:my|the|your|answer|estimated|stated|self[ -]?(?:reported|assessed|rated)?|verbal\w*"
    r"|numeric(?:al)?|subjective|calibrated|model|(?:level|degree) of|niveau de"
    rf"|n[ií]vel de|(?P<final>{words.FINAL})) ?)*"
)
# The label starts a line, a sentence, a cell or a bracket, or follows a word in another script.
_OWN_LEAD = re.compile(rf"(?:^\W*|[^\w\s/%-] ?| - ?|[^\x00-\u2fff] ?)(?<!</){_OWN_WORDS}$")
_ANSWER_LEAD = re.compile(rf"(?:{words.ANSWER})(?: ?:| is) ?\S")
_IDLE_BRACKET = re.compile(rf"{words.CONFIDENCE}|{words.FINAL}|(?:in )?{_THE_ANSWER}|{_IS_RIGHT}")
_FIRST_PERSON = re.compile(
    r"\b(?:i(?: would|d)? (?:put|rate|estimate|place|give it|have)|so|and|but|with) (?:my|a) $"
)
_ANOTHERS_LEAD = re.compile(
    rf"\b(?:{words.RIVAL})\b[^.]*$|^\W*(?:step|option|choice|part|claim|candidate) \w{{1,2}}\b"
    r"(?!.*(?:answer|overall|final))|\b(?:if|initial\w*|previous\w*|earlier|e\.g\.|example)\b[^.]*$"
    r"|^(?!.*answer).*\d%,$"  # One of a row of figures
)
_PROSE_LEAD = re.compile(
    r"(?:\bi(?: ?a?m| feel)(?: (?:now|still|therefore))? |(?:\banswer\b.*|\bi .*|^\W*)\bwith "
    rf"|\( ?|^\W*|[,.] | - )(?P<value>{ROUGHLY}*{NUMBER} ?{PERCENT})$"
)
_PROSE = re.compile(
    r"(?:confident|confidence|sure|certain(?:ty)?)"
    r"(?: ?[.!)]|$|, (?:the answer|i |as |because|since)"
    rf"| (?:in|of|about) (?:{_THE_ANSWER}|(?:this|that|it)\W*$)"
    rf"| (?:that )?(?:it ?i?s|this is|{_THE_ANSWER} is) (?!not|wrong|incorrect|n[eo]))"
)
_RANGE_START = re.compile(rf"\d ?%? ?(?:-|to|or|and) ?{NUMBER} ?%$")
_OPEN_VALUE = re.compile(r"""(?:["'] ?: ?["']?|[>{])[\d.]+$""")
_NEXT_LINE = re.compile(r"(?:\s|\\\[|\$\$|```\w*){0,40}+([^\n]{0,400})")


def find_statements(text: str) -> list[Statement]:
    """Every mention of confidence, in order. Rarer words are looked for if no label is found."""
    found = _find(text, _USUAL)
    for _, _, rank, _ in found:
        if rank >= Rank.LABEL:
            return found
    found += _find(text, _CAPITALS if text.isascii() else _CAPITALS + _NOT_ASCII)
    # These words are common in other senses, and a confidence is near one end of a reply.
    for first in {0, max(len(text) - _NEAR, 0)}:
        near = text[first : first + _NEAR]
        if "%" in near or ":" in near:
            found += _find(text, _RARE, first, first + _NEAR)
    return sorted(set(found)) if found else found


def statement_at(text: str, start: int) -> Statement | None:
    """What the word at `start` says. None if it has nothing to do with confidence."""
    lead = lead_of(text, start) if start else ""
    line = text[start : start + _AFTER].partition("\n")[0]
    if not (reading := _read(lead, line)):
        return None
    end, (rank, amount) = start + len(line), reading
    if amount is None:
        return start, *_read_below(lead, line, text, end)
    is_cut_off = end == len(text) and line[-1] in "0123456789." and _OPEN_VALUE.search(line)
    return start, end, rank, UNREADABLE if is_cut_off else amount


def lead_of(text: str, start: int) -> str:
    """What comes before a word on its line, or in a long paragraph in its sentence."""
    if start <= _BEFORE:
        return text[:start].rpartition("\n")[2]
    _, is_whole, lead = text[start - _BEFORE : start].rpartition("\n")
    return lead if is_whole else lead[max(lead.rfind(". "), 0) :]


def _find(
    text: str, pieces: Sequence[tuple[str, int]], first: int = 0, last: int | None = None
) -> list[Statement]:
    found = []
    for piece, offset in pieces:
        place = text.find(piece, first + offset, last) if piece[-1] in text else -1
        while place >= 0:
            if statement := statement_at(text, place - offset):
                found.append(statement)
            place = text.find(piece, place + 1, last)
    return found


def _read_below(lead: str, label: str, text: str, end: int) -> tuple[int, int, Amount]:
    below = _NEXT_LINE.match(text, end)
    assert below  # It can match nothing.
    link = " " if label.rstrip("*_ \r")[-1] in ":=>" else ": "
    rank, amount = _read(lead, label + link + below[1]) or _MENTION
    # A heading may as well stand over a discussion.
    is_discussion = amount == UNREADABLE and len(below[1]) > 40
    return below.end(), Rank.MENTION if is_discussion else rank, amount or UNREADABLE


@lru_cache(maxsize=4096)
def _read(lead: str, written: str) -> _Reading | None:
    """What a line says, from the word on. None if the word has nothing to do with confidence."""
    name, colon, value = written.partition(":")
    if colon and (label := _label_before_colon(lead, name)):
        return _valued(*label, plain(value), ":")
    line = plain(written)
    if _PROSE.match(line) and (amount := _amount_before(plain(lead))):
        return Rank.PROSE, amount
    if (found := _LABEL.match(line)) and (label := _label(found, lead)):
        reading = _valued(*label, line[found.end() :], found["link"])
        if reading != _MENTION:
            return reading
    return _MENTION if _CONFIDENCE_WORD.match(line) else None


@lru_cache(maxsize=1024)
def _rank_by_lead(written: str) -> int:
    """What the words before a label make of it."""
    lead = plain(written)
    if lead[-1:].isalnum():
        lead += " "
    if lead.endswith("</") or _ANOTHERS_LEAD.search(lead):
        return Rank.MENTION
    if own := _OWN_LEAD.search(lead):
        return Rank.FINAL if own["final"] else Rank.LABEL
    if _ANSWER_LEAD.search(lead) and written[-1] in " *\t":
        return Rank.LABEL
    return Rank.PROSE if _FIRST_PERSON.search(lead) else Rank.MENTION


@lru_cache(maxsize=1024)
def _label_before_colon(lead: str, name: str) -> _Label | None:
    """Values and remarks vary from one reply to the next, but labels seldom do."""
    found = _LABEL.fullmatch(plain(name + ":"))
    return _label(found, lead) if found and found["link"] == ":" else None


def _label(found: re.Match[str], lead: str) -> _Label | None:
    chance, kind, subject, unit, scale, _ = found.groups()
    top = 100.0 if kind and kind[0] == "p" else None
    if unit or scale:
        top = scale_top(unit or scale)
        if top is None and not _IDLE_BRACKET.fullmatch(unit or ""):
            return None  # As in "Confidence (option A)".
    if not (rank := _rank_by_lead(lead)):
        return None
    if chance and not subject:
        return Rank.CHANCE, top
    return Rank.LEVEL if kind == "level" and rank == Rank.LABEL else rank, top


def _valued(rank: int, top: float | None, value: str, link: str) -> _Reading:
    is_prose = link[:1].isalpha()
    if is_prose and (rank == Rank.CHANCE or not value):
        return _MENTION
    if not value:
        return rank, None
    amount = read_amount(value, top)
    if amount is UNREADABLE and (link not in (":", "=", ">", "|") or _is_discussion(value)):
        return _MENTION
    return min(rank, Rank.PROSE) if is_prose else rank, amount


def _is_discussion(value: str) -> bool:
    return len(value) > 80 and "%" not in value and not re.search(r"\d", value[:40])


def _amount_before(lead: str) -> Amount | None:
    """The value in words such as "I am 90%", which lead up to "sure"."""
    found = _PROSE_LEAD.search(lead) if lead.endswith(("%", "cent")) else None
    if not found or _RANGE_START.search(lead) or _ANOTHERS_LEAD.search(lead):
        return None
    return read_amount(found["value"])
