"""The tables of a report."""

from collections.abc import Sequence

from calibreport.analysis.metrics import (
    ABSENT,
    ACCURACY,
    AUROC,
    CALIBRATION_ERROR,
    MEAN_CONFIDENCE,
    OVERCONFIDENCE,
    RANDOM_BASELINE,
    SECONDARY,
    Metric,
)
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.results import Benchmark, Figures, Report, Run, Series, Threshold
from calibreport.analysis.wording import whole
from calibreport.read.answers import Source
from calibreport.read.text import counted
from calibreport.render.blocks import Cell, Column, Line, Table, Tone

MOSTLY_SCORED = 0.9
MOST_COLUMNS = 40
HOTTEST_ERROR = 0.8
SHORTEST_FULL_BAR = 0.3

_VERDICTS: dict[str, tuple[str, Tone]] = {
    "better": ("Better", "good"),
    "worse": ("Worse", "bad"),
    "indistinguishable": ("No clear difference", "warn"),
}
_MODEL = Column("Model", kind="name")


def leaderboard(benchmark: Benchmark) -> Table:
    largest = max(SHORTEST_FULL_BAR, *(run.calibration_error or 0 for run in benchmark.runs))
    columns = [
        Column("Rank", "The best place that the intervals allow, so close runs tie."),
        _MODEL,
        *map(_column, (ACCURACY, MEAN_CONFIDENCE, CALIBRATION_ERROR, RANDOM_BASELINE)),
        Column("Against random", "Whether the error is clearly below its random baseline.", "text"),
        _column(AUROC),
        Column("Rows scored", "Rows with both a grade and a confidence, of the rows read."),
    ]
    lines = []
    for place, run in enumerate(benchmark.runs):
        error = _estimate(run, CALIBRATION_ERROR)
        cells = [
            Cell(str(run.rank or ABSENT), sort=place),
            Cell(run.label),
            _accuracy(run),
            _plain(run, MEAN_CONFIDENCE)._replace(detail=_over_or_under(run)),
            error._replace(strong=True, bar=(error.sort or 0) / largest) if run.rank else error,
            _plain(run, RANDOM_BASELINE),
            _verdict(run),
            _plain(run, AUROC),
            _coverage(run),
        ]
        lines.append(Line(cells, run.model))
    return Table(benchmark.label, columns, lines)


def brief_leaderboard(benchmark: Benchmark) -> Table:
    """Narrow enough for a terminal."""
    table = leaderboard(benchmark)
    labels = (
        "Rank",
        "Model",
        "Accuracy",
        "Confidence",
        "Error",
        "Random",
        "Verdict",
        "AUROC",
        "Scored",
    )
    lines = [
        Line(
            [
                cell if label in ("Accuracy", "Error") else Cell(cell.text.removesuffix(" †"))
                for label, cell in zip(labels, line.cells, strict=True)
            ]
        )
        for line in table.lines
    ]
    columns = [old._replace(label=new) for old, new in zip(table.columns, labels, strict=True)]
    return Table(table.title, columns, lines)


def further_metrics(benchmark: Benchmark) -> Table:
    shown = (ACCURACY, AUROC, *SECONDARY)
    lines = [
        Line([Cell(run.label), *(_estimate(run, metric) for metric in shown)], run.model)
        for run in benchmark.runs
    ]
    return Table(f"More metrics on {benchmark.label}", [_MODEL, *map(_column, shown)], lines)


def thresholds(benchmark: Benchmark, options: ReportOptions) -> Table:
    columns = [Column(f"Confidence ≥ {100 * threshold:g}%") for threshold in options.threshold]
    lines = [
        Line(
            [
                Cell(run.label),
                Cell(ACCURACY.format(run.scored_accuracy), sort=run.scored_accuracy),
                *(_threshold(step, options.min_bin) for step in run.thresholds),
            ],
            run.model,
        )
        for run in benchmark.runs
        if run.scored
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
        errors = [_shaded(runs.get(benchmark.name)) for benchmark in benchmarks]
        lines.append(Line([Cell(series.label), *errors, mean, _difficulty(series)], series.model))
    return Table("Calibration error by model and benchmark", columns, lines)


def slices(benchmark: Benchmark, field: str) -> Table:
    """Runs against the field's values, with the longer of the two lists running down."""
    runs = benchmark.runs
    parts = [{part.label: part for part in run.slices if part.field == field} for run in runs]
    labels = sorted({label for own in parts for label in own})
    cells = [[_shaded(own.get(label), in_full=True) for label in labels] for own in parts]
    title = f"Calibration error by {field} on {benchmark.label}"
    if len(runs) > len(labels):
        lines = [Line([Cell(r.label), *row], r.model) for r, row in zip(runs, cells, strict=True)]
        return Table(title, [_MODEL, *map(Column, labels)], lines)
    lines = [Line([Cell(label), *row]) for label, *row in zip(labels, *cells, strict=True)]
    return Table(title, [Column(field, kind="name"), *(Column(run.label) for run in runs)], lines)


def examples(benchmark: Benchmark) -> Table:
    texts = [Column(label, kind="text") for label in ("Id", "Question", "Answer", "Expected")]
    lines = [
        Line(
            [
                Cell(run.label),
                Cell(MEAN_CONFIDENCE.format(each.confidence), sort=each.confidence),
                *map(Cell, (each.id, each.question, each.answer, each.expected)),
            ],
            run.model,
        )
        for run in benchmark.runs
        for each in run.examples
    ]
    return Table(
        f"Wrong answers on {benchmark.label}", [_MODEL, Column("Confidence"), *texts], lines
    )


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


def _column(metric: Metric) -> Column:
    return Column(metric.label, metric.explanation)


def _plain(figures: Figures, metric: Metric) -> Cell:
    value = figures.value(metric)
    return Cell(metric.format(value), sort=value)


def _estimate(figures: Figures, metric: Metric) -> Cell:
    return _plain(figures, metric)._replace(detail=metric.span(figures.interval(metric)))


def _accuracy(run: Run) -> Cell:
    cell = _plain(run, ACCURACY)
    if run.scored_accuracy is None or abs(run.scored_accuracy - (run.accuracy or 0)) <= 0.01:
        return cell
    return cell._replace(detail=f"{ACCURACY.format(run.scored_accuracy)} of scored")


def _over_or_under(run: Run) -> str:
    gap = run.overconfidence
    if gap is None or abs(gap) < 0.0005:
        return ""
    return f"{OVERCONFIDENCE.number(abs(gap))} {'over' if gap > 0 else 'under'}"


def _verdict(run: Run) -> Cell:
    if run.versus_random is None or run.random_margin is None:
        if run.scored:
            return Cell("Too few to judge", _only(run), tone="warn")
        return Cell("No confidence" if run.graded else "Nothing graded", tone="faint")
    word, tone = _VERDICTS[run.versus_random]
    margin = f"{CALIBRATION_ERROR.number(abs(run.random_margin))} "
    margin += "above" if run.random_margin > 0 else "below"
    return Cell(word + " †" * run.beats_random_without_skill, margin, run.random_margin, tone)


def _only(figures: Figures) -> str:
    noun = "answer" if figures.scored_questions == figures.scored else "question"
    return f"only {counted(figures.scored_questions, noun)}"


def _coverage(run: Run) -> Cell:
    gaps = (
        (run.rows - run.graded, "ungraded"),
        (run.presumed_wrong, "counted wrong"),
        (run.graded - run.presumed_wrong - run.scored, "no confidence"),
    )
    details = [f"{rows:,} {cause}" for rows, cause in gaps if rows]
    if run.scored_questions < run.scored:
        details.append(counted(run.scored_questions, "question"))
    cell = Cell(f"{run.scored:,} of {run.rows:,}", ", ".join(details), run.scored)
    if run.scored >= MOSTLY_SCORED * run.rows:
        return cell
    return cell._replace(tone="warn", bar=run.scored / run.rows)


def _threshold(step: Threshold, least_rows: int) -> Cell:
    if step.accuracy is None:
        return Cell(ABSENT, "answers none", tone="faint")
    if step.rows < least_rows:
        detail = f"only {counted(step.rows, 'answer')}"
        return Cell(ACCURACY.format(step.accuracy), detail, step.accuracy, "faint")
    share = whole(step.share) if step.share >= 0.005 else "under 1"
    detail = f"{ACCURACY.span(step.accuracy_interval)}, answers {share}%"
    return Cell(ACCURACY.format(step.accuracy), detail, step.accuracy)


def _shaded(figures: Figures | None, *, in_full: bool = False) -> Cell:
    if figures is None or figures.calibration_error is None:
        return Cell(ABSENT, tone="faint")
    cell = _plain(figures, CALIBRATION_ERROR)
    if figures.versus_random is None:
        return cell._replace(detail=_only(figures), tone="faint")
    detail = figures.says_and_scores.replace("%", "")
    if in_full:
        detail += f", AUROC {AUROC.format(figures.auroc)}, n = {figures.scored:,}"
    return cell._replace(
        detail=detail, heat=min(figures.calibration_error / HOTTEST_ERROR, 1) ** 0.75
    )


def _difficulty(series: Series) -> Cell:
    move = series.difficulty
    if move is None:
        return Cell(ABSENT, "no clearly harder set" if len(series.runs) > 1 else "", tone="faint")
    points = whole(move.confidence_drop)
    text = {"falls": f"Falls {points}", "rises": f"Rises {points}", "unclear": "No clear change"}
    detail = f"accuracy falls {whole(move.accuracy_drop)}"
    tone: Tone = "" if move.confidence == "falls" else "bad"
    return Cell(text[move.confidence], detail, move.confidence_drop, tone)
