"""A report as text for standard output."""

import textwrap
from collections.abc import Iterator

from calibreport.analysis.options import THRESHOLDS
from calibreport.analysis.results import Report
from calibreport.render import data
from calibreport.render.blocks import Table
from calibreport.render.tables import changes as change_tables
from calibreport.render.tables import plain
from calibreport.render.tables import runs as tables
from calibreport.render.tables.cells import NO_SKILL


def printed(report: Report, form: str, *, every_table: bool) -> str:
    match form:
        case "json":
            return data.report_json(report)
        case "csv":
            return data.to_csv(
                data.part_records(report.runs, "slices") or data.run_records(report.runs)
            )
        case "markdown":
            from calibreport.render.comment import report_markdown  # Only this needs Jinja.

            return report_markdown(report)
        case "latex":
            return "\n".join(map(plain.to_latex, _tables(report, every_table)))
    findings = "\n".join(
        textwrap.fill(f"- {finding.text}", 100, subsequent_indent="  ", break_on_hyphens=False)
        for finding in report.findings
    )
    footnote = NO_SKILL * any(run.beats_random_without_skill for run in report.runs)
    parts = [*map(plain.to_text, _tables(report, every_table)), footnote, findings]
    return "\n\n".join(filter(None, parts)) + "\n"


def _tables(report: Report, every_table: bool) -> Iterator[Table]:
    for benchmark in report.benchmarks:
        yield tables.leaderboard(benchmark, brief=True)
        if every_table:
            yield tables.further_metrics(benchmark)
        if every_table or report.options.threshold != THRESHOLDS:
            yield tables.thresholds(benchmark, report.options)
        if benchmark.comparisons:
            yield change_tables.variant_changes(benchmark.comparisons, report.names)
        for field in benchmark.slice_findings:
            yield tables.slices(benchmark, field)
        if any(run.examples for run in benchmark.runs):
            yield tables.examples(benchmark)
