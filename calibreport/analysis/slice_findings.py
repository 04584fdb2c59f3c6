"""What the slices of one benchmark show."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from calibreport.analysis.metrics import AUROC, CALIBRATION_ERROR, Metric
from calibreport.analysis.results import ENOUGH_ROWS, Run, Slice
from calibreport.analysis.run_findings import best_and_rivals
from calibreport.analysis.wording import span, whole

BySlice = dict[str, dict[str, Slice]]


def slice_findings(runs: Sequence[Run], field: str) -> tuple[str, ...]:
    by_slice: BySlice = defaultdict(dict)
    for run in runs:
        for part in run.slices:
            if part.field == field and part.scored_questions >= ENOUGH_ROWS:
                by_slice[part.label][run.label] = part
    found = (
        _most_wins(by_slice, CALIBRATION_ERROR, "lowest calibration error"),
        _most_wins(by_slice, AUROC, "highest AUROC"),
        _extremes(by_slice, runs[0].label),
    )
    return tuple(filter(None, found))


def _most_wins(by_slice: BySlice, metric: Metric, title: str) -> str | None:
    contests = [
        best_and_rivals(measured, metric)
        for parts in by_slice.values()
        if len(measured := {k: v for k, v in parts.items() if v.value(metric) is not None}) > 1
    ]
    if len(contests) < 2:
        return None
    ((label, wins),) = Counter(best for best, _ in contests).most_common(1)
    clear = sum(best == label and not rivals for best, rivals in contests)
    margin = f"clearly so in {clear}" if clear else "but never clearly"
    return f"{label} has the {title} in {wins} of {len(contests)} slices, {margin}."


def _extremes(by_slice: BySlice, run: str) -> str | None:
    errors = {
        label: parts[run].known(CALIBRATION_ERROR)
        for label, parts in by_slice.items()
        if run in parts
    }
    if len(errors) < 2:
        return None
    best, *_, worst = sorted(errors, key=errors.__getitem__)
    if errors[best][1][1] >= errors[worst][1][0]:
        return f"The calibration error of {run} does not differ clearly between slices."
    low, high = (
        f"{whole(errors[label][0])} on {label} (95% interval {span(errors[label][1])})"
        for label in (best, worst)
    )
    return f"The calibration error of {run} runs from {low} to {high}."
