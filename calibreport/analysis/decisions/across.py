"""What is decided across runs: the run to choose, where fits fail, and what to recheck."""

from collections.abc import Mapping, Sequence

from calibreport.analysis.decisions.fitting import Prover
from calibreport.analysis.decisions.results import Decisions, Leader
from calibreport.analysis.decisions.suspects import find_suspects
from calibreport.analysis.decisions.transfer import find_breaches
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.results import Benchmark, Run
from calibreport.answers import Answers, RunAnswers, RunName
from calibreport.stats.decisions.thresholds import DOUBT

USUAL_RISK = 0.05


def decide(
    answers: Answers,
    rows: Mapping[RunName, RunAnswers],
    benchmarks: Sequence[Benchmark],
    options: ReportOptions,
) -> Decisions:
    """`rows` holds what each run was measured on, which may be less than `answers` has."""
    leaders = (_leader(benchmark.scored_runs, rows, options.risk) for benchmark in benchmarks)
    return Decisions(
        leaders=tuple(filter(None, leaders)),
        breaches=find_breaches((run for each in benchmarks for run in each.runs), rows),
        suspects=find_suspects(answers, most=options.examples) if options.examples else (),
    )


def _leader(
    runs: Sequence[Run], rows: Mapping[RunName, RunAnswers], risks: Sequence[float]
) -> Leader | None:
    """At the risk nearest to the usual one or, if no run can meet that, at a higher one."""
    first = risks.index(min(risks, key=lambda risk: abs(risk - USUAL_RISK)))
    found = (_most_answered(runs, rows, index) for index in range(first, len(risks)))
    return next(filter(None, found), None)


def _most_answered(
    runs: Sequence[Run], rows: Mapping[RunName, RunAnswers], index: int
) -> Leader | None:
    """The best of several is flattered by chance, so the runs share the doubt between them."""
    best, most = None, 0.0
    for run in sorted(runs, key=lambda run: -run.guarantees[index].share):
        guarantee = run.guarantees[index]
        if guarantee.share <= most:
            break
        if len(runs) > 1:
            guarantee = Prover.of(rows[run.name]).guarantee(guarantee.risk, DOUBT / len(runs))
        if guarantee.share > most:
            best, most = Leader(*run.name, guarantee, len(runs)), guarantee.share
    return best
