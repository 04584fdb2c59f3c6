"""Fit names into a figure, so that different names never look the same."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from calibreport.charts.theme import GRID_MEASURES, LABEL_SIZE

LINE_WIDTH = GRID_MEASURES["usual"] - 6
# A word with the separators after it. A very long one counts as several.
_WORD = re.compile(r"[^ /:_-]{1,12}[ /:_-]{0,3}|[ /:_-]{1,3}")
_MOST_WORDS = 16
_MANY_NAMES = 8
"""Among this many, the words that most share are only in the way."""


def titles(names: Iterable[str]) -> dict[str, str]:
    """Each name on at most two lines. One that is too long loses the words that most names share.

    >>> long = "laboratory/very-large-model-instruct-step-{}-quantised-to-four-bits"
    >>> titles(long.format(step) for step in range(500, 5000, 500))[long.format(1000)]
    '…step-1000…'
    """
    words = {name: _WORD.findall(name) for name in names}
    uses = Counter(word for own in words.values() for word in set(own))
    shown = {name: _shortened(own, uses, len(words)) for name, own in words.items()}
    looks = Counter(title.replace("\n", "") for title in shown.values())
    return {
        name: title if looks[title.replace("\n", "")] == 1 else f"{title} #{number}"
        for number, (name, title) in enumerate(shown.items(), 1)
    }


def _shortened(words: Sequence[str], uses: Counter[str], names: int) -> str:
    lines = _wrapped(words)
    if len(lines) <= 2:
        return "\n".join(lines)
    rarest = min(range(len(words)), key=lambda at: uses[words[at]])

    def worth(at: int) -> tuple[int, int]:
        """Of words that are as common, keep the start, the end, and what leads the rarest."""
        return uses[words[at]], 0 if at in (0, rarest - 1) else 2 if at == len(words) - 1 else at

    kept = sorted(range(len(words)), key=worth)[:_MOST_WORDS]
    if names >= _MANY_NAMES:
        kept = [at for at in kept if uses[words[at]] <= names / 2 or at == rarest - 1] or kept
    while len(lines := _wrapped(_elided(words, set(kept)))) > 2 and len(kept) > 1:
        kept.pop()
    return "\n".join(lines)


def _elided(words: Sequence[str], kept: set[int]) -> list[str]:
    shown = ["…"] * (0 not in kept)
    for at in sorted(kept):
        is_cut = at + 1 not in kept and at + 1 < len(words)
        shown.append(words[at].rstrip(" /:_-") + "…" if is_cut else words[at])
    return shown


def _wrapped(words: Iterable[str]) -> list[str]:
    lines, used = [""], 0.0
    for word in words:
        if used and used + text_width(word) > LINE_WIDTH:
            lines.append("")
            used = 0
        lines[-1] += word
        used += text_width(word)
    return lines


@lru_cache(maxsize=4096)
def text_width(text: str, size: int = LABEL_SIZE) -> float:
    """Roughly, in pixels, for a bold label. Measuring exactly would cost more than drawing."""
    return size * sum(map(_ems, text))


def _ems(char: str) -> float:
    if char in " .,:;'|/!()-·ijltfrI":
        return 0.33
    if char in "mwMW@%…" or unicodedata.east_asian_width(char) in "WF":
        return 0.95
    return 0.7 if char.isupper() else 0.57
