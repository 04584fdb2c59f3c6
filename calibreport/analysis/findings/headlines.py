"""Gather the findings of every benchmark, add those that span them, and pick the headlines."""

from collections.abc import Sequence

from msgspec.structs import replace

from calibreport.analysis.decisions.findings import decision_findings, transfer_finding
from calibreport.analysis.findings.caveats import OnShared, on_shared_questions
from calibreport.analysis.findings.overview import overview_findings
from calibreport.analysis.findings.runs import Field, run_findings
from calibreport.analysis.findings.slices import slice_findings
from calibreport.analysis.findings.variants import variant_findings
from calibreport.analysis.metrics import AUROC, CALIBRATION_ERROR, METRICS
from calibreport.analysis.results import Benchmark, Finding, Report
from calibreport.analysis.trends.find import trends

MOST_HEADLINES = 8

# The kinds of finding on each topic, the most important first. One headline a topic is enough.
TOPICS = {
    "Against random": ("worse_than_random", "near_random"),
    "Calibration": (
        "clear_lowest_mean_error",
        "lowest_mean_error",
        "clear_lowest_error",
        "lowest_error",
    ),
    "Over time": ("release_trend", "variant_trend"),
    "Uninformative": ("uninformative",),
    "Variants": ("variant_changed", "variant_unchanged"),
    "Underconfidence": ("underconfident",),
    "Difficulty": ("difficulty",),
    "Safe to answer": ("most_answered",),
    "Transfer": ("transfer",),
    "Overconfidence": ("overconfident",),
    "Right from wrong": ("clear_highest_auroc", "highest_auroc"),
    "Recalibration": ("recalibration", "no_map_helps"),
}
_TOPIC = {kind: topic for topic, kinds in TOPICS.items() for kind in kinds}


def with_findings(report: Report) -> Report:
    """The report, with its trends, each benchmark's findings, and the headlines among them."""
    report = replace(report, trends=trends(report))
    shared = on_shared_questions(report, (CALIBRATION_ERROR, AUROC))
    among = sum(run.has_enough_scored for run in report.runs)
    benchmarks = tuple(
        _with_own_findings(each, report, among, shared) for each in report.benchmarks
    )
    everything = [finding for each in benchmarks for finding in each.findings]
    everything += map(_finished, overview_findings(report, shared))
    everything += map(_finished, transfer_finding(report.decisions.breaches, report.names))
    return replace(report, benchmarks=benchmarks, findings=_headlines(everything))


def _with_own_findings(
    benchmark: Benchmark, report: Report, among: int, shared: OnShared
) -> Benchmark:
    runs = report.names.for_prose(benchmark.runs)
    labels = tuple(run.label for run in runs)

    def placed(finding: Finding) -> Finding:
        text = finding.text
        brief = text if text.startswith(labels) else text[0].upper() + text[1:]
        full = brief if len(report.benchmarks) == 1 else f"On {benchmark.label}, {text}"
        return _finished(replace(finding, text=full, brief=brief, benchmark=benchmark.name))

    solid = [run for run in runs if run.has_enough_scored]
    found = run_findings(Field(solid, benchmark.standings, shared, among, len(runs) - len(solid)))
    found += variant_findings(benchmark, METRICS[report.options.rank_by], report.names)
    found += decision_findings(runs, report.decisions.leaders)
    return replace(
        benchmark,
        findings=tuple(map(placed, sorted(found, key=_importance))),
        slice_findings={
            field: slice_findings(runs, field) for field in report.answers.runs[0].slices
        },
    )


def _finished(finding: Finding) -> Finding:
    text, brief = (
        f"{each}. {finding.caveat}".rstrip()
        for each in (finding.text, finding.brief or finding.text)
    )
    return replace(finding, text=text, brief=brief, topic=_TOPIC[finding.kind])


def _headlines(everything: Sequence[Finding]) -> tuple[Finding, ...]:
    """The most striking answer to each question, then further changes that variants made."""
    everything = sorted(everything, key=_importance)
    firsts: dict[str, Finding] = {}
    for finding in everything:
        firsts.setdefault(finding.topic, finding)
    changes = [finding for finding in everything if finding.kind == "variant_changed"]
    return tuple(sorted([*firsts.values(), *changes[1:]][:MOST_HEADLINES], key=_importance))


def _importance(finding: Finding) -> tuple[int, float]:
    return list(_TOPIC).index(finding.kind), -finding.weight
