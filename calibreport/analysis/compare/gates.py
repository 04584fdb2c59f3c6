"""The limits that can fail a build or a pull request, as the user sets them."""

from dataclasses import dataclass
from typing import Self

from calibreport.errors import InputError
from calibreport.shares import parse_share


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
        given = {name: parse_share(name, text) for name, text in limits.items() if text is not None}
        if "tolerance" in given and not fail_on_regression:
            raise InputError("--tolerance does nothing without --fail-on-regression. Add that.")
        return cls(fail_on_regression=fail_on_regression, **given)
