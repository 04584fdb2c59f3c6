"""What changed between two sets of results, such as a base branch's and a pull request's."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Literal

from msgspec import Struct

from calibreport.analysis.compare.failures import Failure, failure, file_failure, limit_failures
from calibreport.analysis.compare.gates import Gates
from calibreport.analysis.compare.judging import judge
from calibreport.analysis.compare.losses import loss
from calibreport.analysis.compare.options import CompareOptions
from calibreport.analysis.compare.pairs import full_contrast
from calibreport.analysis.compare.regressions import clearly_worse, regressions
from calibreport.analysis.findings.revisions import notes, signs_of, summary
from calibreport.analysis.metrics import GATED, TESTED, Metric
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.report import analyse
from calibreport.analysis.results import Comparison, Report, Run
from calibreport.analysis.workload import for_each_run
from calibreport.answers import Answers, RunAnswers
from calibreport.parallel.workers import Workers
from calibreport.read.sources.inputs import EMPTY

Verdict = Literal[
    "worse", "better", "mixed", "changed", "unchanged", "incomplete", "nothing_to_compare"
]
_USUAL = CompareOptions()


class Revision(Struct, frozen=True):
    head: Report
    gates: Gates
    comparisons: tuple[Comparison, ...]
    """Real changes first, the worst at the top."""
    added: tuple[Run, ...] = ()
    lost: tuple[Run, ...] = ()
    losses: tuple[Failure, ...] = ()
    """Runs and rows that have gone, whether or not a gate is set."""
    failures: tuple[Failure, ...] = ()
    metrics: tuple[Metric, ...] = TESTED
    """Those that the verdict rests on."""
    models: tuple[str, str] | None = None
    """Where the sides are two models, what to call them."""
    findings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """How far the findings can be trusted."""

    @property
    def verdict(self) -> Verdict:
        signs = {sign for pair in self.comparisons for sign in signs_of(pair, self.metrics)}
        if -1 in signs:
            return "mixed" if 1 in signs else "worse"
        if self.losses or any(each.model is None for each in self.failures):
            return "incomplete"
        if not self.comparisons:
            return "nothing_to_compare"
        return "better" if 1 in signs else "changed" if signs else "unchanged"


def revise(
    base: Answers,
    head: Answers,
    gates: Gates,
    workers: Workers | None = None,
    options: CompareOptions = _USUAL,
) -> Revision:
    before, after = (
        analyse(answers, ReportOptions(), workers, explain=False) for answers in (base, head)
    )
    old, new = ({run.name: run for run in report.runs} for report in (before, after))
    matches = _match(base.runs, head.runs)
    pairs = [(old[first.name], new[second.name]) for first, second in matches]
    contrasts = for_each_run(full_contrast, matches, "Comparing", workers)
    for first, second in matches:
        del old[first.name], new[second.name]

    names = after.names
    gone = [failure("lost_run", run, names, "the run has gone") for run in old.values()]
    for sides, (_, run) in zip(matches, pairs, strict=True):
        if fault := loss(*sides, len(matches), gates.tolerance):
            gone.append(failure("lost_rows", run, names, fault))
    failures: list[Failure] = []
    worse = clearly_worse(contrasts, gates.tolerance) if gates.fail_on_regression else set()
    if gates.fail_on_regression:
        for pair, each in zip(pairs, contrasts, strict=True):
            failures += regressions(pair, each, worse, gates.tolerance, names)
        failures += [*gone, *(file_failure(path, head) for path in head.hollow)]
        if new:
            unread = _unread(base, head, options.allow_empty_base)
            failures += [file_failure(path, base, "The base's file") for path in unread]
    failures += limit_failures(after, gates)
    comparisons = sorted(judge(pairs, contrasts, TESTED, options.detect, worse), key=_prominence)
    return Revision(
        head=after,
        gates=gates,
        comparisons=tuple(comparisons),
        added=tuple(new.values()),
        lost=tuple(old.values()),
        losses=tuple(gone),
        failures=tuple(dict.fromkeys(failures)),
        findings=tuple(summary(comparisons, len(new), len(old))),
        notes=tuple(notes(comparisons, names)),
    )


def _match(
    base: Sequence[RunAnswers], head: Sequence[RunAnswers]
) -> list[tuple[RunAnswers, RunAnswers]]:
    if len(base) == len(head) == 1:
        return [(base[0], head[0])]
    earlier = {run.name: run for run in base}
    return [(earlier[run.name], run) for run in head if run.name in earlier]


def _unread(base: Answers, head: Answers, allow_empty: bool) -> Iterator[str]:
    """The base's files that may hold the earlier results of a run that seems to be new."""
    read = {source.path for source in head.sources}
    formats = {PurePosixPath(path).suffix for path in read}
    for path in sorted({*base.hollow, *base.passed_over}):
        if path in base.hollow:
            if not allow_empty or base.passed_over.get(path) != EMPTY:
                yield path
        elif path in read or (
            not base.runs and path not in head.passed_over and PurePosixPath(path).suffix in formats
        ):
            yield path


def _prominence(pair: Comparison) -> tuple[int, float]:
    changes = [view[m.key] for view in (pair.changes, pair.whole) for m in GATED if m.key in view]
    signs = signs_of(pair)
    tier = 0 if -1 in signs else 1 if signs else 2
    return tier, -max((abs(change.change) for change in changes), default=0)
