"""Users' names and values, made harmless to print and to publish."""

import re
import reprlib
import unicodedata
import zlib
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from calibreport.errors import InputError

LONGEST_NAME = 200
MISSING_WORDS = frozenset({"", "-", "na", "n/a", "#n/a", "<na>", "nan", "none", "null"})

_INVISIBLE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"  # Terminal escapes
    r"|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
)
_UNENCODABLE = re.compile(r"[\ud800-\udfff\ufffe\uffff]")
_WHOLE_NUMBER = re.compile(r"(-?(?:0|[1-9][0-9]*))\.0")


def clean(text: str) -> str:
    """The text on one line, with nothing that a terminal, XML or UTF-8 would choke on."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _UNENCODABLE.sub("\ufffd", _INVISIBLE.sub("", text)))
    return " ".join(text.split())


def encodable(text: str) -> str:
    """The text with its lines intact, and "?" for whatever UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


def as_text(value: object) -> str:
    """A cell as clean text, in which 1, 1.0 and "1" are alike. Null and NaN are empty."""
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    text = clean(str(value))
    whole = text.endswith(".0") and _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


def as_name(value: object) -> str:
    """A cell as the name of a run or slice. Names that are cut short stay distinct."""
    name = clean(value) if isinstance(value, str) else as_text(value)
    if len(name) <= LONGEST_NAME:
        return name
    return f"{name[: LONGEST_NAME - 9]}…{zlib.crc32(name.encode()):08x}"


def as_word(text: str) -> str:
    """A typed word without its case, width, emphasis or full stop."""
    return unicodedata.normalize("NFKC", clean(text)).casefold().strip("*").rstrip(".")


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(value: object) -> str:
    """A value as a message shows it."""
    return repr(cut(value, 60)) if isinstance(value, str) else cut(reprlib.repr(value), 60)


def listed(names: Iterable[str], most: int = 12) -> str:
    shown = [cut(clean(name), 60) for name in names]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or failing that all of them."""
    choices = list(choices)
    # A nested field can be named by its last part.
    spellings = {choice.rpartition(".")[2]: choice for choice in choices}
    if close := get_close_matches(word, [*choices, *spellings], n=1):
        return f"Did you mean {quoted(spellings.get(close[0], close[0]))}?"
    return f"Choose from: {listed(choices, 20)}."


def check_known(name: str, choices: Collection[str], what: str) -> None:
    if name not in choices:
        raise InputError(f"{quoted(name)} is not {what}. {did_you_mean(name, choices)}")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
