"""Which option a multiple-choice key means. Files write it in four ways, and seldom say which."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from calibreport.elicit.grading.choices import LETTERS, written_option
from calibreport.errors import InputError
from calibreport.text import quoted


class Key(NamedTuple):
    place: str
    written: str
    choices: Sequence[str]


def _letter(key: str, choices: Sequence[str]) -> int | None:
    letter, letters = key.strip("().").upper(), list(LETTERS[: len(choices)])
    return letters.index(letter) if letter in letters else None


def _number(key: str, choices: Sequence[str], first: int) -> int | None:
    numbers = [str(first + position) for position in range(len(choices))]
    return numbers.index(key) if key in numbers else None


KEY_STYLES: dict[str, Callable[[str, Sequence[str]], int | None]] = {
    "letter": _letter,
    "text": written_option,
    "from-0": partial(_number, first=0),
    "from-1": partial(_number, first=1),
}


def keyed_letters(keys: Sequence[Key], style: str | None) -> list[str]:
    """The letter of each right option, under the one style that fits the whole file."""
    readings = {
        name: [KEY_STYLES[name](key.written, key.choices) for key in keys]
        for name in ([style] if style else KEY_STYLES)
    }
    best = min(readings.values(), key=lambda reading: reading.count(None))
    if None in best:
        key = keys[best.index(None)]
        raise InputError(
            f"{key.place}: the answer {quoted(key.written)} does not pick one of the"
            f" {len(key.choices)} choices. Give its letter, text or number, in the same way"
            " on every row."
        )
    fitting = {name: reading for name, reading in readings.items() if None not in reading}
    for key, *positions in zip(keys, *fitting.values(), strict=True):
        if len(set(positions)) > 1:
            raise InputError(
                f"{key.place}: the answer {quoted(key.written)} could mean more than one choice."
                f" Say which with --key-style {' or '.join(fitting)}."
            )
    return [LETTERS[position] for position in best if position is not None]
