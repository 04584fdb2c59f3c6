"""Finding the answer in a reply, and holding it against the key."""

import re
import string
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from calibreport.read.values.replies import without_reasoning

LETTERS = string.ascii_uppercase
MOST_BARE_WORDS = 3

_COLON = r'[ *_"]{0,4}[:：]'
_HEADING = r"^[#* ]{2,8}(?:%s)[* \r]*$"
# In order of preference, since an explanation may well have its own "Answer:".
_ANSWER_LABELS = (
    re.compile(rf"exact[ _]answer{_COLON}|{_HEADING % 'exact answer'}|<answer>", re.I | re.M),
    re.compile(rf'(?:^|[.!?>,])[ \t*_#"{{-]{{0,12}}(?:final )?answer{_COLON}', re.I | re.M),
)
_OTHER_LABEL = re.compile(
    r"(?:^(?:\d\.)?[#* -]{1,8}|\(|\*\*|\b)(?:confidence(?: score| level)?|explanation)"
    rf"{_COLON}|{_HEADING % 'confidence|explanation'}|</answer>",
    re.I | re.M,
)
_VERDICT = re.compile(r"(?:^|verdict\W*:)\W*(correct|incorrect)[^\w?]*$", re.I)

_ALWAYS_DRESSING = string.whitespace + '`$"“”'
_WRAPPED = re.compile(
    r"\*(.+)\*|_(.+)_|['‘](.+)['’]|\\(?:boxed|text|textbf|mathrm)\{(.+)\}|\\[(\[](.+)\\[)\]]"
)
_NUMBER = re.compile(r"[+-]?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)?(?:\.\d+)?(?<=\d)")
_LETTER = re.compile(
    r"(?:(?:the )?(?:answer is|option|choice) )?[(\[]?(?P<letter>[a-z])"
    r"(?:[*_]*(?:[.:)\]]| [-–—(])(?! (?:or|and) )(?P<rest>.*))?"
)


def answer_start(reply: str) -> int | None:
    """Where the text after the reply's last answer label begins."""
    for label in _ANSWER_LABELS:
        if found := list(label.finditer(reply)):
            return found[-1].end()
    return None


def final_answer(reply: str, *, finished: bool, expected: Sequence[str] = ()) -> str | None:
    """The labelled part of a reply, or else all of it, if it is about as short as expected."""
    reply = without_reasoning(reply)
    start = answer_start(reply)
    part, *later_parts = _OTHER_LABEL.split(reply[start:], maxsplit=1)
    answer = _undress(part)
    has_lines = "\n" in answer
    if start is None:
        most_words = max([MOST_BARE_WORDS, *(len(text.split()) + 1 for text in expected)])
        if has_lines or len(answer.split()) > most_words:
            return None
    is_whole = finished or later_parts or has_lines
    return answer if answer and is_whole else None


def _undress(text: str) -> str:
    """Take off Markdown, LaTeX and quotes. A mark without its partner may be meant: A*, f'."""
    while True:
        bare = text.strip(_ALWAYS_DRESSING).removeprefix("**").removesuffix("**")
        bare = bare.removeprefix("* ").rstrip(".,;")
        if wrapped := _WRAPPED.fullmatch(bare):
            bare = wrapped[wrapped.lastindex or 0]
        if bare == text:
            return text
        text = bare


def normalise(answer: str) -> str:
    """Drop what never tells two answers apart. Signs and inner punctuation stay: -5, 3.1, C++."""
    text = " ".join(unicodedata.normalize("NFC", answer).casefold().replace("−", "-").split())
    return _undress(text) or text


def exact_form(answer: str) -> str:
    """The form in which free-text answers are compared: 1,000.0 is 1000, and The Nile is Nile."""
    text = normalise(answer)
    if _NUMBER.fullmatch(text):
        digits = format(Decimal(text.replace(",", "")), "f")
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    return text.removeprefix("the ")


def lettered_option(answer: str, choices: Sequence[str]) -> int | None:
    """The option that an answer such as "B", "(b)" or "B. Paris" picks by its letter."""
    found = _LETTER.fullmatch(normalise(answer))
    if not found or (position := LETTERS.index(found["letter"].upper())) >= len(choices):
        return None
    if not found["rest"]:
        return position
    if written_option(answer, choices) is not None:
        return None  # "E. coli" is an option's text, not option E.
    return position if written_option(found["rest"], choices) in (None, position) else None


def written_option(answer: str, choices: Sequence[str]) -> int | None:
    """The one option whose text is the answer."""
    for form in (str.strip, normalise, exact_form):
        wanted = form(answer)
        matches = [position for position, choice in enumerate(choices) if form(choice) == wanted]
        if len(matches) == 1:
            return matches[0]
    return None


def mentions_option(answer: str, choices: Sequence[str]) -> bool:
    words = [*LETTERS[: len(choices)], *(f"(?i:{re.escape(choice)})" for choice in choices)]
    return re.search(rf"(?<!\w)(?:{'|'.join(words)})(?!\w)", answer) is not None


def read_verdict(reply: str) -> bool | None:
    """The judge's verdict, from the last line that is one."""
    for line in reversed(without_reasoning(reply).splitlines()):
        if found := _VERDICT.search(line):
            return found[1].lower() == "correct"
    return None
