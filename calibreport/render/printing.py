"""A report as text for standard output."""

import textwrap
from collections.abc import Callable

from calibreport.analysis.results import Report
from calibreport.render import change_tables, data, plain, tables
from calibreport.render.blocks import Table


def _table(report: Report) -> str:
    parts: list[str] = []
    for benchmark in report.benchmarks:
        shown: list[Table] = [tables.brief_leaderboard(benchmark)]
        if benchmark.comparisons:
            shown.append(change_tables.variant_changes(benchmark.comparisons, report.names))
        shown += [tables.slices(benchmark, field) for field in benchmark.slice_findings]
        parts += map(plain.to_text, shown)
    findings = [
        textwrap.fill(f"- {finding.text}", 100, subsequent_indent="  ", break_on_hyphens=False)
        for finding in report.findings
    ]
    return "\n\n".join(filter(None, [*parts, "\n".join(findings)])) + "\n"


def _csv(report: Report) -> str:
    return data.to_csv(data.part_records(report.runs, "slices") or data.run_records(report.runs))


def _markdown(report: Report) -> str:
    from calibreport.render.comment import report_markdown  # Only this format needs Jinja.

    return report_markdown(report)


def _latex(report: Report) -> str:
    return "\n".join(plain.to_latex(tables.brief_leaderboard(each)) for each in report.benchmarks)


FORMATS: dict[str, Callable[[Report], str]] = {
    "table": _table,
    "json": data.report_json,
    "csv": _csv,
    "markdown": _markdown,
    "latex": _latex,
}
