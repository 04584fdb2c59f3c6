"""The tables of a report."""

from collections.abc import Sequence

from calibreport.analysis.metrics import (
    ACCURACY,
    CALIBRATION_ERROR,
    HEADLINE,
    MEAN_CONFIDENCE,
    METRICS,
    RANDOM_BASELINE,
    Metric,
)
from calibreport.analysis.metrics.answering import SCORED_ACCURACY
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.ordering import natural_key
from calibreport.analysis.results import Benchmark, Run
from calibreport.answers import Source
from calibreport.render.blocks import MODEL, Cell, Column, Line, Table
from calibreport.render.tables import cells

_RANK = Column("Rank")
_SHORT = {MEAN_CONFIDENCE: "Confidence", CALIBRATION_ERROR: "Error", RANDOM_BASELINE: "Random"}


def leaderboard(benchmark: Benchmark, options: ReportOptions) -> Table:
    """Narrow enough for a terminal. It gains a column for any other metric that sets the order."""
    runs, ranking = benchmark.runs, METRICS[options.rank_by]
    cell_of = {ranking: cells.estimate, CALIBRATION_ERROR: cells.estimate}
    columns = {_RANK: list(map(cells.position, runs)), MODEL: [Cell(run.label) for run in runs]}
    for metric in dict.fromkeys([*HEADLINE, ranking]):
        columns[Column(_SHORT.get(metric, metric.label))] = [
            cells.accuracy(run)
            if metric is ACCURACY
            else cell_of.get(metric, cells.plain)(run, metric)
            for run in runs
        ]
        if metric is RANDOM_BASELINE:
            columns[Column("Verdict", kind="text")] = list(map(cells.against_random, runs))
    columns[Column("Scored")] = [Cell(cells.coverage(run).text) for run in runs]
    lines = list(map(Line, zip(*columns.values(), strict=True)))
    return Table(benchmark.label, list(columns), lines)


def chosen_metrics(benchmark: Benchmark, options: ReportOptions) -> Table:
    """The leaderboard with `options.columns`, and each one's clear winner in bold."""
    metrics = [METRICS[key] for key in options.columns]
    lines = []
    for run in benchmark.runs:
        row = [
            cells.estimate(run, m)._replace(strong=cells.wins(benchmark, run, m)) for m in metrics
        ]
        lines.append(Line([cells.position(run), Cell(run.label), *row], run.model))
    title = f"{benchmark.label}, ranked by {METRICS[options.rank_by].noun}"
    return Table(title, [_RANK, MODEL, *map(cells.column, metrics)], lines)


def further_metrics(benchmark: Benchmark, metrics: Sequence[Metric]) -> Table:
    """Those of `metrics` that any run has."""
    runs = benchmark.runs
    shown = [m for m in metrics if any(run.value(m) is not None for run in runs)]
    title, columns = f"More metrics on {benchmark.label}", map(cells.column, shown)
    return cells.by_run(title, columns, runs, lambda run: (cells.estimate(run, m) for m in shown))


def thresholds(benchmark: Benchmark, options: ReportOptions) -> Table:
    def row(run: Run) -> list[Cell]:
        steps = (cells.threshold(step, options.min_bin) for step in run.thresholds)
        return [cells.plain(run, SCORED_ACCURACY), *steps]

    labels = [
        "All scored answers",
        *(f"Confidence ≥ {100 * each:g}%" for each in options.threshold),
    ]
    title = f"Accuracy by threshold on {benchmark.label}"
    return cells.by_run(title, map(Column, labels), benchmark.scored_runs, row)


def slices(benchmark: Benchmark, field: str, keys: Sequence[str] = ()) -> Table:
    """Runs against the field's values, with the longer of the two lists running down. With
    `keys`, those metrics for each run and value."""
    runs, metrics = benchmark.runs, [METRICS[key] for key in keys]
    if metrics:
        lines = [
            Line([Cell(run.label), Cell(part.label), *(cells.estimate(part, m) for m in metrics)])
            for run in runs
            for part in run.slices
            if part.field == field
        ]
        headers = [MODEL, Column(field, kind="name"), *map(cells.column, metrics)]
        return Table(f"{benchmark.label}, by {field}", headers, lines)
    parts = [{part.label: part for part in run.slices if part.field == field} for run in runs]
    labels = sorted({label for own in parts for label in own}, key=natural_key)
    grid = [[cells.shaded(own.get(label), in_full=True) for label in labels] for own in parts]
    title = f"Calibration error by {field} on {benchmark.label}"
    if len(runs) > len(labels):
        lines = [Line([Cell(r.label), *own], r.model) for r, own in zip(runs, grid, strict=True)]
        return Table(title, [MODEL, *map(Column, labels)], lines)
    lines = [Line([Cell(label), *row]) for label, *row in zip(labels, *grid, strict=True)]
    columns = [Column(run.label, model=run.model) for run in runs]
    return Table(title, [Column(field, kind="name"), *columns], lines)


def examples(benchmark: Benchmark) -> Table:
    shown = [(run, example) for run in benchmark.runs for example in run.examples]
    parts = [
        part
        for part in ("id", "question", "answer", "expected")
        if any(getattr(example, part) for _, example in shown)
    ]
    lines = [
        Line(
            [
                Cell(run.label),
                Cell(MEAN_CONFIDENCE.format(example.confidence), sort=example.confidence),
                *(Cell(getattr(example, part)) for part in parts),
            ],
            run.model,
        )
        for run, example in shown
    ]
    texts = [Column(part.capitalize(), kind="text") for part in parts]
    title = f"Wrong answers on {benchmark.label}"
    return Table(title, [MODEL, Column("Confidence"), *texts], lines)


def sources(files: Sequence[Source]) -> Table:
    counts = "Rows", "Ungraded", "No confidence", "Repeated", "Skipped"
    texts = (
        Column("File", kind="name"),
        Column("Format", kind="text"),
        Column("Fields", kind="text"),
    )
    lines = []
    for file in files:
        fields = (role if role == name else f"{role}: {name}" for role, name in file.fields.items())
        numbers = file.rows, file.ungraded, file.without_confidence, file.repeated, file.skipped
        tallies = (Cell(f"{n:,}", sort=n, tone="" if n else "faint") for n in numbers)
        lines.append(Line([Cell(file.path), Cell(file.format), Cell(", ".join(fields)), *tallies]))
    return Table("Sources", [*texts, *map(Column, counts)], lines)
