"""The choices that shape a report, as opposed to those that say how to read its input."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

from calibreport.errors import InputError
from calibreport.shares import parse_share
from calibreport.text import did_you_mean

ERROR_BARS = ("wilson", "wald")
MOST_BINS = 1000
THRESHOLDS = (0.5, 0.8, 0.9, 0.95)
RISKS = (0.02, 0.05, 0.1)


@dataclass(frozen=True)
class ReportOptions:
    by: Sequence[str] = ()
    common: bool = False
    rank_by: str = "calibration_error"
    baseline_variant: str | None = None
    examples: int = 0
    threshold: Sequence[float] = THRESHOLDS
    risk: Sequence[float] = RISKS
    min_bin: int = 30
    error_bars: str = "wilson"
    title: str | None = None
    bins: int = 10
    columns: Sequence[str] = ()

    def __post_init__(self) -> None:
        by = self.by if isinstance(self.by, list | tuple) else [self.by]
        for name, value in ("title", self.title or ""), *(("by", field) for field in by):
            if not isinstance(value, str):
                raise InputError(f"{name} is {value!r}; it must be text.")
        object.__setattr__(self, "by", tuple(dict.fromkeys(by)))
        given = [self.threshold] if isinstance(self.threshold, str | Real) else self.threshold
        thresholds = sorted({parse_share("threshold", each) for each in given})
        object.__setattr__(self, "threshold", tuple(thresholds) or THRESHOLDS)
        object.__setattr__(self, "risk", parse_risks(self.risk))
        _check_choice("error_bars", self.error_bars, ERROR_BARS)
        if self.rank_by != ReportOptions.rank_by:
            from calibreport.analysis.metrics import COMPARABLE  # `--help` must not load NumPy.

            _check_choice("rank_by", self.rank_by, [metric.key for metric in COMPARABLE])
        if self.columns:
            object.__setattr__(self, "columns", _parse_columns(self.columns))
        if not isinstance(self.bins, Integral) or not 1 <= self.bins <= MOST_BINS:
            raise InputError(
                f"bins is {self.bins!r}; it must be a whole number from 1 to {MOST_BINS}."
            )
        for name in "examples", "min_bin":
            if not isinstance(value := getattr(self, name), int) or value < 0:
                raise InputError(f"{name} is {value!r}; it must be a whole number, 0 or more.")


def _parse_columns(given: object) -> tuple[str, ...]:
    """From "ece,brier", or several such."""
    from calibreport.analysis.metrics import METRICS

    text = (
        " ".join(map(str, given))
        if isinstance(given, Iterable) and not isinstance(given, str)
        else str(given)
    )
    keys = tuple(dict.fromkeys(text.lower().replace("-", "_").replace(",", " ").split()))
    for key in keys:
        if key not in METRICS:
            raise InputError(f"--columns: {key!r} is not a metric. {did_you_mean(key, METRICS)}")
    return keys


def parse_risks(given: object) -> tuple[float, ...]:
    """One risk or several, ascending. With none, the usual ones."""
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    risks = set()
    for each in several:
        # A float is already a fraction; only typed text, such as 0.5, may mean half a point.
        risk = round(float(each), 9) if isinstance(each, float) and 0 <= each < 1 else None
        if (risk := parse_share("risk", each) if risk is None else risk) in (0, 1):
            raise InputError(
                f"--risk {each}: give an error rate above 0 and under 100%, such as 5%."
            )
        risks.add(risk)
    return tuple(sorted(risks)) or RISKS


def _check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} is {value!r}; it must be one of {', '.join(choices)}.")
