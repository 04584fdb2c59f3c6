"""What changed between two sets of results, such as a base branch's and a pull request's."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Literal

from msgspec import Struct

from calibreport.analysis.compare.failures import Failure, failure, file_failure, limit_failures
from calibreport.analysis.compare.judging import judge
from calibreport.analysis.compare.losses import loss
from calibreport.analysis.compare.matching import match
from calibreport.analysis.compare.options import CompareOptions, Gates
from calibreport.analysis.compare.pairs import full_contrast
from calibreport.analysis.compare.regressions import clearly_worse, regressions
from calibreport.analysis.findings.revisions import notes, signs_of, summary
from calibreport.analysis.metrics import GATED, TESTED, Metric
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.report import analyse
from calibreport.analysis.results import Comparison, Report, Run
from calibreport.analysis.workload import for_each_run
from calibreport.answers import EMPTY, Answers
from calibreport.parallel.workers import Workers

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
        if -1 in signs or any(each.gate == "regression" for each in self.failures):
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
    matches = match(base.runs, head.runs)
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
        failures += [*regressions(pairs, contrasts, worse, gates.tolerance, names), *gone]
        failures += _file_failures(base, head, bool(new), options.allow_empty_base)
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


def _file_failures(
    base: Answers, head: Answers, has_added: bool, allow_empty: bool
) -> Iterator[Failure]:
    """Files that may stand for a run: a crashed one, or the past of one that seems to be new."""
    # One that was empty already hides no change.
    idle = {path for path in base.hollow if base.passed_over.get(path) == EMPTY}
    left_idle = {path for path in idle if head.passed_over.get(path) == EMPTY}
    yield from (file_failure(path, head) for path in head.hollow if path not in left_idle)
    if not has_added:
        return
    read = {source.path for source in head.sources}
    formats = {PurePosixPath(path).suffix for path in read}
    unread = {*base.hollow, *read.intersection(base.passed_over)}
    if not base.runs:
        gone = base.passed_over.keys() - head.passed_over.keys()
        unread |= {path for path in gone if PurePosixPath(path).suffix in formats}
    for path in sorted(unread - (idle if allow_empty else left_idle)):
        yield file_failure(path, base, "A file of the base")


def _prominence(pair: Comparison) -> tuple[int, float]:
    changes = [view[m.key] for view in (pair.changes, pair.whole) for m in GATED if m.key in view]
    signs = signs_of(pair)
    tier = 0 if -1 in signs else 1 if signs else 2
    return tier, -max((abs(change.change) for change in changes), default=0)
