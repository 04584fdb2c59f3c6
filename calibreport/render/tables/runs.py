"""The tables of a report."""

from collections.abc import Sequence

from calibreport.analysis.metrics import (
    ACCURACY,
    AUROC,
    CALIBRATION_ERROR,
    HEADLINE,
    MEAN_CONFIDENCE,
    METRICS,
    RANDOM_BASELINE,
    SECONDARY,
    Metric,
)
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.ordering import natural_key
from calibreport.analysis.results import Benchmark, Report
from calibreport.answers import Source
from calibreport.render.blocks import Cell, Column, Line, Table
from calibreport.render.tables import cells

MOST_COLUMNS = 40
SHORTEST_FULL_BAR = 0.3

_MODEL = Column("Model", kind="name")
_RANK = Column("Rank", "The place by estimate, and the places that the tests leave open.")
_AGAINST_RANDOM = Column("Against random", "Whether the error is clearly below random's.", "text")
_SCORED = Column("Rows scored", "Rows with both a grade and a confidence, of the rows read.")
_BRIEF_LABELS = {
    MEAN_CONFIDENCE.label: "Confidence",
    CALIBRATION_ERROR.label: "Error",
    RANDOM_BASELINE.label: "Random",
    _AGAINST_RANDOM.label: "Verdict",
    _SCORED.label: "Scored",
}


def leaderboard(benchmark: Benchmark, *, brief: bool = False) -> Table:
    """If `brief`, it is narrow enough for a terminal."""
    runs, labels = benchmark.runs, _BRIEF_LABELS if brief else {}
    largest = max(SHORTEST_FULL_BAR, *(run.calibration_error or 0 for run in runs))
    columns = {
        _RANK: [cells.position(run)._replace(sort=place) for place, run in enumerate(runs)],
        _MODEL: [Cell(run.label) for run in runs],
    }
    for metric in HEADLINE:
        columns[cells.column(metric)] = [cells.headline(run, metric, largest) for run in runs]
        if metric is RANDOM_BASELINE:
            columns[_AGAINST_RANDOM] = list(map(cells.against_random, runs))
    columns[_SCORED] = list(map(cells.coverage, runs))
    for column, own in columns.items():
        if brief and column.label not in (_RANK.label, ACCURACY.label, CALIBRATION_ERROR.label):
            columns[column] = [Cell(cell.text) for cell in own]
    lines = [Line(row, run.model) for run, *row in zip(runs, *columns.values(), strict=True)]
    headers = [each._replace(label=labels.get(each.label, each.label)) for each in columns]
    return Table(benchmark.label, headers, lines)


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
    return Table(title, [_RANK, _MODEL, *map(cells.column, metrics)], lines)


def further_metrics(
    benchmark: Benchmark, metrics: Sequence[Metric] = (ACCURACY, AUROC, *SECONDARY)
) -> Table:
    """Those of `metrics` that any run has."""
    shown = [m for m in metrics if any(run.value(m) is not None for run in benchmark.runs)]
    lines = [
        Line([Cell(run.label), *(cells.estimate(run, metric) for metric in shown)], run.model)
        for run in benchmark.runs
    ]
    return Table(f"More metrics on {benchmark.label}", [_MODEL, *map(cells.column, shown)], lines)


def thresholds(benchmark: Benchmark, options: ReportOptions) -> Table:
    columns = [Column(f"Confidence ≥ {100 * threshold:g}%") for threshold in options.threshold]
    lines = [
        Line(
            [
                Cell(run.label),
                Cell(ACCURACY.format(run.scored_accuracy), sort=run.scored_accuracy),
                *(cells.threshold(step, options.min_bin) for step in run.thresholds),
            ],
            run.model,
        )
        for run in benchmark.scored_runs
    ]
    title = f"Accuracy by threshold on {benchmark.label}"
    return Table(title, [_MODEL, Column("All scored answers"), *columns], lines)


def overview(report: Report) -> Table:
    benchmarks = report.benchmarks[:MOST_COLUMNS]
    columns = [
        _MODEL,
        *(Column(benchmark.label) for benchmark in benchmarks),
        Column("Mean error", "Over all the benchmarks, with equal weights."),
        Column("Confidence on the hardest", "Against the model's easiest benchmark.", "text"),
    ]
    lines = []
    for series in report.overview:
        runs = {run.benchmark: run for run in series.runs}
        mean = Cell(
            CALIBRATION_ERROR.format(series.mean_error),
            CALIBRATION_ERROR.span(series.mean_error_interval),
            series.mean_error,
            strong=series.mean_error is not None,
        )
        errors = [cells.shaded(runs.get(benchmark.name)) for benchmark in benchmarks]
        lines.append(
            Line([Cell(series.label), *errors, mean, cells.difficulty(series)], series.model)
        )
    return Table("Calibration error by model and benchmark", columns, lines)


def slices(benchmark: Benchmark, field: str, columns: Sequence[str] = ()) -> Table:
    """Runs against the field's values, with the longer of the two lists running down. With
    `columns`, those metrics for each run and value."""
    runs, metrics = benchmark.runs, [METRICS[key] for key in columns]
    if metrics:
        lines = [
            Line([Cell(run.label), Cell(part.label), *(cells.estimate(part, m) for m in metrics)])
            for run in runs
            for part in run.slices
            if part.field == field
        ]
        headers = [_MODEL, Column(field, kind="name"), *map(cells.column, metrics)]
        return Table(f"{benchmark.label}, by {field}", headers, lines)
    parts = [{part.label: part for part in run.slices if part.field == field} for run in runs]
    labels = sorted({label for own in parts for label in own}, key=natural_key)
    grid = [[cells.shaded(own.get(label), in_full=True) for label in labels] for own in parts]
    title = f"Calibration error by {field} on {benchmark.label}"
    if len(runs) > len(labels):
        lines = [Line([Cell(r.label), *own], r.model) for r, own in zip(runs, grid, strict=True)]
        return Table(title, [_MODEL, *map(Column, labels)], lines)
    lines = [Line([Cell(label), *row]) for label, *row in zip(labels, *grid, strict=True)]
    return Table(title, [Column(field, kind="name"), *(Column(run.label) for run in runs)], lines)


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
    return Table(title, [_MODEL, Column("Confidence"), *texts], lines)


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
