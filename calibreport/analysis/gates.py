"""The limits that can fail a build or a pull request, as the user sets them."""

from dataclasses import dataclass
from typing import Self

from calibreport.errors import InputError

# Above this, a bare tolerance more likely means points (0.5) than a fraction (50 points).
_LARGEST_BARE_TOLERANCE = 0.25


@dataclass(frozen=True)
class Gates:
    """Limits are fractions from 0 to 1."""

    max_calibration_error: float | None = None
    min_accuracy: float | None = None
    fail_on_regression: bool = False
    tolerance: float = 0

    @property
    def any(self) -> bool:
        limits = self.max_calibration_error, self.min_accuracy
        return self.fail_on_regression or limits != (None, None)

    @classmethod
    def parse(cls, *, fail_on_regression: bool = False, **limits: str | float | None) -> Self:
        """From limits as people write them: 0.15, 15 or "15%"."""
        given = {name: _fraction(name, text) for name, text in limits.items() if text is not None}
        return cls(fail_on_regression=fail_on_regression, **given)


def _fraction(name: str, given: str | float) -> float:
    text, option = str(given).strip(), "--" + name.replace("_", "-")
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    if not 0 <= number <= 100:
        raise InputError(f"{option} {text}: give a share from 0 to 100%, such as 0.15 or 15%.")
    if text.endswith("%") or number > 1:
        return number / 100
    if number == 1 or (name == "tolerance" and number >= _LARGEST_BARE_TOLERANCE):
        raise InputError(f"{option} {text} is ambiguous: write {text}% or {100 * number:g}%.")
    return number
