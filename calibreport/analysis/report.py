"""Assemble a Report from answers."""

from collections.abc import Iterable, Sequence

from calibreport.analysis.compare.judging import judge
from calibreport.analysis.compare.pairs import contrast
from calibreport.analysis.compare.variants import variant_pairs
from calibreport.analysis.decisions.across import decide
from calibreport.analysis.decisions.results import Decisions
from calibreport.analysis.findings.headlines import with_findings
from calibreport.analysis.leaderboard import leaderboard
from calibreport.analysis.measuring import measure_to_rank
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.ordering import natural_key
from calibreport.analysis.overview import overview
from calibreport.analysis.results import Benchmark, Names, Report
from calibreport.analysis.selection import allow_declining, keep_common, overlap
from calibreport.analysis.workload import for_each_run
from calibreport.answers import OWN_OUTPUT, Answers
from calibreport.errors import InputError
from calibreport.grouping import grouped
from calibreport.parallel.workers import Workers
from calibreport.text import clean

DEFAULT_TITLE = "Calibration report"


def analyse(
    answers: Answers,
    options: ReportOptions,
    workers: Workers | None = None,
    *,
    explain: bool = True,
) -> Report:
    """Measure and rank the runs. If `explain`, add comparisons, decisions and findings."""
    models = {run.name.model for run in answers.runs}
    names = Names(answers.presentation.names, models.pop() if len(models) == 1 else None)
    _check_distinct(answers, names)
    candidates = [run.name for run in answers.runs] if explain else []
    pairs = variant_pairs(candidates, options.baseline_variant)
    groups = grouped((run.name.benchmark, run) for run in answers.runs)
    rows = {
        run.name: run
        for group in groups.values()
        for run in allow_declining(keep_common(group) if options.common else group)
    }
    to_measure = [(run, options) for run in rows.values()]
    measured = for_each_run(measure_to_rank, to_measure, "Measuring", workers)
    entrants = grouped((each.run.benchmark, each) for each in measured)
    boards = {name: leaderboard(own, options, names) for name, own in entrants.items()}
    runs = {run.name: run for board, _ in boards.values() for run in board}
    tasks = [(rows[before], rows[after], options.bins) for before, after in pairs]
    contrasts = for_each_run(contrast, tasks, "Comparing", workers)
    judged = judge([(runs[before], runs[after]) for before, after in pairs], contrasts)
    compared = grouped((pair.after.benchmark, pair) for pair in judged)

    benchmarks = tuple(
        Benchmark(
            name=name,
            label=names(name),
            runs=boards[name][0],
            standings=boards[name][1],
            overlap=overlap(groups[name]),
            comparisons=tuple(compared[name]),
        )
        for name in _in_order(boards, list(names.shown))
    )
    series, standings = overview(benchmarks, names)
    # A site that lies among the data must not make the next build differ.
    reasons = sorted(why for why in answers.passed_over.values() if why != OWN_OUTPUT)
    report = Report(
        title=clean(options.title or "") or answers.presentation.title or DEFAULT_TITLE,
        notes=answers.presentation.notes,
        names=names,
        options=options,
        benchmarks=benchmarks,
        overview=series,
        standings=standings,
        decisions=decide(answers, rows, benchmarks, options) if explain else Decisions(),
        answers=answers,
        sources=answers.sources,
        passed_over={f"file {number}": why for number, why in enumerate(reasons, 1)},
    )
    return with_findings(report) if explain else report


def _check_distinct(answers: Answers, names: Names) -> None:
    for own_names in zip(*(run.name for run in answers.runs), strict=True):
        owners: dict[str, str] = {}
        for name in filter(None, own_names):
            if (other := owners.setdefault(names(name), name)) != name:
                raise InputError(
                    f"calibreport.toml would show both {other!r} and {name!r} as {names(name)!r}. "
                    "Give them different display names or, to make them one, use `set`."
                )


def _in_order(benchmarks: Iterable[str], named: Sequence[str]) -> list[str]:
    """Those that have display names come in the order of those names, then the rest."""
    position = {name: index for index, name in enumerate(named)}
    return sorted(benchmarks, key=lambda name: (position.get(name, len(named)), natural_key(name)))
