"""What the slices of one benchmark show."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from calibreport.analysis.metrics import AUROC, CALIBRATION_ERROR, Metric
from calibreport.analysis.results import Run, Slice
from calibreport.analysis.wording import with_interval
from calibreport.stats.decisions.binomial import at_least

BySlice = dict[str, dict[str, Slice]]
Contest = dict[str, Slice]

_FALSE_ALARMS = 0.02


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
    def score(part: Slice) -> float:
        return metric.direction * part.known(metric)[0]

    contests = [
        measured
        for parts in by_slice.values()
        if len(measured := {k: v for k, v in parts.items() if v.value(metric) is not None}) > 1
    ]
    if len(contests) < 2:
        return None
    winners: Counter[str] = Counter()
    for entries in contests:
        *_, second, first = sorted(entries, key=lambda run: score(entries[run]))
        winners[first] += score(entries[first]) > score(entries[second])
    ((label, wins),) = winners.most_common(1)
    if not wins:
        return None
    verdict = "too many to be chance"
    if not _beats_each_rival(label, contests, score):
        verdict = "which could be chance"
    elif metric is CALIBRATION_ERROR and not _beats_each_rival(label, contests, _beyond_noise):
        verdict = "which could be chance, as noise adds less to its error than to a rival's"
    return f"{label} has the {title} in {wins} of {len(contests)} slices, {verdict}."


def _beyond_noise(part: Slice) -> float:
    """A score that does not favour a run for having more answers, or surer ones."""
    return (part.noise_floor or 0) ** 2 - part.known(CALIBRATION_ERROR)[0] ** 2


def _beats_each_rival(
    label: str, contests: Sequence[Contest], score: Callable[[Slice], float]
) -> bool:
    """A two-sided sign test against each. Among several runs, the noisiest comes first most."""
    met: Counter[str] = Counter()
    won: Counter[str] = Counter()
    for entries in contests:
        for rival in entries.keys() - {label}:
            met[rival] += label in entries
            won[rival] += label in entries and score(entries[label]) > score(entries[rival])
    return all(
        2 * won[rival] > met[rival] and 2 * at_least(won[rival], met[rival], 0.5) < _FALSE_ALARMS
        for rival in met
    )


def _extremes(by_slice: BySlice, run: str) -> str | None:
    parts = {label: entries[run] for label, entries in by_slice.items() if run in entries}
    if len(parts) < 2:
        return None
    # By the intervals' ends, so that one small, noisy slice cannot hide a clear difference.
    ends = {label: part.plausible(CALIBRATION_ERROR, len(parts)) for label, part in parts.items()}
    best = min(ends, key=lambda label: ends[label][1])
    worst = max(ends, key=lambda label: ends[label][0])
    if ends[best][1] >= ends[worst][0]:
        return f"The calibration error of {run} does not differ clearly between slices."
    low, high = (
        f"{with_interval(*parts[label].known(CALIBRATION_ERROR))} on {label}"
        for label in (best, worst)
    )
    return f"The calibration error of {run} is {low}, but {high}."
