"""What a metric is, and the measurement from which it is worked out."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

from calibreport.answers import RunAnswers
from calibreport.stats.bins import Bins
from calibreport.stats.calibration import bins_of
from calibreport.stats.intervals import around
from calibreport.stats.proportions import accuracy_interval
from calibreport.stats.resample import Resampled, deal
from calibreport.stats.sample import Floats, Interval, Sample

ABSENT = "–"

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Metric:
    key: str
    """Its name in the JSON, in options and as an attribute of a run."""
    label: str
    explanation: str
    _: KW_ONLY
    unit: Literal["percent", "points", "score"]
    direction: Literal[1, -1, 0]
    """1 where higher is better, −1 where lower is, 0 where neither is."""
    estimate: Callable[["Measurement"], float | None]
    draws: Callable[["Measurement"], Floats] | None = None
    """Its value in each bootstrap draw. With these it has an interval, ranks and is compared."""
    interval: Callable[["Measurement", "Metric"], Interval] | None = None
    """In place of the draws' percentiles."""
    rows: Literal["scored", "graded"] = "scored"
    inflated: bool = False
    """Noise only ever adds to it, so a smaller run scores higher by chance."""
    shown: Literal["leaderboard", "more"] | None = "more"
    tested: bool = False
    """It counts in findings and in a comparison's verdict. Each one weakens the others' tests."""
    gated: bool = False
    """It can fail `--fail-on-regression`."""

    @property
    def noun(self) -> str:
        """The label as it stands inside a sentence."""
        is_name = self.label[1].isupper() or self.label.startswith("Brier")
        return self.label if is_name else self.label[0].lower() + self.label[1:]

    def number(self, value: float, *, signed: bool = False) -> str:
        scaled, places = (value, 3) if self.unit == "score" else (100 * value, 1)
        text = f"{scaled:+z.{places}f}" if signed else f"{scaled:z.{places}f}"
        return (text if float(text) else text.lstrip("+")).replace("-", "−")

    def format(self, value: float | None) -> str:
        return ABSENT if value is None else self.number(value) + "%" * (self.unit == "percent")

    def span(self, interval: Interval | None, *, signed: bool = False) -> str:
        return " to ".join(self.number(end, signed=signed) for end in interval or ())


@dataclass(frozen=True)
class Measurement:
    """Some answers, and whatever has been worked out from them. Nothing is worked out twice."""

    sample: Sample
    answers: RunAnswers | None = None
    """Every row of the run or slice. A comparison has only the sample."""
    dealt: Resampled | None = None
    """Draws that are paired with another run's, in place of the sample's own."""
    binned: Bins | None = None
    """In place of the bins that the sample's size calls for."""
    _results: dict[object, Any] = field(default_factory=dict, init=False)

    @cached_property
    def resampled(self) -> Resampled:
        return self.dealt or Resampled(self.sample, deal([self.sample], [self.sample.question])[0])

    @cached_property
    def headline_bins(self) -> Bins:
        return self.binned or bins_of(self.sample)

    @cached_property
    def plausible_accuracy(self) -> Interval:
        return accuracy_interval(self.sample.correct, self.sample.question)

    def once(self, work: Callable[["Measurement"], T]) -> T:
        """`work(self)`, kept for the next metric that needs it."""
        if work not in self._results:
            self._results[work] = work(self)
        result: T = self._results[work]
        return result

    def value(self, metric: Metric) -> float | None:
        return self.once(metric.estimate)

    def known(self, metric: Metric) -> float:
        value = self.value(metric)
        assert value is not None
        return value

    def draws(self, metric: Metric) -> Floats:
        assert metric.draws
        return self.once(metric.draws)

    def interval(self, metric: Metric) -> Interval:
        """Of a metric that has one, and a value."""
        if metric.interval:
            return metric.interval(self, metric)
        return around(self.known(metric), self.draws(metric))
