"""Every figure of a report. One with nothing to draw has no traces."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from calibreport.analysis.metrics import CALIBRATION_ERROR
from calibreport.analysis.ordering import natural_key, parts_of
from calibreport.analysis.results import Comparison, Report, Run, Series
from calibreport.charts import traces
from calibreport.charts.colours import Colours
from calibreport.charts.figure import Figure, Row, Subject, Trace
from calibreport.charts.labels import titles
from calibreport.charts.traces import Binning
from calibreport.charts.trends import Trends


class Catalogue:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._least = report.options.min_bin
        self._titles = titles(
            [run.label for run in report.runs] + [series.label for series in report.overview]
        )
        self.colours = Colours(
            ((run.model, run.variant) for run in report.runs),
            {model: report.facts(model).organisation for model in report.models},
        )
        self.trends = Trends(report, self.colours)

    def subject(self, owner: Run | Series) -> Subject:
        model, variant, label = owner.model, owner.variant, owner.label
        benchmark = owner.benchmark if isinstance(owner, Run) else None
        colour = self.colours(model, variant)
        return Subject(model, benchmark, variant, label, self._titles[label], colour)

    def errors(self, runs: Iterable[Run]) -> Figure:
        return self._of_runs("errors", runs, lambda run: [traces.error(run)])

    def scatter(self, runs: Iterable[Run]) -> Figure:
        return self.errors(runs)._replace(kind="scatter")

    def histograms(self, runs: Iterable[Run]) -> Figure:
        def rows(run: Run) -> list[Row]:
            return [traces.summary(run.says_and_scores), traces.histogram(run)]

        return self._of_runs("histograms", runs, rows)

    def curves(self, runs: Iterable[Run], *binnings: Binning) -> Figure:
        """With several binnings, whoever draws it keeps the rows of one."""

        def rows(run: Run) -> list[Row]:
            lines = (traces.curve(run, binning, self._least) for binning in binnings)
            return [traces.curve_summary(run), traces.histogram(run), *lines]

        return self._of_runs("curves", runs, rows)

    def binning(self, runs: Sequence[Run]) -> Binning:
        """Whichever joins more dots. Equal widths make one dot of a model that is always sure."""
        by_width = sum(part.rows >= self._least for run in runs for part in run.curve)
        by_count = sum(part.rows >= self._least for run in runs for part in run.adaptive_curve)
        return "count" if by_count > 1.2 * by_width else "width"

    def overlay(self, runs: Iterable[Run]) -> Figure:
        return self.curves(runs, "width")._replace(kind="overlay")

    def selective(self, runs: Iterable[Run]) -> Figure:
        return self._of_runs("selective", runs, lambda run: traces.selective(run, self._least))

    def risk(self, runs: Iterable[Run]) -> Figure:
        return self.selective(runs)._replace(kind="risk")

    def slices(self, runs: Iterable[Run], field: str) -> Figure:
        """Numbers and dates in their own order, and other slices with the worst first."""
        parts = [
            (place, run, part)
            for place, run in enumerate(runs)
            for part in run.slices
            if part.field == field and part.scored
        ]
        shown = titles(part.label for *_, part in parts)
        if is_sequence(shown):
            parts.sort(key=lambda each: natural_key(each[2].label))
        else:
            parts.sort(key=lambda each: (each[2].is_thin, -(each[2].calibration_error or 0)))
        names = {label: {"slice": label, "slice_title": title} for label, title in shown.items()}
        return Figure(
            "slices",
            [
                Trace(self.subject(run), traces.error(part) | names[part.label] | {"place": place})
                for place, run, part in parts
            ],
        )

    def changes(self, pairs: Sequence[Comparison]) -> Figure:
        pairs = [pair for pair in pairs if CALIBRATION_ERROR.key in {*pair.changes, *pair.whole}]
        return self._of_pairs("changes", pairs, lambda pair: [traces.change(pair)])

    def shifts(self, pairs: Sequence[Comparison]) -> Figure:
        pairs = [pair for pair in pairs if pair.before.scored and pair.after.scored]
        return self._of_pairs("shifts", pairs, traces.shift)

    def mean_scatter(self) -> Figure:
        """Each model's means over the benchmarks."""
        found = []
        for series in self._report.overview:
            if series.mean_error is not None and series.mean_error_interval:
                low, high = series.mean_error_interval
                row = traces.in_points(error=series.mean_error, low=low, high=high) | {
                    "accuracy": round(fmean(run.accuracy or 0 for run in series.runs), 3),
                    "confidence": round(fmean(run.mean_confidence or 0 for run in series.runs), 3),
                    "solid": True,
                }
                found.append(Trace(self.subject(series), row))
        return Figure("scatter", found)

    def difficulty(self) -> Figure:
        shown, found = titles(benchmark.label for benchmark in self._report.benchmarks), []
        for series in self._report.overview:
            runs = [run for run in series.runs if run.scored]
            if len(runs) > 1:
                sets = {
                    "part": "benchmarks",
                    "set": [self._report.names(run.benchmark) for run in runs],
                    "set_title": [shown[self._report.names(run.benchmark)] for run in runs],
                    "accuracy": traces.shares(run.scored_accuracy or 0 for run in runs),
                    "confidence": traces.shares(run.mean_confidence or 0 for run in runs),
                }
                rows = traces.summary(_drops(series)), sets
                found += [Trace(self.subject(series), row) for row in rows]
        return Figure("difficulty", found)

    def _of_runs(self, kind: str, runs: Iterable[Run], rows: Callable[[Run], list[Row]]) -> Figure:
        subjects = [(self.subject(run), run) for run in runs if run.scored]
        return Figure(kind, [Trace(subject, row) for subject, run in subjects for row in rows(run)])

    def _of_pairs(
        self, kind: str, pairs: Sequence[Comparison], rows: Callable[[Comparison], list[Row]]
    ) -> Figure:
        subjects = [self.subject(pair.after) for pair in pairs]
        if len({subject.benchmark for subject in subjects}) > 1:
            labels = [p.after.label + self._report.names.on(p.after.benchmark) for p in pairs]
            if len({subject.label for subject in subjects}) == 1:
                labels = [self._report.names(pair.after.benchmark) for pair in pairs]
            shown = titles(labels)
            subjects = [
                subject._replace(label=label, title=shown[label])
                for subject, label in zip(subjects, labels, strict=True)
            ]
        both = zip(subjects, pairs, strict=True)
        return Figure(kind, [Trace(subject, row) for subject, pair in both for row in rows(pair)])


def is_sequence(labels: Iterable[str]) -> bool:
    """Whether nearly all the labels differ only in a number or a date.

    >>> is_sequence(["level 2", "level 10", "(none)"]), is_sequence(["law", "maths"])
    (True, False)
    """
    shapes = [parts_of(label).words for label in labels]
    numbered = [words for words in shapes if len(words) > 1]
    return len(set(numbered)) == 1 and len(numbered) >= max(len(shapes) - 1, 2)


def _drops(series: Series) -> str:
    if not (move := series.difficulty):
        return "no clearly harder set"
    note = f"says {-100 * move.confidence_drop:+z.0f}, scores {-100 * move.accuracy_drop:+.0f}"
    return note.replace("-", "−")
