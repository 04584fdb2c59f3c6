"""The tables that set one run against another."""

from collections.abc import Sequence

from msgspec.structs import replace

from calibreport.analysis.metrics import ABSENT, GATED, TESTED, Metric
from calibreport.analysis.results import Comparison, Names, Run
from calibreport.render.blocks import Cell, Column, Line, Table, Tone
from calibreport.render.tables import cells

BARS = "▁▂▃▄▅▆▇█"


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
    lines = []
    for pair in pairs:
        before, after = pair.before, pair.after
        name = names.run(after.model, after.variant)
        if (before.model, before.variant) != (after.model, after.variant):
            name = f"{names.run(before.model, before.variant)} → {name}"
        name += names.on(after.benchmark)
        spark = Cell(" → ".join(sparklines(before.histogram, after.histogram)))
        whole = replace(pair, changes={**pair.changes, **pair.whole})
        basis = "whole run" if pair.whole else _basis(pair)
        lines.append(Line([Cell(name, basis), *_change_cells(whole), spark], after.model))
        if pair.whole:
            shared = Cell(name, f"{pair.questions:,} shared questions")
            lines.append(Line([shared, *_change_cells(pair), Cell("")], after.model))
    spread = Column("Confidences, 0 to 100%", "Histograms before and after.", "spark")
    return Table(title, [Column("Run", kind="name"), *_change_columns(), spread], lines)


def unmatched(title: str, runs: Sequence[Run], names: Names) -> Table:
    columns = [Column("Run", kind="name"), *(Column(m.label) for m in GATED), Column("Rows scored")]
    lines = [
        Line(
            [
                Cell(names.run(run.model, run.variant) + names.on(run.benchmark)),
                *(cells.estimate(run, metric) for metric in GATED),
                Cell(f"{run.scored:,} of {run.rows:,}", sort=run.scored),
            ],
            run.model,
        )
        for run in runs
    ]
    return Table(title, columns, lines)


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
        return f"only {pair.questions:,} paired"
    return f"{pair.questions:,} paired" if pair.paired else "unpaired"


def _change_columns() -> list[Column]:
    columns = []
    for metric in TESTED:
        if metric in GATED:
            columns += [cells.column(metric), Column("Change")]
        else:
            columns.append(Column(f"{metric.label} change", metric.explanation))
    return columns


def _change_cells(pair: Comparison) -> list[Cell]:
    return [cell for metric in TESTED for cell in _cells(pair, metric)]


def _cells(pair: Comparison, metric: Metric) -> list[Cell]:
    change = pair.changes.get(metric.key)
    values = (
        (change.before, change.after)
        if change
        else (pair.before.value(metric), pair.after.value(metric))
    )
    both = Cell(" → ".join(map(metric.format, values)), sort=values[1])
    cell = Cell(ABSENT, tone="faint")
    if change:
        gain = change.significant * metric.direction * change.change
        tone: Tone = "good" if gain > 0 else "bad" if gain < 0 else ""
        text, detail = (
            metric.number(change.change, signed=True),
            metric.span(change.interval, signed=True),
        )
        cell = Cell(text, detail, change.change, tone, strong=change.significant)
    return [both, cell] if metric in GATED else [cell]
