"""What the slices of one benchmark show."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from calibreport.analysis.metrics import AUROC, CALIBRATION_ERROR, Metric
from calibreport.analysis.results import Run, Slice
from calibreport.analysis.wording import with_interval
from calibreport.stats.proportions import binomial_tail

BySlice = dict[str, dict[str, Slice]]


def slice_findings(runs: Sequence[Run], field: str) -> tuple[str, ...]:
    by_slice: BySlice = defaultdict(dict)
    for run in runs:
        for part in run.slices:
            if part.field == field and part.has_enough_scored:
                by_slice[part.label][run.label] = part
    found = (
        _most_wins(by_slice, CALIBRATION_ERROR, "lowest calibration error"),
        _most_wins(by_slice, AUROC, "highest AUROC"),
        _extremes(by_slice, runs[0].label),
    )
    return tuple(filter(None, found))


def _most_wins(by_slice: BySlice, metric: Metric, title: str) -> str | None:
    contests = [
        measured
        for parts in by_slice.values()
        if len(measured := {k: v for k, v in parts.items() if v.value(metric) is not None}) > 1
    ]
    if len(contests) < 2:
        return None
    winners: Counter[str] = Counter()
    for entries in contests:
        scores = {run: metric.direction * part.known(metric)[0] for run, part in entries.items()}
        *_, second, first = sorted(scores, key=scores.__getitem__)
        winners[first] += scores[first] > scores[second]
    ((label, wins),) = winners.most_common(1)
    if not wins:
        return None
    entrants = min(map(len, contests))
    chance = entrants * binomial_tail(wins, len(contests), 1 / entrants)
    verdict = "too many to be chance" if chance < 0.01 else "which could be chance"
    return f"{label} has the {title} in {wins} of {len(contests)} slices, {verdict}."


def _extremes(by_slice: BySlice, run: str) -> str | None:
    errors = {
        label: parts[run].known(CALIBRATION_ERROR)
        for label, parts in by_slice.items()
        if run in parts
    }
    if len(errors) < 2:
        return None
    # By the intervals' ends, so that one small, noisy slice cannot hide a clear difference.
    best = min(errors, key=lambda label: errors[label][1][1])
    worst = max(errors, key=lambda label: errors[label][1][0])
    if errors[best][1][1] >= errors[worst][1][0]:
        return f"The calibration error of {run} does not differ clearly between slices."
    low, high = (f"{with_interval(*errors[label])} on {label}" for label in (best, worst))
    return f"The calibration error of {run} is {low}, but {high}."
