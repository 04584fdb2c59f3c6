"""What the benchmarks show together."""

from collections.abc import Sequence

from calibreport.analysis.findings.caveats import OnShared, winner_caveat
from calibreport.analysis.findings.chance import plausible
from calibreport.analysis.metrics import CALIBRATION_ERROR, MEAN_CONFIDENCE
from calibreport.analysis.results import Finding, Report, Series
from calibreport.analysis.wording import is_or_are, listing, span, too_close, with_interval
from calibreport.text import counted


def overview_findings(report: Report, shared: OnShared) -> list[Finding]:
    overview = report.names.for_prose(report.overview)
    return list(filter(None, (_lowest_mean_error(overview, shared), _difficulty(overview))))


def _lowest_mean_error(overview: Sequence[Series], shared: OnShared) -> Finding | None:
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
    entrants = {series.label: series.runs for series, _, _ in complete}
    caveat = winner_caveat(entrants, CALIBRATION_ERROR, shared)
    if rivals:
        return Finding("lowest_mean_error", f"{text}, but {too_close(rivals)}", caveat=caveat)
    return Finding("clear_lowest_mean_error", f"{text}, clearly ahead of the rest", caveat=caveat)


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
    lower, higher = sorted(plausible(run, MEAN_CONFIDENCE, among) for run in ends)
    return lower[1] < higher[0]
