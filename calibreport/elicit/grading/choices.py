"""Which of a question's options an answer picks."""

import re
import string
from collections.abc import Sequence
from typing import NamedTuple

from calibreport.elicit.grading.matching import exact_form, holds_words, may_mean, normalise

LETTERS = string.ascii_uppercase

_LETTER_FIRST = re.compile(
    r"(?:(?:option|choice) )?[*_]*[(\[{]?(?P<letter>[a-z])"
    r"(?:[*_]*(?:(?P<mark>[.:)\]}]| [-—(])| )(?P<rest>.*))?"
)
_LETTER_LAST = re.compile(r"(?P<rest>.+) \((?:option |choice )?(?P<letter>[a-z])\)")
_HEDGE = re.compile(r"\W*(?:or|and|is(?:n't| not| wrong| incorrect)|wrong|incorrect|no)\b")
_LONE_LETTER = r"(?<!\w)(?<!\w['’])(?:[A-Zb-hj-z]|a(?! \w)|a(?= or\b))(?!['’]?\w)"
_BY_POSITION = re.compile(
    r"\b(?:first|second|third|fourth|fifth|last|1st|2nd|3rd|\dth|option \d+|choice \d+)\b"
)


class Pick(NamedTuple):
    position: int
    by_letter: bool


def picked_option(answer: str, choices: Sequence[str]) -> Pick | None:
    """The option that the whole of an answer picks, as in "(b)", "B. Paris" or "Paris"."""
    text, written = normalise(answer), written_option(answer, choices)
    first = _LETTER_FIRST.fullmatch(text)
    position = _position(first, choices)
    if first and position is not None and not first["rest"]:
        return Pick(position, by_letter=True)
    if written is not None:  # "E. coli" is an option's text, and not option E.
        return Pick(written, by_letter=False)
    if first and position is not None and _bears_out(first, position, answer, choices):
        return Pick(position, by_letter=True)
    last = _LETTER_LAST.fullmatch(text)
    position = _position(last, choices)
    if last and position is not None and written_option(last["rest"], choices) == position:
        return Pick(position, by_letter=False)
    return None


def written_option(answer: str, choices: Sequence[str]) -> int | None:
    """The one option whose text is the answer."""
    for form in (str.strip, normalise, exact_form):
        wanted = form(answer)
        matches = [position for position, choice in enumerate(choices) if form(choice) == wanted]
        if len(matches) == 1:
            return matches[0]
    return None


def mentions_option(answer: str, choices: Sequence[str]) -> bool:
    """Whether an answer that picks no option may still mean one, and so is not plainly wrong."""
    text = normalise(answer)
    is_number = text.strip("()") in map(str, range(len(choices) + 1))
    return bool(
        _lettered(answer, choices)
        or _BY_POSITION.search(text)
        or (is_number and not all(re.search(r"\d", choice) for choice in choices))
        or any(may_mean(answer, choice) or may_mean(choice, answer) for choice in choices)
    )


def _position(found: re.Match[str] | None, choices: Sequence[str]) -> int | None:
    position = LETTERS.index(found["letter"].upper()) if found else len(choices)
    return position if position < len(choices) else None


def _bears_out(found: re.Match[str], position: int, answer: str, choices: Sequence[str]) -> bool:
    """Whether what follows a letter is that option's text, or a remark that names no other."""
    rest = found["rest"].strip(" *")
    for text in (rest, rest.strip("()")):
        if (written := written_option(text, choices)) is not None:
            return written == position
    remark = rest.replace(normalise(choices[position]), " ")
    names_another = _lettered(answer, choices) - {position} or any(
        holds_words(remark, normalise(choice)) for choice in choices
    )
    return bool(found["mark"]) and not names_another and not _HEDGE.match(remark)


def _lettered(text: str, choices: Sequence[str]) -> set[int]:
    """The options whose letters stand alone in a text, or in a row, as in "BC"."""
    letters = re.findall(_LONE_LETTER, text)
    if re.fullmatch(f"[A-{LETTERS[len(choices) - 1]}]+", text):
        letters = list(text)
    return {LETTERS.index(letter.upper()) for letter in letters} & set(range(len(choices)))
