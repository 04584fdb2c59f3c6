"""Warn where a winner owes its place to the questions that it was scored on."""

from collections.abc import Mapping, Sequence

from calibreport.analysis.measuring import measurements
from calibreport.analysis.metrics import Metric
from calibreport.analysis.results import ENOUGH_QUESTIONS, Report, Run
from calibreport.analysis.selection import keep_common
from calibreport.answers import RunName

OnShared = Mapping[RunName, Mapping[Metric, float | None]]


def on_shared_questions(report: Report, metrics: Sequence[Metric]) -> OnShared:
    """The figures that `common` would give, for the runs that it would change."""
    as_read = {answers.name: answers for answers in report.answers.runs}
    figures = {}
    for benchmark in () if report.options.common else report.benchmarks:
        group, overlap = [as_read[run.name] for run in benchmark.runs], benchmark.overlap
        if not overlap or not ENOUGH_QUESTIONS <= overlap.shared < overlap.total:
            continue
        if all(answers.presumed_wrong is None for answers in group):
            for answers in keep_common(group):
                found = measurements(answers)
                figures[answers.name] = {
                    metric: found[metric.rows].value(metric)
                    for metric in metrics
                    if metric.rows in found
                }
    return figures


def winner_caveat(entrants: Mapping[str, Sequence[Run]], metric: Metric, shared: OnShared) -> str:
    """`entrants` are the runs that each label is judged on, with the winner first."""
    scores = {}
    for label, runs in entrants.items():
        values = [shared.get(run.name, {}).get(metric, run.value(metric)) for run in runs]
        scores[label] = round(sum(-1e9 if v is None else metric.direction * v for v in values), 9)
    first = max(scores, key=scores.__getitem__)
    if first == next(iter(entrants)):
        return ""
    best = "highest" if metric.direction > 0 else "lowest"
    return f"On the questions that all share, {first} has the {best} {metric.noun}."
