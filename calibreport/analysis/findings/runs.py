"""What one benchmark's leaderboard shows, in sentences that each rest on an interval."""

from collections.abc import Callable, Sequence

from calibreport.analysis.findings.caveats import OnShared, winner_caveat
from calibreport.analysis.findings.chance import plausible
from calibreport.analysis.metrics import (
    AUROC,
    CALIBRATION_ERROR,
    MEAN_CONFIDENCE,
    OVERCONFIDENCE,
    RANDOM_BASELINE,
    Metric,
)
from calibreport.analysis.results import Finding, Run
from calibreport.analysis.wording import is_or_are, listing, too_close, whole, with_interval
from calibreport.text import counted

NOTABLE_GAP = 0.02
NEAR_RANDOM = 0.05
WEAK_AUROC = 0.6
EVEN_SPREAD = 0.2
"""The largest share of answers that may have to move bins to make the histogram flat."""

Share = Callable[[Sequence[Run]], str]
"""Words for some of the runs, such as "3 of 4 models"."""


def run_findings(runs: Sequence[Run], among: int, shared: OnShared) -> list[Finding]:
    """`among` counts all runs of the report, any of which could have been the striking one."""
    solid = [run for run in runs if run.has_enough_scored]
    if not solid:
        return []
    noun = "model" if len({run.model for run in solid}) == len(solid) else "run"
    everyone = counted(len(solid), noun) + " with enough answers" * (len(solid) < len(runs))

    def share(some: Sequence[Run]) -> str:
        if len(some) < len(solid):
            return f"{len(some)} of {everyone}"
        return everyone.replace("2", "both") if len(solid) == 2 else f"all {everyone}"

    found = (
        _against_random(solid, share),
        _lowest_error(solid, among, shared),
        _overconfident(solid, share, among),
        _underconfident(solid, share, among),
        _separation(solid, among, shared),
    )
    return list(filter(None, found))


def _against_random(runs: Sequence[Run], share: Share) -> Finding | None:
    worse = sorted((run for run in runs if run.versus_random == "worse"), key=_margin, reverse=True)
    near = [
        run for run in runs if run.versus_random != "worse" and abs(_margin(run)) <= NEAR_RANDOM
    ]
    if not worse:
        if not near:
            return None
        text = f"{_each(near, _errors)} {is_or_are(near)} within a few points of random confidence"
        return Finding("near_random", text, weight=len(near))
    if len(worse) == 1:
        (run,) = worse
        error, baseline = run.known(CALIBRATION_ERROR)[0], run.known(RANDOM_BASELINE)[0]
        text = (
            f"{run.label} {_says(run)}: its calibration error of {whole(error)} is worse than "
            f"random confidence would score ({whole(baseline)})"
        )
    else:
        text = f"{share(worse)} are worse than random confidence: {_each(worse, _errors)}"
    if len(near) == 1:
        text += f"; {_each(near, _errors)} is within a few points of random"
    return Finding("worse_than_random", text, weight=_margin(worse[0]))


def _lowest_error(runs: Sequence[Run], among: int, shared: OnShared) -> Finding:
    best, rivals, caveat = _best(runs, CALIBRATION_ERROR, shared)
    error, interval = best.known(CALIBRATION_ERROR)
    has = "a calibration error of" if len(runs) == 1 else "the lowest calibration error,"
    text = f"{best.label} has {has} {with_interval(error, interval)}"
    if best.auroc is not None and plausible(best, AUROC, among)[1] < WEAK_AUROC:
        text += _why_uninformative(best, among, stands_out=len(runs) > 1 and not rivals)
        tie = f"; {too_close(rivals)} on error" if rivals else ""
        return Finding("uninformative", text + tie, weight=error, caveat=caveat)
    if len(runs) == 1:
        ending = ", which chance alone could explain" if interval[0] == 0 else ""
        return Finding("lowest_error", text + ending, weight=-error)
    text += f", but {too_close(rivals)}" if rivals else ", clearly ahead of the rest"
    kind = "lowest_error" if rivals else "clear_lowest_error"
    return Finding(kind, text + _better_separator(best, runs), weight=-error, caveat=caveat)


def _better_separator(run: Run, runs: Sequence[Run]) -> str:
    """A low error is not the last word if another run knows much better when it is right."""
    if run.auroc_interval is None:
        return ""
    other = max(runs, key=lambda each: (each.auroc_interval or (0, 0))[0])
    if plausible(other, AUROC, len(runs))[0] <= run.auroc_interval[1] + NOTABLE_GAP:
        return ""
    figures = f"AUROC {other.auroc:.2f} against {run.auroc:.2f}"
    return f"; {other.label} is better at telling right from wrong ({figures})"


def _why_uninformative(run: Run, among: int, *, stands_out: bool) -> str:
    if run.auroc_interval == (0.5, 0.5):
        return ", but it always states the same confidence, which cannot tell right from wrong"
    backwards = plausible(run, AUROC, among)[1] < 0.45
    trend = "falls as confidence rises" if backwards else "hardly rises with confidence"
    even = sum(abs(share - 0.1) for share in run.histogram) / 2 <= EVEN_SPREAD
    reason = (
        "because its confidence is spread almost evenly, not because it is informative"
        if even and stands_out
        else "but its confidence is not informative"
    )
    return f", {reason}: accuracy {trend} (AUROC {run.auroc:.2f})"


def _overconfident(runs: Sequence[Run], share: Share, among: int) -> Finding | None:
    found = _off_by(runs, 1, among)
    if not found:
        return None
    worst = found[0]
    text = f"{worst.label} is overconfident: it {_says(worst)}"
    if len(found) > 1:
        text = f"{share(found)} are clearly overconfident; {worst.label} {_says(worst)}"
    return Finding("overconfident", text, weight=worst.known(OVERCONFIDENCE)[1][0])


def _underconfident(runs: Sequence[Run], share: Share, among: int) -> Finding | None:
    found = _off_by(runs, -1, among)
    if not found:
        return None
    text = f"{found[0].label} is underconfident: it {_says(found[0])}"
    if len(found) > 1:
        details = _each(found, lambda run: run.says_and_scores)
        text = f"{share(found)} are clearly underconfident: {details}"
    return Finding("underconfident", text, weight=-found[0].known(OVERCONFIDENCE)[1][1])


def _separation(runs: Sequence[Run], among: int, shared: OnShared) -> Finding | None:
    runs = [run for run in runs if run.auroc is not None]
    if not runs:
        return None
    best, rivals, caveat = _best(runs, AUROC, shared)
    area, (low, high) = best.known(AUROC)
    if plausible(best, AUROC, among)[0] < WEAK_AUROC:
        return None
    figure = f"{area:.2f} (95% interval {low:.2f} to {high:.2f})"
    if rivals:
        text = f"{best.label} has the highest AUROC, {figure}, but {too_close(rivals)}"
        return Finding("highest_auroc", text, weight=low, caveat=caveat)
    how = "best at telling" if len(runs) > 1 else "able to tell"
    text = f"{best.label} is {how} its right answers from its wrong ones, with an AUROC of {figure}"
    return Finding(
        "clear_highest_auroc" if len(runs) > 1 else "highest_auroc", text, weight=low, caveat=caveat
    )


def _best(runs: Sequence[Run], metric: Metric, shared: OnShared) -> tuple[Run, list[str], str]:
    """The run with the best estimate, the others whose intervals meet its own, and any caveat."""
    best, *others = sorted(runs, key=lambda run: -metric.direction * run.known(metric)[0])
    low, high = best.known(metric)[1]
    ends = {run.label: run.known(metric)[1] for run in others}
    rivals = [label for label, (start, end) in ends.items() if start <= high and end >= low]
    return (
        best,
        rivals,
        winner_caveat({run.label: [run] for run in (best, *others)}, metric, shared),
    )


def _off_by(runs: Sequence[Run], sign: int, among: int) -> list[Run]:
    """Runs that are clearly overconfident (1) or underconfident (−1), the most so first."""
    clear = [
        run
        for run in runs
        if min(sign * end for end in plausible(run, OVERCONFIDENCE, among)) > NOTABLE_GAP
    ]
    return sorted(clear, key=lambda run: -sign * run.known(OVERCONFIDENCE)[0])


def _margin(run: Run) -> float:
    return run.random_margin or 0.0


def _each(runs: Sequence[Run], detail: Callable[[Run], str]) -> str:
    return listing([f"{run.label} ({detail(run)})" for run in runs])


def _errors(run: Run) -> str:
    error, baseline = run.known(CALIBRATION_ERROR)[0], run.known(RANDOM_BASELINE)[0]
    return f"error {whole(error)} against {whole(baseline)}"


def _says(run: Run) -> str:
    says, scores = whole(run.known(MEAN_CONFIDENCE)[0]), whole(run.scored_accuracy or 0)
    return f"says {says}% and is right {scores}% of the time"
