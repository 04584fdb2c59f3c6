"""How two models differ over the benchmarks that they share, in sentences."""

from collections.abc import Iterator, Sequence

from calibreport.analysis.findings.comparisons import against_ranks, once_each, power
from calibreport.analysis.metrics import ACCURACY, AUROC, CALIBRATION_ERROR, Metric
from calibreport.analysis.results import Comparison, Names, Report
from calibreport.analysis.wording import listing
from calibreport.grouping import grouped

_MERITS = {
    CALIBRATION_ERROR: "is better calibrated",
    ACCURACY: "is more accurate",
    AUROC: "tells its right answers from its wrong ones better",
}


def place_of(pair: Comparison, names: Names) -> str:
    """Its benchmark, and the variant where both sides have the same."""
    variant = pair.before.variant if pair.before.variant == pair.after.variant else None
    return names(pair.after.benchmark) + (f" with {names(variant)}" if variant else "")


def verdict(
    pairs: Sequence[Comparison], metric: Metric, models: tuple[str, str], names: Names
) -> str:
    pairs = [pair for pair in pairs if metric.key in pair.changes]
    if not pairs:
        return f"{metric.label} could not be measured for both."
    way = metric.direction or 1
    merit = _MERITS.get(metric, f"has the {'higher' if way > 0 else 'lower'} {metric.noun}")
    places = grouped((way * pair.movement(metric), place_of(pair, names)) for pair in pairs)

    def on(sign: int) -> str:
        if len(pairs) == 1:
            return names.on(pairs[0].after.benchmark)
        return " on every benchmark" if len(places) == 1 else f" on {listing(places[sign])}"

    leads = sorted(places.keys() - {0}, key=lambda sign: (-len(places[sign]), sign))
    if not leads:
        return f"The two are too close to tell apart in {metric.noun}{on(0)}."
    text = f"{models[leads[0] > 0]} {merit}{on(leads[0])}"
    text += "".join(f", and {models[sign > 0]}{on(sign)}" for sign in leads[1:])
    if 0 in places:
        text += f". They are too close to tell apart{on(0) if len(places[0]) < 3 else ' elsewhere'}"
    return f"{text}."


def notes(pairs: Sequence[Comparison], metrics: Sequence[Metric], report: Report) -> Iterator[str]:
    yield from filter(None, (power(pairs, [metric], "gap") for metric in metrics))
    standings = {benchmark.name: benchmark.standings for benchmark in report.benchmarks}
    reasons = (
        (against_ranks(pair, metric, standings[pair.after.benchmark]), place_of(pair, report.names))
        for metric in metrics
        for pair in pairs
    )
    yield from once_each(reasons, "On", len(pairs))
