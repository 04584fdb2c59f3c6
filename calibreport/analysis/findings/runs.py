"""What one benchmark's leaderboard shows, in sentences that each rest on a test."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from calibreport.analysis.findings.caveats import OnShared, winner_caveat
from calibreport.analysis.metrics import (
    AUROC,
    CALIBRATION_ERROR,
    MEAN_CONFIDENCE,
    OVERCONFIDENCE,
    RANDOM_BASELINE,
    Metric,
)
from calibreport.analysis.metrics.discrimination import BACKWARD_AUROC, WEAK_AUROC
from calibreport.analysis.results import Finding, Run
from calibreport.analysis.standings import Standings
from calibreport.analysis.wording import is_or_are, listing, points, too_close, whole
from calibreport.text import counted

NOTABLE_GAP = 0.02
NOTABLE_AUROC = 0.05
TYPICAL_GAP = "the typical gap between its confidence and how often it is right"
NEAR_RANDOM = 0.05
EVEN_SPREAD = 0.2
"""The largest share of answers that may have to move bins to make the histogram flat."""


class Field(NamedTuple):
    """The runs of a benchmark that have enough answers, labelled for prose."""

    runs: Sequence[Run]
    standings: Mapping[str, Standings]
    shared: OnShared
    among: int
    """The runs of the whole report, any of which could have been the striking one."""
    left_out: int

    def share(self, some: Sequence[Run]) -> str:
        """Words for some of the runs, such as "3 of 4 models"."""
        count = len(self.runs)
        noun = "model" if len({run.model for run in self.runs}) == count else "run"
        everyone = counted(count, noun) + " with enough answers" * bool(self.left_out)
        if len(some) < count:
            return f"{len(some)} of {everyone}"
        return everyone.replace("2", "both") if count == 2 else f"all {everyone}"

    def best(self, metric: Metric) -> tuple[Run, list[str], str]:
        """The run with the best estimate, those that the ranks tie it with, and any caveat."""
        measured = (run for run in self.runs if run.value(metric) is not None)
        runs = sorted(measured, key=lambda run: -metric.direction * run.known(metric)[0])
        rivals = [
            run.label for run in runs[1:] if not self.standings[metric.key].beats(runs[0], run)
        ]
        return (
            runs[0],
            rivals,
            winner_caveat({run.label: [run] for run in runs}, metric, self.shared),
        )


def run_findings(field: Field) -> list[Finding]:
    if not field.runs:
        return []
    leanings = _off_by(field, 1, "overconfident"), _off_by(field, -1, "underconfident")
    found = _against_random(field), _lowest_error(field), *leanings, _separation(field)
    return list(filter(None, found))


def _against_random(field: Field) -> Finding | None:
    runs = field.runs
    worse = sorted((run for run in runs if run.versus_random == "worse"), key=_margin, reverse=True)
    near = [
        run for run in runs if run.versus_random != "worse" and abs(_margin(run)) <= NEAR_RANDOM
    ]
    if not worse:
        if not near:
            return None
        text = f"{_with_errors(near)} {is_or_are(near)} within a few points of random confidence"
        return Finding("near_random", text, weight=len(near))
    if len(worse) == 1:
        (run,) = worse
        error, baseline = run.known(CALIBRATION_ERROR)[0], run.known(RANDOM_BASELINE)[0]
        text = (
            f"{run.label} {_says(run)}: its calibration error of {whole(error)} is worse than "
            f"random confidence would score ({whole(baseline)})"
        )
    else:
        text = (
            f"{field.share(worse)} are worse than random confidence. "
            f"{worse[0].label} {_says(worse[0])}"
        )
    if len(near) == 1:
        text += f". {_with_errors(near)} is within a few points of random"
    return Finding("worse_than_random", text, weight=_margin(worse[0]))


def _lowest_error(field: Field) -> Finding:
    best, rivals, caveat = field.best(CALIBRATION_ERROR)
    error, interval = best.known(CALIBRATION_ERROR)
    is_alone = len(field.runs) == 1
    has = "a calibration error of" if is_alone else "the lowest calibration error,"
    text = f"{best.label} has {has} {points(error)}"
    if best.auroc is not None and best.plausible(AUROC, field.among)[1] < WEAK_AUROC:
        if rivals:
            text = f"{best.label} is among the lowest in calibration error, at {points(error)}"
        why = _why_uninformative(best, field.among, stands_out=not is_alone and not rivals)
        return Finding("uninformative", text + why, weight=error, caveat=caveat)
    if is_alone:
        ending = "which chance alone could explain" if interval[0] == 0 else TYPICAL_GAP
        return Finding("lowest_error", f"{text}, {ending}", weight=-error)
    text += f", but {too_close(rivals)}" if rivals else ", clearly ahead of the rest"
    kind = "lowest_error" if rivals else "clear_lowest_error"
    return Finding(kind, text + _better_separator(best, field), weight=-error, caveat=caveat)


def _better_separator(run: Run, field: Field) -> str:
    """A low error is not the last word if another run knows much better when it is right."""
    if run.auroc is None:
        return ""
    other, *_ = field.best(AUROC)
    if other.auroc < run.auroc + NOTABLE_AUROC or not field.standings[AUROC.key].beats(other, run):
        return ""
    return f". {other.label} is better at telling its right answers from its wrong ones"


def _why_uninformative(run: Run, among: int, *, stands_out: bool) -> str:
    if run.auroc_interval == (0.5, 0.5):
        return ", but it always states the same confidence, which cannot tell right from wrong"
    if stands_out and sum(abs(share - 0.1) for share in run.histogram) / 2 <= EVEN_SPREAD:
        return ", because its confidence is spread almost evenly, not because it is informative"
    backwards = run.plausible(AUROC, among)[1] < BACKWARD_AUROC
    trend = "falls as confidence rises" if backwards else "hardly rises with confidence"
    return f", but its confidence is not informative: accuracy {trend}"


def _off_by(field: Field, sign: int, word: str) -> Finding | None:
    least = {
        run.name: min(sign * end for end in run.plausible(OVERCONFIDENCE, field.among))
        for run in field.runs
    }
    found = [run for run in field.runs if least[run.name] > NOTABLE_GAP]
    if not found:
        return None
    worst = max(found, key=lambda run: sign * run.overconfidence)
    text = f"{worst.label} is {word}: it {_says(worst)}"
    if len(found) > 1:
        text = f"{field.share(found)} are clearly {word}: {worst.label} {_says(worst)}"
    return Finding(word, text, weight=least[worst.name])


def _separation(field: Field) -> Finding | None:
    entrants = sum(run.auroc is not None for run in field.runs)
    if not entrants:
        return None
    best, rivals, caveat = field.best(AUROC)
    if (low := best.plausible(AUROC, field.among)[0]) < WEAK_AUROC:
        return None
    how = "best at telling" if entrants > 1 else "able to tell"
    text = f"{best.label} is {how} its right answers from its wrong ones (AUROC {best.auroc:.2f})"
    text += f", but {too_close(rivals)}" if rivals else ""
    kind = "clear_highest_auroc" if entrants > 1 and not rivals else "highest_auroc"
    return Finding(kind, text, weight=low, caveat=caveat)


def _margin(run: Run) -> float:
    return run.random_margin or 0.0


def _with_errors(runs: Sequence[Run]) -> str:
    return listing([f"{run.label} ({_errors(run)})" for run in runs])


def _errors(run: Run) -> str:
    error, baseline = run.known(CALIBRATION_ERROR)[0], run.known(RANDOM_BASELINE)[0]
    return f"error {whole(error)} against {whole(baseline)}"


def _says(run: Run) -> str:
    says, scores = whole(run.known(MEAN_CONFIDENCE)[0]), whole(run.scored_accuracy or 0)
    return f"says {says}% and is right {scores}% of the time"
