"""The choices that shape a report, as opposed to those that say how to read its input."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

from calibreport.errors import InputError
from calibreport.shares import parse_share

ERROR_BARS = ("wilson", "wald")
THRESHOLDS = (0.5, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class ReportOptions:
    by: Sequence[str] = ()
    common: bool = False
    rank_by: str = "calibration_error"
    baseline_variant: str | None = None
    examples: int = 0
    threshold: Sequence[float] = THRESHOLDS
    min_bin: int = 30
    error_bars: str = "wilson"
    title: str | None = None

    def __post_init__(self) -> None:
        by = self.by if isinstance(self.by, list | tuple) else [self.by]
        for name, value in ("title", self.title or ""), *(("by", field) for field in by):
            if not isinstance(value, str):
                raise InputError(f"{name} is {value!r}; it must be text.")
        object.__setattr__(self, "by", tuple(dict.fromkeys(by)))
        given = [self.threshold] if isinstance(self.threshold, str | Real) else self.threshold
        thresholds = sorted({parse_share("threshold", each) for each in given})
        object.__setattr__(self, "threshold", tuple(thresholds) or THRESHOLDS)
        _check_choice("error_bars", self.error_bars, ERROR_BARS)
        if self.rank_by != ReportOptions.rank_by:
            from calibreport.analysis.metrics import COMPARABLE  # `--help` must not load NumPy.

            _check_choice("rank_by", self.rank_by, [m.key for m in COMPARABLE if m.direction])
        for name in "examples", "min_bin":
            if not isinstance(value := getattr(self, name), int) or value < 0:
                raise InputError(f"{name} is {value!r}; it must be a whole number, 0 or more.")


def _check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} is {value!r}; it must be one of {', '.join(choices)}.")
