"""What a field's values could be, going by the sample."""

from collections.abc import Iterable, Mapping, Sequence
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

_REPLIES_TO_READ = 20


@dataclass(frozen=True)
class Profile:
    name: str
    values: Sequence[Any]
    """Those that are there."""

    def says(self, vocabulary: Iterable[str]) -> bool:
        return says(self.name, frozenset(vocabulary))

    @cached_property
    def texts(self) -> list[str]:
        return [as_text(cut(v, 200) if isinstance(v, str) else v).casefold() for v in self.values]

    @cached_property
    def words(self) -> list[str]:
        return sorted(set(self.texts) - MISSING_WORDS)

    @cached_property
    def flag(self) -> dict[str, bool]:
        """Whether each word reads as right, if all of them read as right or wrong."""
        if not 0 < len(self.words) <= 4:
            return {}
        grades = without_letters(read_grades(self.words, NO_OPTIONS)).tolist()
        if max(grades) > Grade.DECLINED:
            return {}
        return {w: grade == Grade.RIGHT for w, grade in zip(self.words, grades, strict=True)}

    @cached_property
    def numbers(self) -> Array | None:
        """As confidences are read, so that 85% is 0.85. None unless nearly all are numbers."""
        stated = read_stated(
            [
                v if isinstance(v, float) else t
                for v, t in zip(self.values, self.texts, strict=True)
            ],
            NO_OPTIONS,
        )
        is_number = (stated["form"] == Form.BARE) | (stated["form"] == Form.SHARE)
        is_numeric = is_number.any() and (stated["form"] == Form.UNREADABLE).mean() <= 0.1
        return stated["number"][is_number] if is_numeric else None

    @property
    def is_fractional(self) -> bool:
        return self.numbers is not None and bool((np.nan_to_num(self.numbers) % 1 != 0).any())

    @property
    def holds_fractions(self) -> bool:
        return self.is_fractional and self.lies_within(0, 1)

    def lies_within(self, low: float, high: float) -> bool:
        return self.numbers is not None and low <= self.numbers.min() and self.numbers.max() <= high

    @cached_property
    def lists(self) -> list[list[Any]]:
        """The values, if they are lists or objects. An object gives its values."""
        cells = list(map(structure_of, self.values[:50]))
        if not all(isinstance(cell, list | dict) for cell in cells):
            return []
        return [list(cell.values()) if isinstance(cell, dict) else cell for cell in cells]

    @cached_property
    def states_confidence(self) -> bool:
        forms = read_replies(self.values[:_REPLIES_TO_READ])["form"]
        return bool(np.isin(forms, (Form.BARE, Form.SHARE, Form.ONE_POINT_ZERO)).mean() > 0.3)


def profiles_of(columns: Mapping[str, Sequence[Any]]) -> list[Profile]:
    """One for each field with values, and one for each thing that a field's lists hold."""
    found = []
    for name, column in columns.items():
        values = [value for value in column if value is not None and value != ""]
        if values and not name.startswith(f"{KEPT}."):
            found += [profile := Profile(name, values), *_inside(profile)]
    return found


def _inside(profile: Profile) -> list[Profile]:
    items = [item for cell in profile.lists for item in cell if item is not None]
    if not items or not isinstance(structure_of(profile.values[0]), list):
        return []
    name = f"{profile.name}.{{attempt}}"
    if not all(isinstance(item, dict) for item in items):
        return [Profile(name, items)]
    keys = list(dict.fromkeys(key for item in items for key in item))[:30]
    return profiles_of({f"{name}.{key}": [item.get(key) for item in items] for key in keys})
