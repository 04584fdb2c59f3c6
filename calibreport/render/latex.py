"""Tables for LaTeX. They need the booktabs package, and no other."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from calibreport.analysis.metrics import METRICS, Metric
from calibreport.analysis.results import Benchmark, Figures, Report, Run
from calibreport.answers import UNNAMED_BENCHMARK
from calibreport.grouping import grouped
from calibreport.render import escape
from calibreport.render.blocks import Table
from calibreport.render.tables import cells

_ARROWS = {1: r"$\uparrow$", -1: r"$\downarrow$", 0: ""}
_OPENING = r"""% Needs \usepackage{booktabs}. With graphicx too, it shrinks to fit the line.
% For the caption: small type gives 95% intervals. Bold is clearly the best, by paired tests.
\begingroup\setlength{\tabcolsep}{4pt}\providecommand{\resizebox}[3]{#3}%
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
"""

Shown = list[tuple[Benchmark, Run | None]]
"""One model's run on each benchmark."""


def tabular(table: Table) -> str:
    """Any table, as it stands."""
    header = [column.label for column in table.columns]
    body = [
        [f"{c.text} ({c.detail})" if c.detail else c.text for c in line.cells]
        for line in table.lines
    ]
    first, *rest = (_row(list(map(escape.latex, row))) for row in [header, *body])
    alignment = "".join("r" if column.kind == "number" else "l" for column in table.columns)
    return f"% {table.title}\n{_ruled(alignment, [first], rest)}\n"


def paper_table(report: Report) -> str:
    """The chosen columns, with a line for each model and the benchmarks side by side."""
    metrics = [METRICS[key] for key in report.options.columns]
    count = len(report.benchmarks)
    upper, lower = zip(*map(_heading, metrics), strict=True)
    header = [_row(["", *upper * count]), _row(["Model", *lower * count])]
    if [each.label for each in report.benchmarks] != [UNNAMED_BENCHMARK]:
        header[:0] = _spanners(report.benchmarks, len(metrics))
    several = len({run.variant for run in report.runs}) > 1
    body = []
    for (model, variant), shown in _by_model(report):
        name = report.names.run(model, variant if several else None)
        figures = [
            _cell(run, m, bold=bool(run and cells.wins(b, run, m)))
            for b, run in shown
            for m in metrics
        ]
        body += _lines(escape.latex(name), figures)
        body += _slice_lines(shown, metrics)
    return _OPENING + _ruled("l" + "c" * len(metrics) * count, header, body) + "}\\endgroup\n"


def _by_model(report: Report) -> list[tuple[tuple[str, str | None], Shown]]:
    """Those on most benchmarks first, and then by their mean place."""
    every = [each for benchmark in report.benchmarks for each in enumerate(benchmark.runs)]
    places = grouped(((run.model, run.variant), place) for place, run in every)
    runs = {((run.model, run.variant), run.benchmark): run for _, run in every}
    order = sorted(places, key=lambda name: (-len(places[name]), fmean(places[name])))
    return [(name, [(b, runs.get((name, b.name))) for b in report.benchmarks]) for name in order]


def _slice_lines(shown: Shown, metrics: Sequence[Metric]) -> Iterator[str]:
    parts = [{(p.field, p.label): p for p in (run.slices if run else ())} for _, run in shown]
    for field, label in dict.fromkeys(key for own in parts for key in own):
        figures = [_cell(own.get((field, label)), metric) for own in parts for metric in metrics]
        yield from _lines(rf"\quad {escape.latex(f'{field}: {label}')}", figures)


def _heading(metric: Metric) -> tuple[str, str]:
    """On two lines, to keep the column narrow."""
    first, *rest = escape.latex(metric.label).rsplit(" ", 1)
    unit = r"(\%)" if metric.unit in ("percent", "points") else ""
    return first, " ".join(filter(None, [*rest, unit, _ARROWS[metric.direction]]))


def _spanners(benchmarks: Sequence[Benchmark], width: int) -> list[str]:
    names = [rf"\multicolumn{{{width}}}{{c}}{{{escape.latex(b.label)}}}" for b in benchmarks]
    firsts = range(2, 2 + width * len(benchmarks), width)
    return [_row(["", *names]), "".join(rf"\cmidrule(lr){{{n}-{n + width - 1}}}" for n in firsts)]


def _cell(figures: Figures | None, metric: Metric, *, bold: bool = False) -> tuple[str, str]:
    """The value, and what goes under it."""
    if figures is None or (value := figures.value(metric)) is None:
        return "--", ""
    text = escape.latex(metric.number(value))
    ends = escape.latex(", ".join(map(metric.number, figures.interval(metric) or ())))
    under = " ".join(filter(None, [ends and f"[{ends}]", cells.note(figures, metric)]))
    return rf"\textbf{{{text}}}" if bold else text, under and rf"{{\scriptsize {under}}}"


def _lines(name: str, figures: Sequence[tuple[str, str]]) -> list[str]:
    values, under = zip(*figures, strict=True)
    if not any(under):
        return [_row([name, *values])]
    return [_row([name, *values]) + "[-3pt]", _row(["", *under]) + "[2pt]"]


def _row(texts: Sequence[str]) -> str:
    return " & ".join(texts) + r" \\"


def _ruled(alignment: str, header: Sequence[str], body: Sequence[str]) -> str:
    lines = r"\toprule", *header, r"\midrule", *body, r"\bottomrule"
    return "\n".join([rf"\begin{{tabular}}{{{alignment}}}", *lines, r"\end{tabular}"])
