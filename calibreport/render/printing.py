"""A report as text for standard output."""

import textwrap
from collections.abc import Iterator

from calibreport.analysis.metrics import FAMILIES
from calibreport.analysis.options import THRESHOLDS
from calibreport.analysis.results import Benchmark, Report
from calibreport.render import data, latex
from calibreport.render.blocks import Table
from calibreport.render.tables import changes as change_tables
from calibreport.render.tables import decisions, plain
from calibreport.render.tables import runs as tables
from calibreport.render.tables.cells import NO_SKILL


def printed(
    report: Report, form: str, *, every_table: bool = False, width: int | None = None
) -> str:
    columns, runs = report.options.columns, report.runs
    match form:
        case "json":
            return data.report_json(report, columns)
        case "csv":
            records = data.slice_records(runs, columns) or data.run_records(runs, columns)
            return data.to_csv(records)
        case "markdown":
            return _markdown(report, every_table)
        case "latex" if columns:
            return latex.paper_table(report)
        case "latex":
            return "\n".join(map(latex.tabular, _tables(report, every_table)))
    parts = [plain.to_text(table, width) for table in _tables(report, every_table)]
    if not columns:
        parts += [NO_SKILL * any(run.beats_random_without_skill for run in runs), _findings(report)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _findings(report: Report) -> str:
    return "\n".join(
        textwrap.fill(f"- {finding.text}", 100, subsequent_indent="  ", break_on_hyphens=False)
        for finding in report.findings
    )


def _markdown(report: Report, every_table: bool) -> str:
    from calibreport.render import comment  # Only this format needs Jinja.

    if not report.options.columns:
        return comment.report_markdown(report)
    return decisions.printed(list(_tables(report, every_table)), "markdown")


def _tables(report: Report, every_table: bool) -> Iterator[Table]:
    options = report.options
    for benchmark in report.benchmarks:
        if options.columns:
            yield tables.chosen_metrics(benchmark, options)
        else:
            yield tables.leaderboard(benchmark, options)
        if every_table:
            yield from _families(benchmark)
        if every_table or options.threshold != THRESHOLDS:
            yield tables.thresholds(benchmark, options)
        yield from decisions.of_benchmark(benchmark, report, every_table)
        if benchmark.comparisons and not options.columns:
            yield change_tables.variant_changes(benchmark.comparisons, report.names)
        for field in options.by:
            yield tables.slices(benchmark, field, options.columns)
        if any(run.examples for run in benchmark.runs):
            yield tables.examples(benchmark)
    if every_table and report.decisions.breaches:
        yield decisions.breaches(report)


def _families(benchmark: Benchmark) -> Iterator[Table]:
    for title, family in FAMILIES.items():
        table = tables.further_metrics(benchmark, [metric for metric in family if metric.shown])
        if len(table.columns) > 1:
            yield table._replace(title=f"{title}, on {benchmark.label}")
