"""The parts of a report. Field names here are the keys of metrics.json.

Figures are fractions from 0 to 1, and None where they are undefined.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from calibreport.analysis.decisions.results import ConfidenceMap, Decisions, Guarantee
from calibreport.analysis.metrics import TESTED, Metric
from calibreport.analysis.metrics.definition import ENOUGH_QUESTIONS as ENOUGH_QUESTIONS
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.standings import Standings
from calibreport.analysis.trends.results import Trend
from calibreport.analysis.wording import whole
from calibreport.answers import UNNAMED_BENCHMARK, Answers, Example, ModelFacts, RunName, Source
from calibreport.grouping import grouped
from calibreport.stats.calibration import VersusRandom
from calibreport.stats.proportions import Z95, normal_cut
from calibreport.stats.sample import Interval

# A mean of short decimals often lies just halfway, where its last digits would tip the rounding.
_HALF = 0.5 + math.pi * 1e-5


def rounded(value: float) -> float:
    """Nine places hide the last digits, which vary with the order of a sum and the processor.

    >>> rounded(0.1 + 0.2), rounded(-1e-12), rounded(2 / 3)
    (0.3, 0.0, 0.666666667)
    """
    return (float(value) * 1e9 + _HALF) // 1 / 1e9


def rounded_interval(interval: Interval) -> Interval:
    return rounded(interval[0]), rounded(interval[1])


class Bin(Struct, frozen=True):
    """The answers within a range of confidence. Empty bins are left out."""

    lower: float
    upper: float
    rows: int
    mean_confidence: float
    accuracy: float
    accuracy_interval: Interval


class Threshold(Struct, frozen=True):
    """What is left if answers under this confidence are set aside."""

    threshold: float
    rows: int
    share: float
    """Of the graded rows, so that a model gains nothing by declining."""
    accuracy: float | None
    accuracy_interval: Interval | None = None


class Figures(Struct, frozen=True):
    """What is measured of any set of rows."""

    rows: int
    graded: int
    scored: int
    questions: int
    scored_questions: int = 0
    presumed_wrong: int = 0
    """Graded rows that count as wrong only because they are absent or have no grade."""
    versus_random: VersusRandom | None = None
    measured: Mapping[str, Any] = {}
    """Each metric under its key, and under `KEY_interval`. They also read as attributes."""

    def __getattr__(self, key: str) -> Any:
        if key not in self.measured:
            raise AttributeError(key)
        return self.measured[key]

    @property
    def has_enough_scored(self) -> bool:
        return self.scored_questions >= ENOUGH_QUESTIONS

    @property
    def has_enough_graded(self) -> bool:
        return min(self.graded, self.questions) >= ENOUGH_QUESTIONS

    @property
    def is_thin(self) -> bool:
        return self.scored > 0 and not self.has_enough_scored

    @property
    def says_and_scores(self) -> str:
        return (
            f"says {whole(self.mean_confidence or 0)}%, scores {whole(self.scored_accuracy or 0)}%"
        )

    @property
    def beats_random_without_skill(self) -> bool:
        """Better than random, yet no better than always stating its accuracy."""
        return self.versus_random == "better" and (self.brier_skill or 0) <= 0

    def value(self, metric: Metric) -> float | None:
        value: float | None = self.measured[metric.key]
        return value

    def interval(self, metric: Metric) -> Interval | None:
        return self.measured.get(f"{metric.key}_interval")

    def known(self, metric: Metric) -> tuple[float, Interval]:
        """The value and interval of a metric that the caller knows to be defined."""
        value, interval = self.value(metric), self.interval(metric)
        assert value is not None
        return value, interval or (value, value)

    def plausible(self, metric: Metric, among: int) -> Interval:
        """The interval, stretched so that `among` of them all hold together (Bonferroni)."""
        value, (low, high) = self.known(metric)
        stretch = normal_cut(0.025 / max(among, 1)) / Z95
        return value - stretch * (value - low), value + stretch * (high - value)


class Slice(Figures, frozen=True, kw_only=True):
    field: str
    label: str


class Run(Figures, frozen=True, kw_only=True):
    model: str
    benchmark: str
    variant: str | None
    label: str = ""
    """What the run is called among the others on its benchmark."""
    position: int | None = None
    rank: int | None = None
    worst_rank: int | None = None
    histogram: tuple[float, ...] = (0.0,) * 10
    """The share of scored rows in each tenth of confidence, whatever the curve's bins."""
    map: ConfidenceMap | None = None
    guarantees: tuple[Guarantee, ...] = ()
    curve: tuple[Bin, ...] = ()
    adaptive_curve: tuple[Bin, ...] = ()
    """Over bins of nearly equal count, each from its least confidence to its greatest."""
    thresholds: tuple[Threshold, ...] = ()
    selective_curve: tuple[Threshold, ...] = ()
    slices: tuple[Slice, ...] = ()
    examples: tuple[Example, ...] = ()

    @property
    def name(self) -> RunName:
        return RunName(self.model, self.benchmark, self.variant)


class Change(Struct, frozen=True):
    before: float
    after: float
    change: float
    interval: Interval
    p_value: float
    significant: bool = False
    """Beyond noise, after correcting for every change tested in the report."""
    detectable: float | None = None
    """Where it is not: the change that would have been caught four times in five."""
    target: float | None = None
    questions_needed: int | None = None
    """To catch a change of `target` as often. None too where both sides gave the same answers."""


class Comparison(Struct, frozen=True):
    """One run against an earlier one, or against its baseline variant."""

    before: Run
    after: Run
    paired: bool
    questions: int
    """The shared questions that a paired comparison rests on; 0 when unpaired."""
    changes: Mapping[str, Change]
    whole: Mapping[str, Change] = {}
    """The changes over all of each side's answers, where `changes` leaves some out."""

    @property
    def is_partial(self) -> bool:
        """Whether pairing left out over a fifth of either run."""
        most = max(self.before.scored_questions, self.after.scored_questions)
        return self.paired and self.questions < 0.8 * most

    @property
    def has_changed(self) -> bool:
        views = self.changes, self.whole
        return any(view[m.key].significant for view in views for m in TESTED if m.key in view)

    def significant(self, metric: Metric) -> Change | None:
        change = self.changes.get(metric.key)
        return change if change and change.significant else None

    def movement(self, metric: Metric) -> int:
        """1 where it clearly rose, −1 where it clearly fell, and else 0."""
        change = self.significant(metric)
        return 0 if change is None else 1 if change.change > 0 else -1


class Finding(Struct, frozen=True):
    kind: str
    text: str
    benchmark: str | None = None
    topic: str = ""
    brief: str = ""
    """The text without the benchmark's name, for that benchmark's own section."""
    weight: float = 0
    """Orders findings of one kind, the most striking first."""
    caveat: str = ""
    """A warning that also ends `text` and `brief`, for a page to set apart."""


class Overlap(Struct, frozen=True):
    """How far the runs on a benchmark answered the same questions."""

    shared: int
    total: int


class Benchmark(Struct, frozen=True):
    name: str
    label: str
    runs: tuple[Run, ...]
    """In leaderboard order."""
    standings: Mapping[str, Standings]
    """By key, for the leaderboard's metrics and for those that the options name."""
    overlap: Overlap | None
    """Before `common` is applied; None where rows have no ids to tell by."""
    comparisons: tuple[Comparison, ...]
    findings: tuple[Finding, ...] = ()
    slice_findings: Mapping[str, tuple[str, ...]] = {}
    """Sentences for each field that the runs are sliced by."""

    @property
    def scored_runs(self) -> list[Run]:
        return [run for run in self.runs if run.scored]

    @property
    def differs(self) -> bool:
        """Whether its runs are known to have answered different questions."""
        if self.overlap:
            return self.overlap.shared < self.overlap.total
        return len({run.questions for run in self.runs}) > 1


class Difficulty(Struct, frozen=True):
    """How a model's confidence moves from its easiest benchmark to its hardest."""

    easiest: str
    hardest: str
    accuracy_drop: float
    confidence_drop: float
    confidence: Literal["falls", "rises", "unclear"]


class Series(Struct, frozen=True):
    """One model, under one variant, across benchmarks."""

    model: str
    variant: str | None
    label: str
    runs: tuple[Run, ...]
    mean_error: float | None
    """None unless it was measured on every benchmark."""
    mean_error_interval: Interval | None
    difficulty: Difficulty | None
    position: int | None = None
    rank: int | None = None
    worst_rank: int | None = None

    @property
    def name(self) -> tuple[str, str | None]:
        return self.model, self.variant


Labelled = TypeVar("Labelled", Run, Series)


def runs_of(owner: Run | Series) -> Sequence[Run]:
    return owner.runs if isinstance(owner, Series) else [owner]


def averaged(runs: Sequence[Run], metric: Metric) -> tuple[float, Interval]:
    """Averaging the intervals' ends is cautious: it holds however the runs are correlated."""
    values, intervals = zip(*(run.known(metric) for run in runs), strict=True)
    low, high = map(fmean, zip(*intervals, strict=True))
    return rounded(fmean(values)), rounded_interval((low, high))


class Names(Struct, frozen=True):
    """Display names, which stand in for a model's, benchmark's or variant's own."""

    shown: Mapping[str, str]
    only_model: str | None
    """Where one model is compared with itself, its variants' names are enough."""

    def __call__(self, name: str | None) -> str:
        return "default" if name is None else self.shown.get(name, name)

    def on(self, benchmark: str) -> str:
        """Words to follow a run's name, unless the input never named the benchmark."""
        return "" if self(benchmark) == UNNAMED_BENCHMARK else f" on {self(benchmark)}"

    def run(self, model: str, variant: str | None, joiner: str = " · ") -> str:
        if variant is None:
            return self(model)
        return self(variant) if model == self.only_model else self(model) + joiner + self(variant)

    def for_prose(self, owners: Iterable[Labelled]) -> list[Labelled]:
        """The same runs or series, with labels that read well in a sentence."""
        return [
            each
            if each.label == self(each.model)
            else replace(each, label=self.run(each.model, each.variant, " with "))
            for each in owners
        ]


class Report(Struct, frozen=True):
    title: str
    notes: str
    names: Names
    options: ReportOptions
    benchmarks: tuple[Benchmark, ...]
    overview: tuple[Series, ...]
    standings: Standings
    """Of the overview's mean errors."""
    sources: tuple[Source, ...]
    passed_over: Mapping[str, str]
    """Why each file was not read, under a stand-in for its name, which may be private."""
    answers: Answers
    """All that was read, before `common` is applied. It is never published."""
    findings: tuple[Finding, ...] = ()
    decisions: Decisions = Decisions()
    trends: tuple[Trend, ...] = ()

    @property
    def runs(self) -> list[Run]:
        return [run for benchmark in self.benchmarks for run in benchmark.runs]

    @property
    def source_notes(self) -> dict[str, list[str]]:
        """Each note on how files were read, with the files that it is about."""
        return grouped((note, source.path) for source in self.sources for note in source.notes)

    @property
    def models(self) -> list[str]:
        return sorted({run.model for run in self.runs})

    def facts(self, model: str) -> ModelFacts:
        """What calibreport.toml says of a model, under its own name or its display name."""
        known = self.answers.presentation.models
        return known.get(model) or known.get(self.names(model)) or ModelFacts()
