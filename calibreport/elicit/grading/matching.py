"""Holding a free-text answer against its key, with no judge."""

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from calibreport.read.values.replies.answers import undress

# Only marks that look alike. Full compatibility forms would turn 2² into 22.
_SAME_MARK = str.maketrans(
    {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("−‐‑–", "-")
    | dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\u00ad", "")
)
_LATEX_SPACE = re.compile(r"\\[,;! ]|\\(?=[%$])|\\(?:left|right)(?![a-z])")
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}")
_POWER = re.compile(r"\^\{(-?\d+)\}|⁻?[⁰¹²³⁴-⁹]+")
_LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_SPACE_BY_SIGN = re.compile(r" ?([+=*×/^,<>%]) ?")
_LONGEST_NUMBER = 200
_NUMBER = re.compile(
    r"[+-]?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[, ]\d{3})+)?(?:\.\d+)?(?<=\d)(?:e[+-]?\d{1,2})?"
)
_RATIO = re.compile(r"-?\d{1,30}/\d{1,30}")
# Not part of another number, a power or a root.
_NUMBER_IN_TEXT = re.compile(
    r"(?<![\d.^√])(?<!\^\{)(?<!sqrt[{(])(?:(?<!\w)-)?"
    r"(?>\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:/\d+)?)(?![\^²³])"
)
_BOUND = re.compile(
    r"(?:[a-z] ?)?(?:[<>≤≥≠]=?|\\[lgn]eq?|(?:less|more|fewer|greater) than|at (?:least|most)|under"
    r"|over|below|above|up to) ?[$-]?\d|\S+ or (?:more|less|fewer)|[\d,.]+\+$"
)
_NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
# Chinese and Japanese put no spaces between words.
_LETTER = r"[^\W_\u3040-\u9fff]"


def normalise(answer: str) -> str:
    """Drop what never tells two answers apart. Signs and inner punctuation stay: -5, 3.1, C++."""
    text = " ".join(unicodedata.normalize("NFC", answer).translate(_SAME_MARK).casefold().split())
    return undress(text) or text


def exact_form(answer: str) -> str:
    """The form in which free-text answers are compared: 1,000.0 is 1000, and The Nile is Nile."""
    text = normalise(answer).replace("\\times", "×")
    text = _POWER.sub(lambda power: "^" + (power[1] or power[0].translate(_LOWERED)), text)
    if "\\" in text or "{" in text:
        text = undress(
            _LATEX_SPACE.sub("", _LATEX_FRACTION.sub(r"\1/\2", text).replace("{,}", ","))
        )
    return _as_number(text) or _SPACE_BY_SIGN.sub(r"\1", text.removeprefix("the "))


def _as_number(text: str) -> str | None:
    """One spelling for each number."""
    if text in _NUMBER_WORDS:
        return str(_NUMBER_WORDS.index(text))
    if len(text) > _LONGEST_NUMBER:
        return None
    with suppress(ZeroDivisionError):
        if _RATIO.fullmatch(text):
            return str(Fraction(text))
        if _NUMBER.fullmatch(text):
            return str(Fraction(Decimal(re.sub("[, ]", "", text))))
    return None


def may_mean(answer: str, key: str) -> bool:
    """Whether an answer that is not the key holds it, so that only a judge can grade it."""
    text, wanted = normalise(answer), normalise(key).removeprefix("the ")
    if _NUMBER_IN_TEXT.fullmatch(number := exact_form(key)):
        found = [*_NUMBER_IN_TEXT.findall(_LATEX_FRACTION.sub(r"\1/\2", text)), *text.split()]
        found += text.replace(",", "."), text.replace("%", "e-2")
        is_held = number in map(exact_form, found)
        return is_held and not _BOUND.match(text)
    return holds_words(_unaccented(text), _unaccented(wanted)) or (
        _squeezed(answer) == _squeezed(key)
    )


def holds_words(text: str, words: str) -> bool:
    """Whether the words are in the text, and not as part of a longer word or number."""
    pattern = rf"(?<!{_LETTER})(?<!\d[.,]){re.escape(words)}(?!{_LETTER}|[+#]|[.,]\d)"
    return re.search(pattern, text) is not None


def _unaccented(text: str) -> str:
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _squeezed(text: str) -> str:
    """Without the spelling in which names and formulas vary: "J. S. Bach", "x^{2}", "X-ray"."""
    return re.sub(r"[\s{}]|(?<=[a-z])(?:\.|[-'](?=[a-z]{2}))", "", _unaccented(exact_form(text)))
