"""What a field's values could be, going by the sample."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from calibreport.read.formats.cells import structure_of
from calibreport.read.mapping.options import NO_OPTIONS
from calibreport.read.mapping.roles import KEPT
from calibreport.read.mapping.words import says
from calibreport.read.values.columns import Array
from calibreport.read.values.confidence import read_stated
from calibreport.read.values.grades import Grade, read_grades, without_letters
from calibreport.read.values.numbers import Form
from calibreport.read.values.replies import read_replies
from calibreport.text import MISSING_WORDS, as_text, cut

ROWS_TO_TELL = 10
"""Fewer rows than this show no pattern."""
BEYOND_CHANCE = 0.25
"""The agreement from which two fields seem to be a prediction and its key."""

_LONGEST_TEXT = 200
_MOST_GRADE_WORDS = 4
_MOST_UNREADABLE = 0.2
_REPLIES_TO_READ, _FEWEST_STATING = 20, 0.3
_MOST_INNER_KEYS = 30
_EACH_ITEM = "{attempt}"


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    cells: Sequence[Any]
    """One for each sampled row, gaps included, so that two fields can be compared."""

    def says(self, vocabulary: Set[str]) -> bool:
        return says(self.name, vocabulary)

    @property
    def is_in_list(self) -> bool:
        return _EACH_ITEM in self.name

    @cached_property
    def values(self) -> list[Any]:
        return [cell for cell in self.cells if cell is not None and cell != ""]

    @cached_property
    def texts(self) -> list[str]:
        """Each cell as a label, which is empty for a gap."""
        return list(map(_text_of, self.cells))

    @cached_property
    def words(self) -> list[str]:
        return sorted(set(self.texts) - {""})

    @cached_property
    def is_binary(self) -> bool:
        """Whether it has two words. Every file is asked this, and so it stops at a third."""
        seen, words = list[Any](), set[str]()
        for cell in self.cells:
            if cell not in seen:
                seen.append(cell)
                words |= {_text_of(cell)} - {""}
                if len(words) > 2:
                    break
        return len(words) == 2

    @cached_property
    def grades(self) -> dict[str, int]:
        """What each word would mean as a grade, if there are few enough to be grades."""
        if not 0 < len(self.words) <= _MOST_GRADE_WORDS:
            return {}
        grades = without_letters(read_grades(self.words, NO_OPTIONS))
        return dict(zip(self.words, grades.tolist(), strict=True))

    @property
    def is_flag(self) -> bool:
        return bool(self.grades) and max(self.grades.values()) <= Grade.DECLINED

    def equals(self, word: str) -> Array:
        """1 where a cell is this word, 0 where it is another, and NaN for a gap."""
        return np.array([text == word if text else np.nan for text in self.texts], float)

    @cached_property
    def numbers(self) -> Array:
        """Each cell as a confidence is read, so that 85% is 0.85. All NaN if many are not."""
        stated = read_stated(self.texts, NO_OPTIONS)
        if (stated["form"] == Form.UNREADABLE).sum() > _MOST_UNREADABLE * len(self.values):
            return np.full(len(stated), np.nan)
        return np.where(np.isfinite(stated["number"]), stated["number"], np.nan)

    @cached_property
    def known_numbers(self) -> Array:
        return self.numbers[~np.isnan(self.numbers)]

    @property
    def is_numeric(self) -> bool:
        return len(self.known_numbers) > 0

    @cached_property
    def is_fractional(self) -> bool:
        return bool((self.known_numbers % 1 != 0).any())

    @property
    def holds_fractions(self) -> bool:
        return self.is_fractional and self.lies_within(0, 1)

    def lies_within(self, low: float, high: float) -> bool:
        known = self.known_numbers
        return self.is_numeric and bool(low <= known.min() and known.max() <= high)

    @cached_property
    def structures(self) -> list[Any]:
        """Each cell as a list or an object, or None for a gap. Empty if they are anything else."""
        if not self.values or not isinstance(structure_of(self.values[0]), list | dict):
            return []
        cells = map(structure_of, self.cells)
        return [cell if cell and isinstance(cell, list | dict) else None for cell in cells]

    @cached_property
    def states_confidence(self) -> bool:
        forms = read_replies(self.values[:_REPLIES_TO_READ])["form"]
        is_stated = np.isin(forms, (Form.BARE, Form.SHARE, Form.ONE_POINT_ZERO))
        return bool(is_stated.mean() > _FEWEST_STATING)


def _text_of(cell: object) -> str:
    text = as_text(cut(cell, _LONGEST_TEXT) if isinstance(cell, str) else cell).casefold()
    return "" if text in MISSING_WORDS else text


def profiles_of(columns: Mapping[str, Sequence[Any]]) -> list[Profile]:
    """One for each field with values, and one for each field of the objects in a list."""
    found = []
    for name, cells in columns.items():
        profile = Profile(name, cells)
        if profile.values and name.strip() and not name.startswith(f"{KEPT}."):
            found += [profile, *_inside(profile)]
    return found


def _inside(profile: Profile) -> list[Profile]:
    lists = [cell for cell in profile.structures if isinstance(cell, list)]
    items = [item for cell in lists for item in cell if item is not None]
    if not items or profile.is_in_list:
        return []
    name = f"{profile.name}.{_EACH_ITEM}"
    if not all(isinstance(item, dict) for item in items):
        return profiles_of({name: items})
    keys = list(dict.fromkeys(key for item in items for key in item))[:_MOST_INNER_KEYS]
    return profiles_of({f"{name}.{key}": [item.get(key) for item in items] for key in keys})


def correlation(one: Array | None, other: Array | None) -> float:
    """From -1 to 1, and 0 where it cannot be told."""
    if one is None or other is None or len(one) != len(other):
        return 0.0
    both = ~(np.isnan(one) | np.isnan(other))
    one, other = one[both], other[both]
    if len(one) < ROWS_TO_TELL or (one == one[0]).all() or (other == other[0]).all():
        return 0.0
    with np.errstate(all="ignore"):
        return round(float(np.nan_to_num(np.corrcoef(one, other)[0, 1])), 3)


def agreement(one: Profile, other: Profile) -> float:
    """Cohen's kappa: 0 where two fields are equal as often as chance has it, and 1 where always."""
    if len(one.texts) != len(other.texts):
        return 0.0
    pairs = np.array([pair for pair in zip(one.texts, other.texts, strict=True) if all(pair)])
    if len(pairs) < ROWS_TO_TELL:
        return 0.0
    words, codes = np.unique(pairs, return_inverse=True)
    ones, others = codes.reshape(-1, 2).T
    counts = [np.bincount(each, minlength=len(words)) for each in (ones, others)]
    chance = int(counts[0] @ counts[1]) / len(pairs) ** 2
    return float((ones == others).mean() - chance) / (1 - chance) if chance < 1 else 0.0


def sides_of(decision: Profile, shares: Array) -> list[str]:
    """The two decisions, low and then high, if a threshold on the shares tells them apart."""
    if len(decision.cells) != len(shares) or not decision.is_binary:
        return []
    groups = {word: shares[(decision.equals(word) == 1) & (shares >= 0)] for word in decision.words}
    if sum(map(len, groups.values())) < ROWS_TO_TELL or not all(map(len, groups.values())):
        return []
    low, high = sorted(groups, key=lambda word: groups[word].mean())
    is_split = groups[low].max() <= 0.5 <= groups[high].min()
    # Another threshold may have been tuned, which only many distinct values can show.
    is_tuned = all(len(np.unique(each)) >= ROWS_TO_TELL for each in groups.values())
    is_apart = is_split or (is_tuned and groups[low].max() <= groups[high].min())
    return [low, high] if is_apart and groups[low].mean() < 0.5 else []
