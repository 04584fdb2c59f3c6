"""The leaderboards. Only what a reader should notice gets a colour."""

from collections.abc import Sequence
from statistics import fmean

from calibreport.analysis.metrics import (
    ABSENT,
    ACCURACY,
    AUROC,
    CALIBRATION_ERROR,
    FAMILIES,
    HEADLINE,
    MEAN_CONFIDENCE,
    METRICS,
    RANDOM_BASELINE,
    Metric,
)
from calibreport.analysis.results import Benchmark, Report, Run, Series
from calibreport.render.blocks import Cell, Column, Line, Table
from calibreport.render.content.verdicts import is_uninformative, lean
from calibreport.render.tables import cells
from calibreport.render.tables.runs import further_metrics
from calibreport.stats.sample import Interval
from calibreport.text import counted

MOST_COLUMNS = 40
MOST_METRICS_ACROSS = 8
SHORTEST_FULL_BAR = 0.3

_NOTES = {
    CALIBRATION_ERROR.key: "points off, lower is better",
    ACCURACY.key: "how often right",
    MEAN_CONFIDENCE.key: "how sure it says it is",
    RANDOM_BASELINE.key: "the error of guessed confidences",
    AUROC.key: "tells right from wrong; 0.5\xa0is\xa0chance",
}
_RANK = Column("Rank", "The place by estimate, and the places that the tests leave open.")


def explained(report: Report) -> list[Metric]:
    """The metrics in a leaderboard, starting with the one that sets the order."""
    usual = [metric.key for metric in (CALIBRATION_ERROR, *HEADLINE)]
    keys = dict.fromkeys([report.options.rank_by, *(report.options.columns or usual)])
    return [METRICS[key] for key in keys]


def of_benchmark(report: Report, benchmark: Benchmark) -> Table:
    first, *others = explained(report)
    ranked = [run for run in benchmark.runs if run.position]
    full = _full_bar([run.known(first)[1] for run in ranked])
    lines = []
    for run in benchmark.runs:
        lead = cells.estimate(run, first)
        row = [
            cells.position(run),
            _name(report, run),
            _with_bar(lead, *run.known(first), full) if run.position else lead,
            *(_figure(run, metric) for metric in others),
            _answers(run),
        ]
        lines.append(Line(row, run.model, unranked=not run.position))
    answers = Column("Answers", "Those with both a grade and a confidence.", direction=1)
    return Table(
        benchmark.label, [_RANK, _names(report), *map(column, [first, *others]), answers], lines, 2
    )


def of_means(report: Report) -> Table:
    """Each model's means over the benchmarks, with equal weights."""
    full = _full_bar([each.mean_error_interval for each in report.overview])
    lines = []
    for series in report.overview:
        error, interval = series.mean_error, series.mean_error_interval
        measured = sum(run.has_enough_scored for run in series.runs)
        means = [
            Cell(ABSENT, f"on {measured} of {len(report.benchmarks)} benchmarks", tone="faint")
        ]
        means += [Cell(ABSENT, tone="faint")] * 3
        if error is not None and interval:
            cell = Cell(CALIBRATION_ERROR.format(error), CALIBRATION_ERROR.span(interval), error)
            means = [_with_bar(cell, error, interval, full)]
            means += [_mean(series, metric) for metric in (ACCURACY, MEAN_CONFIDENCE, AUROC)]
        row = [cells.position(series), _name(report, series), *means, _faults(series.runs)]
        lines.append(Line(row, series.model, unranked=not series.position))
    figures = map(column, (CALIBRATION_ERROR, ACCURACY, MEAN_CONFIDENCE, AUROC))
    faults = Column("Watch for", kind="text", note="on how many benchmarks")
    return Table("Means over the benchmarks", [_RANK, _names(report), *figures, faults], lines, 2)


def side_by_side(report: Report) -> Table:
    benchmarks = report.benchmarks[:MOST_COLUMNS]
    lines = []
    for series in report.overview:
        runs = {run.benchmark: run for run in series.runs}
        errors = [cells.shaded(runs.get(benchmark.name)) for benchmark in benchmarks]
        if len(benchmarks) > 8:
            errors = [cell._replace(detail="") if cell.heat else cell for cell in errors]
        lines.append(Line([_name(report, series), *errors], series.model))
    columns = [Column(benchmark.label, benchmark=benchmark.name) for benchmark in benchmarks]
    return Table("Calibration error by model and benchmark", [_names(report), *columns], lines)


def has_thresholds(benchmark: Benchmark) -> bool:
    """Whether any holds, or would with more questions."""
    found = (each for run in benchmark.runs for each in run.guarantees)
    return any(each.threshold is not None or each.questions_needed for each in found)


def more_metrics(benchmark: Benchmark) -> list[Table]:
    """What the leaderboard lacks, in tables of whole families that fit across a page."""
    groups: list[list[Metric]] = [[]]
    for family in FAMILIES.values():
        shown = [each for each in family if each.shown == "more" or each in (ACCURACY, AUROC)]
        shown = [each for each in shown if any(r.value(each) is not None for r in benchmark.runs)]
        if len(groups[-1]) + len(shown) > MOST_METRICS_ACROSS:
            groups.append([])
        groups[-1] += shown
    found = [further_metrics(benchmark, metrics) for metrics in groups if metrics]
    if partly := [run for run in benchmark.runs if run.scored < run.rows]:
        title, label = f"Rows scored on {benchmark.label}", "Rows with a grade and a confidence"
        found.append(
            cells.by_run(title, [Column(label)], partly, lambda run: [cells.coverage(run)])
        )
    return found


def column(metric: Metric) -> Column:
    note = _NOTES.get(metric.key, "")
    return Column(metric.label, metric.explanation, note=note, direction=metric.direction)


def _names(report: Report) -> Column:
    varied = report.names.only_model and len({run.variant for run in report.runs}) > 1
    return Column("Variant" if varied else "Model", kind="name")


def _name(report: Report, owner: Run | Series) -> Cell:
    """The model, over its variant and what is known of it."""
    if report.names.only_model:
        return Cell(owner.label)
    model, facts = report.names(owner.model), report.facts(owner.model)
    variant = report.names(owner.variant) if owner.label != model else None
    words = variant, facts.organisation, "open weights" if facts.open else None
    return Cell(model, " · ".join(filter(None, words)))


def _figure(run: Run, metric: Metric) -> Cell:
    cell = cells.plain(run, metric)
    if metric is ACCURACY:
        return cells.accuracy(run)
    if metric is MEAN_CONFIDENCE:
        return cell._replace(detail=cells.over_or_under(run) * bool(lean(run)))
    if metric is RANDOM_BASELINE and run.versus_random == "worse":
        return cell._replace(detail="model is worse", tone="bad")
    if metric is RANDOM_BASELINE and run.versus_random == "indistinguishable":
        return cell._replace(detail="no clear difference", tone="warn")
    if metric is AUROC:
        return cell._replace(detail="tells little", tone="warn") if is_uninformative(run) else cell
    return cell if metric is RANDOM_BASELINE else cells.estimate(run, metric)


def _answers(run: Run) -> Cell:
    details = [f"of {run.rows:,}"] * (run.scored < run.rows)
    details += [counted(run.scored_questions, "question")] * (run.scored_questions < run.scored)
    few = run.is_thin or run.scored < cells.MOSTLY_SCORED * run.rows
    return Cell(f"{run.scored:,}", ", ".join(details), run.scored, "warn" if few else "")


def _mean(series: Series, metric: Metric) -> Cell:
    values = [value for run in series.runs if (value := run.value(metric)) is not None]
    mean = fmean(values) if len(values) == len(series.runs) else None
    return Cell(metric.format(mean), sort=mean)


def _faults(runs: Sequence[Run]) -> Cell:
    leans = list(map(lean, runs))
    over, under = leans.count(1), leans.count(-1)
    kinds = [f"overconfident on {over}"] * bool(over)
    kinds += [f"underconfident on {under}"] * bool(under)
    if worse := sum(run.versus_random == "worse" for run in runs):
        return Cell(f"Worse than random on {worse}", ", ".join(kinds), worse, "bad")
    return Cell("", ", ".join(kinds), 0)


def _full_bar(intervals: Sequence[Interval | None]) -> float:
    return max([SHORTEST_FULL_BAR, *(interval[1] for interval in intervals if interval)])


def _with_bar(cell: Cell, value: float, interval: Interval, full: float) -> Cell:
    size, low, high = (max(each, 0) / full for each in (value, *interval))
    return cell._replace(strong=True, bar=size, whisker=(low, high))
