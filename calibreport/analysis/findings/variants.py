"""What each variant changed on one benchmark, from changes that survive Holm's correction."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from calibreport.analysis.findings.comparisons import against_ranks, once_each, power
from calibreport.analysis.metrics import (
    ACCURACY,
    AUROC,
    CALIBRATION_ERROR,
    GATED,
    MEAN_CONFIDENCE,
    Metric,
)
from calibreport.analysis.results import Benchmark, Change, Comparison, Finding, Names
from calibreport.analysis.wording import from_to, listing, whole

MOST_VARIANTS = 4
_REPORTED = (CALIBRATION_ERROR, ACCURACY, AUROC)


def variant_findings(benchmark: Benchmark, ranked_by: Metric, names: Names) -> list[Finding]:
    switches: dict[str, list[Comparison]] = defaultdict(list)
    for pair in benchmark.comparisons:
        if pair.changes and pair.before.has_enough_graded and pair.after.has_enough_graded:
            before = "the default" if pair.before.variant is None else names(pair.before.variant)
            switches[f"switching from {before} to {names(pair.after.variant)}"].append(pair)
    findings, standings = [], benchmark.standings
    for switch, pairs in switches.items():
        where = "among the questions that both answered, " * any(p.is_partial for p in pairs)
        finding = _effect(where + switch, pairs, names)
        reasons = ((against_ranks(p, ranked_by, standings), names(p.after.model)) for p in pairs)
        text = f"{finding.text}. {' '.join(once_each(reasons, 'For', len(pairs)))}"
        findings.append(replace(finding, text=text.rstrip(". ")))
    return sorted(findings, key=lambda finding: -finding.weight)[:MOST_VARIANTS]


def _effect(switch: str, pairs: Sequence[Comparison], names: Names) -> Finding:
    moved = {
        metric: sorted(
            ((pair, change) for pair in pairs if (change := pair.significant(metric))),
            key=lambda found: -abs(found[1].change),
        )
        for metric in _REPORTED
    }
    clauses = [clause for metric in _REPORTED for clause in _clauses(metric, moved[metric], names)]
    whose = "any model's " if len(pairs) > 1 else ""
    measured = sum(p.before.has_enough_scored and p.after.has_enough_scored for p in pairs)
    if not clauses:
        figures = "calibration error or accuracy" if measured else "accuracy"
        text = f"{switch} makes no clear difference to {whose}{figures}. {power(pairs, GATED)}"
        return Finding("variant_unchanged", text.rstrip(". "))
    errors = moved[CALIBRATION_ERROR]
    if len(errors) == 1 and (removal := _low_confidences_removed(errors[0][0])):
        clauses.insert(1, removal)
    still = [] if moved[ACCURACY] else [f"{whose}accuracy"]
    if len(errors) < measured:
        still.append("any other model's error" if errors else f"{whose}calibration error")
    text = f"{switch} {listing(clauses, most=len(clauses))}"
    if still:
        text += f". There is no clear change in {listing(still, joiner='or')}"
    # The headline figures count for more than AUROC does.
    largest = max(
        abs(change.change) / (1 + (metric is AUROC))
        for metric in moved
        for _, change in moved[metric]
    )
    return Finding("variant_changed", text, weight=largest)


def _clauses(metric: Metric, moved: Sequence[tuple[Comparison, Change]], names: Names) -> list[str]:
    clauses = []
    for verb, sign in ("cuts" if metric is CALIBRATION_ERROR else "lowers", -1), ("raises", 1):
        found = [(pair, change) for pair, change in moved if sign * change.change > 0]
        if not found:
            continue
        pair, change = found[0]
        model, noun = names(pair.after.model), metric.noun
        figures = from_to(change.before, change.after)
        if metric is AUROC:
            figures = f"{change.before:.2f} to {change.after:.2f}"
        if len(found) > 1:
            clauses.append(
                f"{verb} the {noun} of {len(found)} models (most for {model}, {figures})"
            )
        else:
            whose = "" if names.only_model else f" of {model}"
            clauses.append(f"{verb} the {noun}{whose} from {figures}")
    return clauses


def _low_confidences_removed(pair: Comparison) -> str | None:
    before, after = (sum(run.histogram[:5]) for run in (pair.before, pair.after))
    if not pair.significant(MEAN_CONFIDENCE) or before < 0.05 or after > before / 10:
        return None
    verb = "all but removes" if after else "removes"
    return f"{verb} its confidences under 50% ({whole(before)}% of its answers before)"
