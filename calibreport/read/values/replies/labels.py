"""A line that mentions confidence → how plainly it states the reply's own, and the value."""

import re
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


Reading = tuple[int, Amount | None]
"""A rank and a value, which is None if nothing follows the label on its line."""

_Label = tuple[int, float | None]
"""A rank, and the top of the scale if the label names one."""

MERE_MENTION: Final = (Rank.MENTION, UNREADABLE)

# From the word on. These patterns, and those of leads, are matched with `plain` text.
_WORD = re.compile(rf"{words.CONFIDENCE}|confident(?!ial)")
_THE_ANSWER = r"(?:(?:my|the|this|that|your) )?(?:(?:final|above|exact) )?(?:answer|guess|response)"
_IS_RIGHT = (
    rf"(?:of |that |in )?(?:being |{_THE_ANSWER} (?:is |being )|(?:it|this) is |i ?a?m )?"
    r"(?:correct(?:ness)?|right)"
)
_LABEL = re.compile(
    rf"(?:{words.CONFIDENCE}|{words.CERTAINTY}|(?P<chance>{words.PROBABILITY}))"
    r"(?:[ -]?(?P<kind>score|level|rating|estimate|value|assessment|percentage|percent|pct))?"
    rf"(?P<subject> {_IS_RIGHT}| (?:in|for|of) (?:{_THE_ANSWER}|this|it))?"
    r"(?: ?[(\[](?P<bracket>[^()\[\]]{1,50})[)\]]"
    r"|(?P<scale> (?:%|out of \d+|between 0%? and 10*+%?+"
    r"|(?:on a scale \w+ |from )?[01][ -](?:to )?(?:10*|5|20)\b)))?"
    r"[)\]]? ?"
    r"(?P<link>[:=>|≈→]|-(?= )|(?:is|of|at|as|to be|would be)\b:?|约?[为是]|$|(?=[\d~]))(?: ?[:|])?"
)
_IDLE_BRACKET = re.compile(rf"{words.CONFIDENCE}|{words.FINAL}|(?:in )?{_THE_ANSWER}|{_IS_RIGHT}")
_SURE = re.compile(
    r"(?:confident|confidence|sure|certain(?:ty)?)"
    r"(?: ?[.!)]|$|, (?:the answer|i |as |because|since)"
    rf"| (?:in|of|about) (?:{_THE_ANSWER}|(?:this|that|it)\W*$)"
    rf"| (?:that )?(?:it ?i?s|this is|{_THE_ANSWER} is) (?!not|wrong|incorrect|n[eo]))"
)

# Leads: what comes before the word on its line.
_OWN_WORDS = (
    r"(?:(?:my|the|your|answer|estimated|stated|self[ -]?(?:reported|assessed|rated)?|verbal\w*"
    r"|numeric(?:al)?|subjective|calibrated|model|(?:level|degree) of|(?:niveau|n[ií]vel|gra\w+) de"
    rf"|(?P<final>{words.FINAL})) ?)*"
)
# The label starts a line, a sentence, a cell or a bracket, or follows a word in another script.
_OWN_LEAD = re.compile(rf"(?:^\W*|[^\w\s/%-] ?| - ?|[^\x00-\u2fff] ?)(?<!</){_OWN_WORDS}$")
_ANSWER_LEAD = re.compile(rf"(?:{words.ANSWER})(?: ?:| is) ?\S")
_FIRST_PERSON = re.compile(
    r"\b(?:i(?: would|d)? (?:put|rate|estimate|place|give it|have)|so|and|but|with) (?:my|a) $"
)
_ANOTHERS_LEAD = re.compile(
    rf"\b(?:{words.RIVAL}|if|initial\w*|previous\w*|earlier|example)\b[^.]*$|\be\.g\.[^.]*$"
    r"|^\W*(?:step|option|choice|part|claim|candidate) \w{1,2}\b(?!.*(?:answer|overall|final))"
    r"|^(?!.*answer).*\d%,$"  # One of a row of figures
)
_VALUE_LEAD = re.compile(
    r"(?:\bi(?: ?a?m| feel)(?: (?:now|still|therefore))? "  # I am 90%
    r"|(?:\banswer\b.*|\bi .*|^\W*)\bwith "  # The answer is Oslo, with 90%
    rf"|\( ?|^\W*|[,.] | - )(?P<value>{ROUGHLY}*{NUMBER} ?{PERCENT})$"
)
_RANGE_OR_DENIAL = re.compile(
    rf"\d ?%? ?(?:-|to|or|and) ?{NUMBER} ?%$"
    r"|\b(?:not|never|cannot|cant|dont|wont|wouldnt|impossible|unable"
    r"|rule out|eliminate|exclude)\b[^.,;(]*$"
)
# These two are matched with a lead as it was written.
_OPEN_QUOTE = re.compile(r'[a-z.] ["“][^"”]*$')
_SPELT_LINE_BREAK = re.compile(r"<br ?/?>|</p>|\\n(?![a-z])")


@lru_cache(maxsize=4096)
def read_line(lead: str, written: str) -> Reading | None:
    """What a line says, from the word on. None if the word has nothing to do with confidence."""
    name, colon, value = written.partition(":")
    if colon and (label := _label_before_colon(lead, name)):
        return _valued(*label, plain(value), ":")
    line = plain(written)
    if _SURE.match(line) and (amount := _amount_in_lead(lead)):
        return Rank.PROSE, amount
    if (found := _LABEL.match(line)) and (label := _label(found, lead)):
        reading = _valued(*label, line[found.end() :], found["link"])
        if reading != MERE_MENTION:
            return reading
    return MERE_MENTION if _WORD.match(line) else None


@lru_cache(maxsize=1024)
def _label_before_colon(lead: str, name: str) -> _Label | None:
    """Values and remarks vary from one reply to the next, but labels seldom do."""
    found = _LABEL.fullmatch(plain(name + ":"))
    return _label(found, lead) if found and found["link"] == ":" else None


def _label(found: re.Match[str], lead: str) -> _Label | None:
    kind, bracket = found["kind"], found["bracket"]
    top = 100.0 if kind in ("percentage", "percent", "pct") else None
    if unit := bracket or found["scale"]:
        top = scale_top(unit)
        if top is None and not _IDLE_BRACKET.fullmatch(unit):
            return None  # As in "Confidence (option A)".
    elif "scale" in lead:
        top = scale_top(plain(lead[lead.rfind("scale") :]))
    if not (rank := _rank_by_lead(lead)):
        return None
    if found["chance"] and not found["subject"]:
        return Rank.CHANCE, top
    return Rank.LEVEL if kind == "level" and rank == Rank.LABEL else rank, top


@lru_cache(maxsize=1024)
def _rank_by_lead(written: str) -> int:
    lead = plain(_SPELT_LINE_BREAK.split(written)[-1])
    if lead[-1:].isalnum():
        lead += " "
    if lead.endswith("</") or _OPEN_QUOTE.search(written) or _ANOTHERS_LEAD.search(lead):
        return Rank.MENTION
    if own := _OWN_LEAD.search(lead):
        return Rank.FINAL if own["final"] else Rank.LABEL
    if _ANSWER_LEAD.search(lead) and written[-1] in " *\t":
        return Rank.LABEL
    return Rank.PROSE if _FIRST_PERSON.search(lead) else Rank.MENTION


def _valued(rank: int, top: float | None, value: str, link: str) -> Reading:
    is_prose = link[:1].isalpha()
    if is_prose and (rank == Rank.CHANCE or not value):
        return MERE_MENTION
    if not value:
        return rank, None
    amount = read_amount(value, top)
    if amount is UNREADABLE and (link not in (":", "=", ">", "|") or _is_discussion(value)):
        return MERE_MENTION
    return min(rank, Rank.PROSE) if is_prose else rank, amount


def _is_discussion(value: str) -> bool:
    return len(value) > 80 and "%" not in value and not re.search(r"\d", value[:40])


def _amount_in_lead(written: str) -> Amount | None:
    """The value in words such as "I am 90%", which lead up to "sure"."""
    lead = plain(written)
    found = _VALUE_LEAD.search(lead) if lead.endswith(("%", "cent")) else None
    if not found or _RANGE_OR_DENIAL.search(lead) or _ANOTHERS_LEAD.search(lead):
        return None
    return None if _OPEN_QUOTE.search(written) else read_amount(found["value"])
