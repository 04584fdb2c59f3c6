"""What changed between two sets of results, such as a base branch's and a pull request's."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from calibreport.analysis.compare.failures import Failure, limit_failures, losses, regressions
from calibreport.analysis.compare.gates import Gates
from calibreport.analysis.compare.pairs import SHARE_TO_PAIR_REVISIONS, contrast, judge
from calibreport.analysis.metrics import COMPARED
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.report import analyse
from calibreport.analysis.results import Comparison, Report, Run
from calibreport.analysis.spread import spread
from calibreport.answers import Answers, RunAnswers
from calibreport.parallel.workers import Workers

Verdict = Literal[
    "worse", "better", "mixed", "changed", "unchanged", "incomplete", "nothing_to_compare"
]


class Revision(Struct, frozen=True):
    head: Report
    gates: Gates
    comparisons: tuple[Comparison, ...]
    """Real changes first, the worst at the top."""
    added: tuple[Run, ...]
    lost: tuple[Run, ...]
    losses: tuple[Failure, ...]
    """Runs and rows that have gone, whether or not a gate is set."""
    failures: tuple[Failure, ...]

    @property
    def verdict(self) -> Verdict:
        signs = {sign for pair in self.comparisons for sign in _signs(pair)}
        if -1 in signs or any(failure.gate == "regression" for failure in self.failures):
            return "mixed" if 1 in signs else "worse"
        if self.losses:
            return "incomplete"
        if not self.comparisons:
            return "nothing_to_compare"
        return "better" if 1 in signs else "changed" if signs else "unchanged"


def revise(base: Answers, head: Answers, gates: Gates, workers: Workers | None = None) -> Revision:
    before, after = (
        analyse(answers, ReportOptions(), workers, compare_variants=False)
        for answers in (base, head)
    )
    old, new = ({run.name: run for run in report.runs} for report in (before, after))
    matches = _match(base.runs, head.runs)
    pairs = [(old[first.name], new[second.name]) for first, second in matches]
    tasks = [
        (first, second, SHARE_TO_PAIR_REVISIONS if first.has_ids and second.has_ids else None)
        for first, second in matches
    ]
    contrasts = spread(contrast, tasks, "Comparing", workers)
    for first, second in matches:
        del old[first.name], new[second.name]

    gone = tuple(losses(pairs, list(old.values()), after.names))
    failures = tuple(limit_failures(after, gates))
    if gates.fail_on_regression:
        worse = regressions([run for _, run in pairs], contrasts, gates.tolerance, after.names)
        failures = (*worse, *gone, *failures)
    return Revision(
        head=after,
        gates=gates,
        comparisons=tuple(sorted(judge(pairs, contrasts), key=_prominence)),
        added=tuple(new.values()),
        lost=tuple(old.values()),
        losses=gone,
        failures=failures,
    )


def _match(
    base: Sequence[RunAnswers], head: Sequence[RunAnswers]
) -> list[tuple[RunAnswers, RunAnswers]]:
    if len(base) == len(head) == 1:
        return [(base[0], head[0])]
    earlier = {run.name: run for run in base}
    return [(earlier[run.name], run) for run in head if run.name in earlier]


def _signs(pair: Comparison) -> set[int]:
    """For each real change: 1 if for the better, −1 if for the worse, 0 if neither."""
    return {
        metric.direction * (1 if change.change > 0 else -1)
        for metric in COMPARED
        if (change := pair.significant(metric))
    }


def _prominence(pair: Comparison) -> tuple[int, float]:
    changes = [pair.changes[metric.key] for metric in COMPARED[:2] if metric.key in pair.changes]
    signs = _signs(pair)
    tier = 0 if -1 in signs else 1 if signs else 2
    return tier, -max((abs(change.change) for change in changes), default=0)
