"""The tables that set one run against another."""

from collections.abc import Iterator, Sequence

from calibreport.analysis.findings.comparisons import amount, as_whole, gain, run_on
from calibreport.analysis.findings.matchups import place_of
from calibreport.analysis.metrics import ABSENT, COMPARABLE, GATED, TESTED, Metric
from calibreport.analysis.results import Benchmark, Comparison, Names, Run
from calibreport.render.blocks import Cell, Column, Line, Table, Tone
from calibreport.render.tables import cells
from calibreport.text import counted

BARS = "▁▂▃▄▅▆▇█"
_TONES: dict[int, Tone] = {1: "good", -1: "bad", 0: ""}


def variant_changes(pairs: Sequence[Comparison], names: Names) -> Table:
    lines = []
    for pair in pairs:
        switch = f"{names(pair.before.variant)} → {names(pair.after.variant)}"
        name = Cell(names(pair.after.model), f"{switch}, {_basis(pair)}")
        if names.only_model:
            name = Cell(switch, _basis(pair))
        lines.append(Line([name, *_change_cells(pair)], pair.after.model))
    title = f"Changes by variant on {names(pairs[0].after.benchmark)}"
    return Table(
        title,
        [Column("Variant" if names.only_model else "Model", kind="name"), *_change_columns()],
        lines,
    )


def run_changes(title: str, pairs: Sequence[Comparison], names: Names) -> Table:
    """A line for each whole run and, where that tells another story, one for like with like."""
    others = [metric for metric in TESTED if metric not in GATED]
    has_others = any(
        view.significant(metric)
        for pair in pairs
        for view in (pair, as_whole(pair))
        for metric in others
    )
    has_changed = any(pair.has_changed for pair in pairs)

    def line(name: Cell, view: Comparison, spark: str, neutral: bool = False) -> Line:
        also = [
            f"{metric.noun} {_change(view, metric).text}"
            for metric in others
            if view.significant(metric)
        ]
        row = [name, *(_move(view, metric, neutral) for metric in GATED)]
        return Line(
            [*row, *[Cell(", ".join(also))] * has_others, *[Cell(spark)] * has_changed],
            view.after.model,
        )

    lines = []
    for pair in pairs:
        name, whole = _name(pair, names), as_whole(pair)
        spark = " → ".join(sparklines(pair.before.histogram, pair.after.histogram))
        if _tells_two_stories(pair):
            sizes = " → ".join(
                dict.fromkeys(f"{run.questions:,}" for run in (pair.before, pair.after))
            )
            lines.append(
                line(Cell(name, f"whole run, {sizes} questions"), whole, spark, neutral=True)
            )
            lines.append(line(Cell(f"↳ {pair.questions:,} shared questions"), pair, ""))
        else:
            lines.append(line(Cell(name, _basis(pair)), whole, spark))
    columns = [
        Column("Run", kind="name"),
        *map(cells.column, GATED),
        *[Column("Also changed", kind="text")] * has_others,
        *[Column("Confidences", "From 0 to 100%, before and after.", "spark")] * has_changed,
    ]
    return Table(title, columns, lines)


def every_change(pairs: Sequence[Comparison], names: Names) -> Table:
    lines = [
        Line(
            [Cell(_name(pair, names)), *(_change(as_whole(pair), m) for m in COMPARABLE)],
            pair.after.model,
        )
        for pair in pairs
    ]
    return Table(
        "Every change", [Column("Run", kind="name"), *map(cells.column, COMPARABLE)], lines
    )


def matchup(
    pairs: Sequence[Comparison], metric: Metric, models: tuple[str, str], names: Names
) -> Table:
    lines = []
    for pair in pairs:
        change, way = pair.changes.get(metric.key), metric.direction or 1
        lead = Cell(ABSENT, tone="faint")
        if change and change.significant:
            lead = Cell(models[way * change.change > 0], strong=True)
        elif change:
            seen = f"{amount(metric, change.detectable)} would show" if change.detectable else ""
            lead = Cell("Too close" if any(change.interval) else "The same", seen, tone="faint")
        row = [
            Cell(place_of(pair, names), _basis(pair)),
            *(Cell(metric.format(value), sort=value) for value in _values(pair, metric)),
            _change(pair, metric)._replace(strong=False, tone=""),
            lead,
        ]
        lines.append(Line(row))
    last = Column("Better" if metric.direction else "Higher", kind="text")
    columns = [Column("Benchmark", kind="name"), *map(Column, models), Column("Gap"), last]
    return Table(metric.label, columns, lines)


def unmatched(
    title: str, runs: Sequence[Run], names: Names, boards: Sequence[Benchmark] = ()
) -> Table:
    """With `boards`, each run's position on its own."""
    ranked = {board.name: sum(run.position is not None for run in board.runs) for board in boards}

    def position(run: Run) -> Cell:
        cell = cells.position(run)
        return (
            cell._replace(text=f"{cell.text} of {ranked[run.benchmark]:,}")
            if run.position
            else cell
        )

    lines = [
        Line(
            [
                Cell(run_on(run, names)),
                *([position(run)] if boards else []),
                *(cells.estimate(run, metric) for metric in GATED),
                Cell(f"{run.scored:,} of {run.rows:,}", sort=run.scored),
            ],
            run.model,
        )
        for run in runs
    ]
    place = [Column("Position", "By calibration error, with the places that it could hold.")]
    columns = [*place * bool(boards), *map(cells.column, GATED), Column("Rows scored")]
    return Table(title, [Column("Run", kind="name"), *columns], lines)


def sparklines(*histograms: Sequence[float]) -> list[str]:
    """On one scale, with the lowest bar kept for an empty bin.

    >>> sparklines([0, 0.01, 0.99], [0.5, 0.5, 0])
    ['▁▂█', '▅▅▁']
    """
    tallest = max(map(max, histograms)) or 1
    return [
        "".join(BARS[1 + round(6 * share / tallest) if share else 0] for share in histogram)
        for histogram in histograms
    ]


def _basis(pair: Comparison) -> str:
    if pair.is_partial:
        return f"only {counted(pair.questions, 'shared question')}"
    return counted(pair.questions, "question") if pair.paired else "unpaired"


def _name(pair: Comparison, names: Names) -> str:
    sides = dict.fromkeys(names.run(run.model, run.variant) for run in (pair.before, pair.after))
    return " → ".join(sides) + names.on(pair.after.benchmark)


def _tells_two_stories(pair: Comparison) -> bool:
    return any(
        shared.significant != whole.significant or abs(shared.change - whole.change) >= 0.01
        for metric in TESTED
        if (shared := pair.changes.get(metric.key)) and (whole := pair.whole.get(metric.key))
    )


def _change_columns() -> list[Column]:
    columns = []
    for metric in TESTED:
        if metric in GATED:
            columns += [cells.column(metric), Column("Change")]
        else:
            columns.append(Column(f"{metric.label} change", metric.explanation))
    return columns


def _change_cells(pair: Comparison) -> Iterator[Cell]:
    for metric in TESTED:
        if metric in GATED:
            yield Cell(_both(pair, metric), sort=_values(pair, metric)[1])
        yield _change(pair, metric)


def _values(pair: Comparison, metric: Metric) -> tuple[float | None, float | None]:
    if change := pair.changes.get(metric.key):
        return change.before, change.after
    return pair.before.value(metric), pair.after.value(metric)


def _both(pair: Comparison, metric: Metric) -> str:
    return " → ".join(map(metric.format, _values(pair, metric)))


def _change(pair: Comparison, metric: Metric) -> Cell:
    change = pair.changes.get(metric.key)
    if change is None:
        return Cell(ABSENT, tone="faint")
    text, span = (
        metric.number(change.change, signed=True),
        metric.span(change.interval, signed=True),
    )
    return Cell(text, span, change.change, _TONES[gain(pair, metric)], strong=change.significant)


def _move(pair: Comparison, metric: Metric, neutral: bool) -> Cell:
    """Both values, and the change's interval: in words if it is clear, `neutral` ones if asked."""
    cell, change = _change(pair, metric), pair.changes.get(metric.key)
    detail = cell.detail if change and any(change.interval) else ""
    if change and (way := gain(pair, metric)):
        low, high = sorted(map(abs, change.interval))
        word = ("down", "up")[change.change > 0] if neutral else ("worse", "better")[way > 0]
        detail = f"{word} by {metric.span((low, high))}"
    return cell._replace(text=_both(pair, metric), detail=detail)
