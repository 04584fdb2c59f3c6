"""The choices that shape a report, as opposed to those that say how to read its input."""

from collections.abc import Sequence
from dataclasses import dataclass

from calibreport.analysis.metrics import CALIBRATION_ERROR, RANKABLE
from calibreport.errors import InputError

RANK_BY = tuple(metric.key for metric in RANKABLE)
ERROR_BARS = ("wilson", "wald")


@dataclass(frozen=True)
class ReportOptions:
    by: Sequence[str] = ()
    common: bool = False
    rank_by: str = CALIBRATION_ERROR.key
    baseline_variant: str | None = None
    examples: int = 0
    min_bin: int = 30
    error_bars: str = "wilson"
    title: str | None = None

    def __post_init__(self) -> None:
        by = [self.by] if isinstance(self.by, str) else self.by
        object.__setattr__(self, "by", tuple(dict.fromkeys(by)))
        for name, choices in ("rank_by", RANK_BY), ("error_bars", ERROR_BARS):
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} is {value!r}; it must be one of {', '.join(choices)}.")
        for name in "examples", "min_bin":
            if not isinstance(value := getattr(self, name), int) or value < 0:
                raise InputError(f"{name} is {value!r}; it must be a whole number, 0 or more.")
