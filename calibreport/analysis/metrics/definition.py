"""What a metric is, and the measurement from which it is worked out."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np

from calibreport.answers import RunAnswers
from calibreport.stats.bins import Bins
from calibreport.stats.calibration import bins_of, independent_rows
from calibreport.stats.intervals import around, of_gap
from calibreport.stats.proportions import accuracy_interval
from calibreport.stats.resample import Resampled, deal
from calibreport.stats.sample import Floats, Interval, Sample

ABSENT = "–"
ENOUGH_QUESTIONS = 30
"""With fewer scored questions, a run gets no rank and no verdict."""

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Metric:
    key: str
    """Its name in the JSON, in options and as an attribute of a run."""
    label: str
    explanation: str
    _: KW_ONLY
    unit: Literal["percent", "points", "score", "count"]
    direction: Literal[1, -1, 0]
    """1 where higher is better, −1 where lower is, 0 where neither is."""
    estimate: Callable[["Measurement"], float | None]
    draws: Callable[["Measurement"], Floats] | None = None
    """Its value in each bootstrap draw. With these it has an interval, ranks and is compared."""
    interval: Callable[["Measurement", "Metric"], Interval] | None = None
    """In place of the draws' percentiles."""
    rows: Literal["scored", "graded"] = "scored"
    sliced: bool = True
    """Whether slices get it too, which takes time."""
    floor: Callable[["Measurement"], float] | None = None
    """For a mean gap, which noise only adds to: how much noise to allow that draws may miss."""
    by_bins: Callable[["Measurement"], Floats] = lambda _: np.zeros(1)
    """For one whose bins grow finer with the run: its square over 1, 2, ... up to its own."""
    leverage: Callable[["Measurement"], float] = lambda _: 1
    """About the most that one answer can move it, times the number of questions."""
    note: tuple[str, str] | None = None
    """The key of a count to show beside it, and the words for that count."""
    shown: Literal["leaderboard", "more"] | None = "more"
    tested: bool = False
    """It counts in findings and in a comparison's verdict. Each one weakens the others' tests."""
    gated: bool = False
    """It can fail `--fail-on-regression`."""

    @property
    def noun(self) -> str:
        """The label as it stands inside a sentence."""
        is_name = not self.label[1].islower() or self.label.startswith("Brier")
        return self.label if is_name else self.label[0].lower() + self.label[1:]

    @property
    def inflated(self) -> bool:
        """Whether a smaller run scores higher by chance alone."""
        return self.floor is not None

    @property
    def as_loss(self) -> int:
        """The factor that puts the first-ranked lowest. With no better end, low ranks first."""
        return -1 if self.direction > 0 else 1

    def number(self, value: float, *, signed: bool = False) -> str:
        if self.unit == "count":
            return f"{value:,}"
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
    bins: int = 10
    """For the metrics that let the reader choose."""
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
    def equal_width(self) -> Bins:
        return Bins.of_equal_width(self.sample, self.bins)

    @cached_property
    def equal_count(self) -> Bins:
        return Bins.of_equal_count(self.sample, self.bins)

    @cached_property
    def independent_rows(self) -> float:
        return independent_rows(self.sample)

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
        estimate, draws = self.known(metric), self.draws(metric)
        if metric.floor:
            floor = self.once(metric.floor)
            return of_gap(estimate, draws, self.sample, self.plausible_accuracy, floor)
        return around(estimate, draws)
