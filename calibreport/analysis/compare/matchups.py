"""Two models of one set of results, tested against each other on every benchmark."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from calibreport.analysis.compare.judging import judge
from calibreport.analysis.compare.options import CompareOptions, Gates
from calibreport.analysis.compare.pairs import contrast
from calibreport.analysis.compare.revisions import Revision
from calibreport.analysis.compare.variants import baseline_of, precedence
from calibreport.analysis.findings.matchups import notes, verdict
from calibreport.analysis.metrics import METRICS
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.report import analyse
from calibreport.analysis.results import Names, Report, Run
from calibreport.analysis.wording import listing
from calibreport.analysis.workload import for_each_run
from calibreport.answers import Answers
from calibreport.errors import InputError
from calibreport.grouping import grouped
from calibreport.parallel.workers import Workers
from calibreport.text import clean, did_you_mean, listed, quoted


def match_up(answers: Answers, asked: CompareOptions, workers: Workers | None = None) -> Revision:
    """The first model takes the place of a base, and the second of a head."""
    metrics = [METRICS[key] for key in asked.metric]
    options = ReportOptions(columns=asked.metric)
    report = analyse(answers, options, workers, explain=False)
    (one, first), (other, second) = (_select(report, name) for name in asked.models or ())
    pairs = list(_pairs(first, second))
    if any(before is after for before, after in pairs):
        raise InputError(f"--models needs two sides, but both of these name {quoted(one)}.")
    if not pairs:
        raise InputError(
            f"{quoted(one)} and {quoted(other)} share no benchmark: the first has "
            f"{listed(first)}, and the second {listed(second)}. If those are the same questions, "
            "give them one name with --set benchmark=NAME."
        )
    as_read = {run.name: run for run in answers.runs}
    tasks = [(as_read[before.name], as_read[after.name], options.bins) for before, after in pairs]
    contrasts = for_each_run(contrast, tasks, "Comparing", workers)
    comparisons = tuple(judge(pairs, contrasts, metrics, asked.detect))
    apart = [
        f"Only {label} has results on {listing([report.names(name) for name in alone])}."
        for label, own, rival in ((one, first, second), (other, second, first))
        if (alone := [name for name in own if name not in rival])
    ]
    return Revision(
        head=report,
        gates=Gates(),
        comparisons=comparisons,
        metrics=tuple(metrics),
        models=(one, other),
        findings=tuple(verdict(comparisons, m, (one, other), report.names) for m in metrics),
        notes=(*notes(comparisons, metrics, report), *apart),
    )


def _select(report: Report, wanted: str) -> tuple[str, dict[str, list[Run]]]:
    """What to call a model or one variant of it, and its runs on each benchmark."""
    names = report.names
    choices: dict[str, dict[str, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for run in report.runs:
        models = {run.model, names(run.model)}
        variants = {run.variant or "default", names(run.variant)}
        both = {f"{m}{joiner}{v}" for m in models for v in variants for joiner in ("@", " · ")}
        for spellings, label in (
            (models, names(run.model)),
            (both | (variants if names.only_model else set()), _label(run, names)),
        ):
            for spelling in spellings:
                choices[spelling][label].append(run)
    wanted = clean(wanted)
    alike = [name for name in choices if name.casefold() == wanted.casefold()]
    if wanted not in choices and len(alike) != 1:
        known = [
            name for name in choices if " · " not in name and ("@" in wanted or "@" not in name)
        ]
        hint = did_you_mean(wanted, sorted(known))
        raise InputError(f"--models: no model is called {quoted(wanted)}. {hint}")
    label, runs = next(iter(choices[wanted if wanted in choices else alike[0]].items()))
    return label, grouped((run.benchmark, run) for run in runs)


def _label(run: Run, names: Names) -> str:
    return (
        names(run.variant) if names.only_model else f"{names(run.model)} with {names(run.variant)}"
    )


def _pairs(
    first: Mapping[str, Sequence[Run]], second: Mapping[str, Sequence[Run]]
) -> Iterator[tuple[Run, Run]]:
    """Each variant against the same one or, where there is none, baseline against baseline."""
    for benchmark in (name for name in first if name in second):
        sides = first[benchmark], second[benchmark]
        alike = [(a, b) for a in sides[0] for b in sides[1] if a.variant == b.variant]
        yield from sorted(alike, key=lambda pair: precedence(pair[0].variant)) or [
            (baseline_of(sides[0]), baseline_of(sides[1]))
        ]
