"""What the benchmarks show together."""

from collections.abc import Sequence

from calibreport.analysis.findings.caveats import OnShared, winner_caveat
from calibreport.analysis.metrics import CALIBRATION_ERROR, MEAN_CONFIDENCE
from calibreport.analysis.results import Finding, Report, Series
from calibreport.analysis.standings import Standings
from calibreport.analysis.wording import is_or_are, listing, points, span, too_close
from calibreport.text import counted


def overview_findings(report: Report, shared: OnShared) -> list[Finding]:
    overview = report.names.for_prose(report.overview)
    found = _lowest_mean_error(overview, report.standings, shared), _difficulty(overview)
    return list(filter(None, (*found, _over_time(report))))


def _lowest_mean_error(
    overview: Sequence[Series], standings: Standings, shared: OnShared
) -> Finding | None:
    complete = [series for series in overview if standings.ranks(series)]
    if len(complete) < 2:
        return None
    best, *others = complete
    rivals = [series.label for series in others if not standings.beats(best, series)]
    among = f" of the {len(complete)} that were measured on each" * (len(complete) < len(overview))
    text = (
        f"Averaged over the {counted(len(best.runs), 'benchmark')}, {best.label} has the lowest "
        f"calibration error{among}, {points(best.mean_error or 0)}, "
    ) + (f"but {too_close(rivals)}" if rivals else "clearly ahead of the rest")
    entrants = {series.label: series.runs for series in complete}
    caveat = winner_caveat(entrants, CALIBRATION_ERROR, shared)
    return Finding("clear_" * (not rivals) + "lowest_mean_error", text, caveat=caveat)


def _over_time(report: Report) -> Finding | None:
    """The widest trend over release dates, or else the largest clear one over variants."""
    if dated := [trend for trend in report.trends if trend.by == "release"]:
        trend = max(dated, key=lambda each: (each.benchmark is None, len(each.points)))
    elif clear := [trend for trend in report.trends if trend.direction != "unclear"]:
        trend = max(
            clear,
            key=lambda t: abs(t.points[-1].calibration_error - t.points[0].calibration_error),
        )
    else:
        return None
    text = trend.finding.removesuffix(".")
    if trend.benchmark and len(report.benchmarks) > 1:
        text = f"On {report.names(trend.benchmark)}, {text[0].lower()}{text[1:]}"
    return Finding(f"{trend.by}_trend", text, trend.benchmark)


def _difficulty(overview: Sequence[Series]) -> Finding | None:
    moves = {
        series.label: series.difficulty
        for series in overview
        if series.difficulty and _stands_among(series, len(overview))
    }
    falls = {label: move for label, move in moves.items() if move.confidence == "falls"}
    steady = [label for label in moves if label not in falls]
    if not moves:
        return None
    if rises := [label for label in steady if moves[label].confidence == "rises"]:
        return Finding("difficulty", f"{_on_hardest(rises, 'more')}, which is the wrong way round")
    if not falls:
        return Finding("difficulty", _on_hardest(steady, "not clearly less"))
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
        text += f"; for {listing(steady, most=2)} there is no clear drop"
    return Finding("difficulty", text)


def _on_hardest(labels: Sequence[str], how: str = "less") -> str:
    own = "its" if len(labels) == 1 else "their"
    subject = f"{listing(labels, most=2)} {is_or_are(labels)}"
    return f"{subject} {how} confident on {own} hardest benchmark than on {own} easiest"


def _stands_among(series: Series, among: int) -> bool:
    """Whether its move in confidence, if it claims one, is clear among so many models."""
    move = series.difficulty
    if move is None or move.confidence == "unclear":
        return True
    ends = [run for run in series.runs if run.benchmark in (move.easiest, move.hardest)]
    lower, higher = sorted(run.plausible(MEAN_CONFIDENCE, among) for run in ends)
    return lower[1] < higher[0]
