"""What is missing or uneven in the results, for the reader to weigh the figures by."""

from collections.abc import Iterator
from typing import NamedTuple

from calibreport.analysis.results import ENOUGH_QUESTIONS, Benchmark, Report
from calibreport.analysis.wording import listing
from calibreport.render.tables.cells import MOSTLY_SCORED, only
from calibreport.text import counted

NEARLY_ALL = 0.95


class Caution(NamedTuple):
    lead: str
    rest: str = ""


def of_report(report: Report) -> list[str]:
    """Only what is grave enough to stand beside the headline."""
    runs, found = report.runs, []
    rows, scored = sum(run.rows for run in runs), sum(run.scored for run in runs)
    if scored < MOSTLY_SCORED * rows:
        some = f"Only {scored:,}" if scored else "None"
        found.append(f"{some} of {counted(rows, 'row')} have a grade and a confidence.")
    thin = [run for run in runs if run.is_thin]
    if len(thin) == 1:
        (run,) = thin
        where = report.names.on(run.benchmark) * (len(report.benchmarks) > 1)
        found.append(f"{run.label} has {only(run)}{where}.")
    elif thin:
        found.append(f"{len(thin):,} results rest on fewer than {ENOUGH_QUESTIONS} questions.")
    if skipped := sum(source.skipped for source in report.sources):
        found.append(f"Unreadable rows skipped: {skipped:,}.")
    if found and not report.options.common and any(each.differs for each in report.benchmarks):
        found.append("The models answered different questions.")
    return found


def of_benchmark(report: Report, benchmark: Benchmark) -> list[Caution]:
    runs = benchmark.runs
    rows, graded, scored, presumed = (
        sum(getattr(run, key) for run in runs)
        for key in ("rows", "graded", "scored", "presumed_wrong")
    )
    found = list(_overlap(benchmark, common=report.options.common))
    if rows > graded:
        lead = f"Ungraded: {rows - graded:,} of {counted(rows, 'row')}."
        found.append(Caution(lead, "They count neither as right nor as wrong."))
    if presumed:
        lead = f"Counted as wrong: {counted(presumed, 'row')} with no answer or no grade."
        found.append(Caution(lead, "They count towards accuracy only."))
    if unsure := graded - presumed - scored:
        lead = f"No confidence: {counted(unsure, 'graded row')}."
        found.append(Caution(lead, "They count towards accuracy only."))
    if thin := [run.label for run in runs if run.is_thin]:
        found.append(Caution("Too few answers to rank:", f"{listing(thin)}."))
    return found


def _overlap(benchmark: Benchmark, *, common: bool) -> Iterator[Caution]:
    if not benchmark.differs:
        return
    chance = "so gaps between them may come from the questions."
    if benchmark.overlap is None:
        yield Caution("The models answered different numbers of questions,", chance)
        return
    shared, total = benchmark.overlap.shared, benchmark.overlap.total
    if common:
        rest = f"Every figure uses the {shared:,} of {total:,} that all answered."
        yield Caution("Shared questions only.", rest)
    elif shared >= NEARLY_ALL * total:
        yield Caution(
            "Slightly different questions:", f"{shared:,} of {total:,} are shared by all."
        )
    else:
        rest = f"{f'{shared:,}' if shared else 'none'} of {total:,} are shared by all, {chance}"
        yield Caution("The models were scored on different questions:", rest)
