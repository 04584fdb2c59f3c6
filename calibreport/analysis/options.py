"""The choices that shape a report, as opposed to those that say how to read its input."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf
from numbers import Integral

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
        by = _several(self.by)
        for name, value in ("title", self.title or ""), *(("by", field) for field in by):
            if not isinstance(value, str):
                raise InputError(f"{name} is {value!r}; it must be text.")
        for name, least, most in ("examples", 0, inf), ("min_bin", 0, inf), ("bins", 1, MOST_BINS):
            if (
                not isinstance(value := getattr(self, name), Integral)
                or not least <= int(value) <= most
            ):
                span = f"{least} or more" if most == inf else f"from {least} to {most:,}"
                raise InputError(f"{name} is {value!r}; it must be a whole number, {span}.")
        _check_choice("error_bars", self.error_bars, ERROR_BARS)
        thresholds = sorted({parse_share("threshold", each) for each in _several(self.threshold)})
        tidied = {
            "by": tuple(dict.fromkeys(by)),
            "threshold": tuple(thresholds) or THRESHOLDS,
            "risk": parse_risks(self.risk),
            "rank_by": _as_key(self.rank_by),
            "columns": metric_keys(self.columns),
        }
        for name, value in tidied.items():
            object.__setattr__(self, name, value)
        if self.columns or self.rank_by != ReportOptions.rank_by:
            self._check_metrics()

    def _check_metrics(self) -> None:
        # The registry loads NumPy, which `--help` must not.
        from calibreport.analysis.metrics import COMPARABLE, METRICS

        _check_choice("rank_by", self.rank_by, [metric.key for metric in COMPARABLE])
        for key in self.columns:
            if key not in METRICS:
                raise InputError(f"columns: {key!r} is not a metric. {did_you_mean(key, METRICS)}")


def _several(given: object) -> list[object]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _as_key(given: object) -> str:
    return str(given).lower().replace("-", "_")


def metric_keys(given: object) -> tuple[str, ...]:
    """From one text or several, with commas or spaces between the keys."""
    return tuple(dict.fromkeys(" ".join(map(_as_key, _several(given))).replace(",", " ").split()))


def parse_risks(given: object) -> tuple[float, ...]:
    """One risk or several, ascending. With none, the usual ones."""
    risks = set()
    for each in _several(given):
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
