"""Read the number or date in a label, so that "step 500" comes before "step 1000"."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DATES = (
    re.compile(rf"(?<!\d){_YEAR}[-/._](?P<month>\d\d?)[-/._](?P<day>\d\d?)(?!\d)"),
    re.compile(rf"(?<!\d){_YEAR}[-/](?P<month>\d\d?)(?!\d)"),
    re.compile(rf"(?<![a-z]){_MONTH}\.? (?P<day>\d\d?),? {_YEAR}(?!\d)"),
    re.compile(rf"(?:(?<!\d)(?P<day>\d\d?)[- ])?(?<![a-z]){_MONTH}\.?[-_ ]?{_YEAR}(?!\d)"),
)
_VERSION = re.compile(r"(?<![a-z])v\d+(?:\.\d+)+|\d+(?:\.\d+){2,}")
# A hyphen is a minus sign only where it cannot be joining two words.
_NUMBER = re.compile(
    r"((?:(?:^|(?<=[\s=(]))-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?)(?:e[-+]?\d{1,2}(?!\d))?)"
    r"([kmbt](?![a-z]))?"
)
_SCALES = {None: 1.0, "k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}


class Parts(NamedTuple):
    """A label as the words around its values. There is one more word than there are values."""

    words: tuple[str, ...]
    values: tuple[float | date, ...]


def parts_of(label: str) -> Parts:
    """
    >>> parts_of("step 1.5k"), parts_of("March 2024").values
    (Parts(words=('step ', ''), values=(1500.0,)), (datetime.date(2024, 3, 1),))
    """
    text = label.casefold().replace("−", "-")
    for pattern in _DATES:
        if (found := pattern.search(text)) and (day := _date(found)):
            before, after = _numbers(text[: found.start()]), _numbers(text[found.end() :])
            return Parts(before.words + after.words, (*before.values, day, *after.values))
    return _numbers(text)


@lru_cache(maxsize=4096)
def natural_key(label: str) -> tuple[tuple[tuple[str, float], ...], str]:
    """A key that sorts words as text, and the numbers and dates among them by their value.

    >>> sorted(["step 1000", "step 500", "0.5", "0.25", "v1.10", "v1.9"], key=natural_key)
    ['0.25', '0.5', 'step 500', 'step 1000', 'v1.9', 'v1.10']
    """
    words, values = parts_of(label)
    return tuple(zip(words, [*map(magnitude, values), -float("inf")], strict=True)), label


def magnitude(value: float | date) -> float:
    """A number as it is, and a date in days."""
    return value.toordinal() if isinstance(value, date) else value


def _numbers(text: str) -> Parts:
    # In a version, each point starts another whole number.
    pieces = _NUMBER.split(_VERSION.sub(lambda found: found[0].replace(".", ":"), text))
    numbers = zip(pieces[1::3], pieces[2::3], strict=True)
    values = (float(digits.replace(",", "")) * _SCALES[scale] for digits, scale in numbers)
    return Parts(tuple(pieces[::3]), tuple(values))


def _date(found: re.Match[str]) -> date | None:
    month = found["month"]
    number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
    try:
        return date(int(found["year"]), number, int(found.groupdict().get("day") or 1))
    except ValueError:
        return None
