"""Read the confidence that a model states in its reply."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from calibreport.read.values.numbers import STATED, Form, Stated, to_number

_WORD = "confidence"
_TAIL = 400
_LEAD = 32
_REASONING_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning|scratchpad)>", re.IGNORECASE)
# LaTeX commands, XML tags, Markdown and quotes, none of which changes what a label says.
_DRESSING = re.compile(
    r"\\(?!frac|dfrac|%)(?:[a-z]+|.)|</?(?:b|i|em|strong|span|td|th|code|value|score)>|&nbsp;"
    r"|[*`$\"'“”‘’{}\\]"
)
_FRACTION = re.compile(r"\\d?frac\{(\d+)\}\{(\d+)\}")
_LABEL = re.compile(
    r"""confidence
    (?:[ _-]?(?:score|level|rating|estimate|percentage|percent|pct|value))?
    (?:\ (?:in|for|of)(?:\ (?:my|the|this|your))?(?:\ final)?\ answer)?
    [ _]*(?:[(\[](?P<unit>[^()\[\]\n]{1,40})[)\]][ _]*)?
    (?P<link>[:=>|≈]|(?:is|of)\b\ ?:?|[-–—](?=\s)|\r?\n|(?=[\d~]))""",
    re.VERBOSE,
)
_ASIDE = re.compile(r"(?:\b(?:for|with|about|behind)|\d%)(?: my| the| this)? $")
_REMARK = re.compile(r"\b(?:reason|expla|justif|rational|basis)\w* (?:for|of|behind)(?: \w+)? $")
_NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)"
_VALUE = re.compile(
    rf"""(?:[\s_\[(:~≈]|about|around|roughly|approximately|approx\.?)*+
    (?P<number>(?>{_NUMBER}))(?!e-?\d|[.,]\d)[ _\]]*+
    (?:(?P<percent>%|per\ ?cent)|(?:/|out\ of)\ *(?P<top>(?>{_NUMBER}))(?:\ ?%)?|(?![a-z]\b|/))?+
    (?P<range>\ *(?:[-–—~]|to|or)\ *(?P<end>{_NUMBER})(?P<words>\ [a-z])?)?""",
    re.VERBOSE,
)
_UNIT_TOP = re.compile(r"(?:[01]\s*%?\s*(?:-|–|to|and)|out of)\s*([1-9]\d{0,2})\b(?!\.[1-9])")


def read_confidences(replies: Sequence[str | None]) -> list[float | None]:
    """The confidence in each of one run's replies, from 0 to 1, or None where there is none."""
    shares = shares_in_run(read_replies(replies))
    return [None if share != share else share for share in shares.round(9).tolist()]


def read_replies(replies: Sequence[object]) -> Stated:
    return np.array([_read(reply_text(reply)) for reply in replies], STATED)


def shares_in_run(stated: Stated, scale: float | str | None = None) -> NDArray[np.float64]:
    """Put one run's statements on a scale of 0 to 1, with NaN for those that cannot be."""
    number, form = stated["number"], stated["form"]
    bare, point_one = form == Form.BARE, form == Form.ONE_POINT_ZERO
    if isinstance(scale, float):
        shares = np.where(bare | point_one, number / scale, np.nan)
    else:
        fractions = (bare & (number < 1)) | point_one
        percentages = bare & (number > 10) & (number <= 100)
        any_fraction, any_percentage = (fractions & (number > 0)).any(), percentages.any()
        if scale == "mixed" or (any_fraction and not any_percentage):
            fractions |= bare & (number == 1)
        if scale == "mixed" or (any_percentage and not any_fraction):
            percentages = bare
        shares = np.where(fractions, number, np.where(percentages, number / 100, np.nan))
    shares = np.where(form == Form.SHARE, number, shares)
    return np.where(shares <= 1, shares, np.nan)


def reply_text(reply: object, depth: int = 4) -> str | None:
    """The text of a reply that is a string, or a chat message or its parts."""
    if isinstance(reply, str):
        return reply
    if isinstance(reply, dict) and depth and reply.get("role", "assistant") == "assistant":
        inner = reply.get("text") or reply.get("content") or reply.get("message")
        return None if reply.get("type") == "reasoning" else reply_text(inner, depth - 1)
    if isinstance(reply, list) and depth:
        return "\n".join(filter(None, (reply_text(part, depth - 1) for part in reply)))
    return None


def _read(reply: str | None) -> tuple[float, int]:
    if reply is None:
        return 0, Form.NONE
    answer = without_reasoning(reply) if "<" in reply else reply
    # Nearly every label is at the very end, and replies can be long.
    for text in (answer[-_TAIL:], answer) if len(answer) > _TAIL else (answer,):
        text = text.lower()
        end = len(text)
        while (end := text.rfind(_WORD, 0, end)) >= 0:
            if end < _LEAD and len(text) < len(answer):
                break  # What leads up to the word has been cut off.
            if found := _statement(text[max(end - _LEAD, 0) : end], text[end : end + 160]):
                return found
    return 0, Form.UNREADABLE if "confiden" in text else Form.SILENT


def without_reasoning(reply: str) -> str:
    kept: list[str] = []
    start, inside = 0, None
    for tag in _REASONING_TAG.finditer(reply):
        if tag[1]:
            # A closing tag with no opening one ends reasoning that began in the prompt.
            kept, start, inside = kept if inside else [], tag.end(), False
        elif not inside:
            kept.append(reply[start : tag.start()])
            inside = True
    return "\n".join(kept if inside else [*kept, reply[start:]])


def _statement(before: str, text: str) -> tuple[float, int] | None:
    """What the word "confidence" at the start of `text` says, or None if it is not a label."""
    if before.endswith("/") or (before[-1:].isascii() and before[-1:].isalpha()):
        return None
    line = before.rpartition("\n")[2]
    if _REMARK.search(line):
        return None  # "Reason for confidence: 100% of sources agree"
    is_own = line.endswith("my ") or not any(map(str.isalnum, line.replace("final", "")))
    found = _labelled_value(text, is_own)
    # "A note about my confidence: ..." does not take back the label before it.
    return None if found == (0, Form.UNREADABLE) and _ASIDE.search(line) else found


@lru_cache(maxsize=1024)
def _labelled_value(text: str, is_own: bool) -> tuple[float, int] | None:
    text = _DRESSING.sub("", _FRACTION.sub(r"\1/\2", unicodedata.normalize("NFKC", text)))
    label = _LABEL.match(text)
    if not label:
        return None
    value = _VALUE.match(text, label.end())
    # Prose such as "a confidence level of 95%" may be about the question, not the answer.
    if label["link"] not in (":", "=", ">") and not (is_own and value and not _is_range(value)):
        return None
    if not value or _is_range(value):
        return 0, Form.UNREADABLE
    number, unit = to_number(value["number"]), label["unit"] or ""
    if value["percent"] or (not value["top"] and "%" in unit):
        return number / 100, Form.SHARE
    if top := value["top"] or next(iter(_UNIT_TOP.findall(unit)), None):
        return (number / to_number(top), Form.SHARE) if to_number(top) else (0, Form.UNREADABLE)
    return number, Form.ONE_POINT_ZERO if number == 1 and len(value["number"]) > 1 else Form.BARE


def _is_range(value: re.Match[str]) -> bool:
    """As in "80-90%", but not "85% - 2 sources agree"."""
    if not value["range"]:
        return False
    is_remark = value["percent"] and value["words"]
    return not (is_remark and to_number(value["end"]) < to_number(value["number"]))
