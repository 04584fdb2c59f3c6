"""Gather the findings of every benchmark, add those that span them, and pick the headlines."""

from collections.abc import Sequence

from msgspec.structs import replace

from calibreport.analysis.findings.runs import run_findings
from calibreport.analysis.findings.slices import slice_findings
from calibreport.analysis.findings.variants import variant_findings
from calibreport.analysis.results import Benchmark, Comparison, Finding, Names, Report, Run, Series
from calibreport.analysis.wording import is_or_are, listing, span, too_close, with_interval
from calibreport.text import counted

MOST_HEADLINES = 6

# The kinds of finding on each topic, the most important first. One headline a topic is enough.
TOPICS = {
    "Against random": ("worse_than_random", "near_random"),
    "Calibration": (
        "clear_lowest_mean_error",
        "lowest_mean_error",
        "clear_lowest_error",
        "lowest_error",
    ),
    "Uninformative": ("uninformative",),
    "Variants": ("variant_changed", "variant_unchanged"),
    "Underconfidence": ("underconfident",),
    "Difficulty": ("difficulty",),
    "Overconfidence": ("overconfident",),
    "Right from wrong": ("clear_highest_auroc", "highest_auroc"),
}
_TOPIC = {kind: topic for topic, kinds in TOPICS.items() for kind in kinds}


def with_findings(report: Report) -> Report:
    """The report, with each benchmark's findings and the headlines among them."""
    names, alone = report.names, len(report.benchmarks) == 1
    benchmarks = tuple(
        replace(
            each,
            findings=benchmark_findings(each.runs, each.comparisons, names, alone=alone),
            slice_findings={
                field: slice_findings(names.for_prose(each.runs), field)
                for field in report.answers.runs[0].slices
            },
        )
        for each in report.benchmarks
    )
    found = headlines(benchmarks, names.for_prose(report.overview))
    return replace(report, benchmarks=benchmarks, findings=found)


def benchmark_findings(
    runs: Sequence[Run], comparisons: Sequence[Comparison], names: Names, *, alone: bool
) -> tuple[Finding, ...]:
    benchmark, runs = runs[0].benchmark, names.for_prose(runs)
    labels = tuple(run.label for run in runs)

    def finish(finding: Finding) -> Finding:
        text = finding.text
        brief = f"{text}." if text.startswith(labels) else f"{text[0].upper()}{text[1:]}."
        full = brief if alone else f"On {names(benchmark)}, {text}."
        return replace(finding, text=full, brief=brief, benchmark=benchmark)

    found = run_findings(runs) + variant_findings(comparisons, names)
    return tuple(map(finish, sorted(found, key=_importance)))


def overview_findings(overview: Sequence[Series]) -> list[Finding]:
    return [finding for rule in (_lowest_mean_error, _difficulty) if (finding := rule(overview))]


def headlines(benchmarks: Sequence[Benchmark], overview: Sequence[Series]) -> tuple[Finding, ...]:
    """The most striking answer to each question, then further changes that variants made."""
    everything = [finding for benchmark in benchmarks for finding in benchmark.findings]
    everything = sorted(everything + overview_findings(overview), key=_importance)
    firsts: dict[str, Finding] = {}
    for finding in everything:
        firsts.setdefault(_TOPIC[finding.kind], finding)
    changes = [finding for finding in everything if finding.kind == "variant_changed"]
    chosen = sorted([*firsts.values(), *changes[1:]][:MOST_HEADLINES], key=_importance)
    return tuple(replace(finding, topic=_TOPIC[finding.kind]) for finding in chosen)


def _importance(finding: Finding) -> tuple[int, float]:
    return list(_TOPIC).index(finding.kind), -finding.weight


def _lowest_mean_error(overview: Sequence[Series]) -> Finding | None:
    complete = [
        (series, series.mean_error, series.mean_error_interval)
        for series in overview
        if series.mean_error is not None and series.mean_error_interval
    ]
    if len(complete) < 2:
        return None
    (best, error, interval), *others = complete
    rivals = [series.label for series, _, (low, _) in others if low <= interval[1]]
    among = f" of the {len(complete)} that were measured on each" * (len(complete) < len(overview))
    text = (
        f"Averaged over the {counted(len(best.runs), 'benchmark')}, {best.label} has the lowest "
        f"calibration error{among}, {with_interval(error, interval)}"
    )
    if rivals:
        return Finding("lowest_mean_error", f"{text}, but {too_close(rivals)}.")
    return Finding("clear_lowest_mean_error", f"{text}, clearly ahead of the rest.")


def _difficulty(overview: Sequence[Series]) -> Finding | None:
    moves = {series.label: series.difficulty for series in overview if series.difficulty}
    falls = {label: move for label, move in moves.items() if move.confidence == "falls"}
    steady = [label for label in moves if label not in falls]
    if not moves:
        return None
    if rises := [label for label in steady if moves[label].confidence == "rises"]:
        return Finding("difficulty", f"{_on_hardest(rises, 'more')}, which is the wrong way round.")
    if not falls:
        return Finding("difficulty", f"{_on_hardest(steady, 'not clearly less')}.")
    text = _on_hardest(list(falls))
    if len(falls) == len(overview) > 1:
        noun = "model" if len({series.model for series in overview}) == len(overview) else "run"
        text = _on_hardest([f"Every {noun}"])
    confidence = [move.confidence_drop for move in falls.values()]
    accuracy = [move.accuracy_drop for move in falls.values()]
    lags = all(move.confidence_drop < move.accuracy_drop / 1.5 for move in falls.values())
    text += (
        f", {'but only ' if lags else ''}by {span((min(confidence), max(confidence)))} "
        f"points where accuracy drops by {span((min(accuracy), max(accuracy)))}"
    )
    if steady:
        text += f"; {listing(steady, most=2)} {is_or_are(steady)} not"
    return Finding("difficulty", f"{text}.")


def _on_hardest(labels: Sequence[str], how: str = "less") -> str:
    own = "its" if len(labels) == 1 else "their"
    subject = f"{listing(labels, most=2)} {is_or_are(labels)}"
    return f"{subject} {how} confident on {own} hardest benchmark than on {own} easiest"
