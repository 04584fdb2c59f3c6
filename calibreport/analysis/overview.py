"""Follow each model across benchmarks."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from calibreport.analysis.compare.variants import PLAIN
from calibreport.analysis.metrics import CALIBRATION_ERROR, MEAN_CONFIDENCE
from calibreport.analysis.ordering import natural_key
from calibreport.analysis.results import (
    Benchmark,
    Difficulty,
    Names,
    Run,
    Series,
    averaged,
    rounded,
)
from calibreport.analysis.standings import Standings
from calibreport.stats.proportions import wilson


def overview(benchmarks: Sequence[Benchmark], names: Names) -> tuple[tuple[Series, ...], Standings]:
    """A series for each model and variant, lowest mean error first, and their standings.

    With one benchmark there are none.
    """
    if len(benchmarks) < 2:
        return (), Standings({})
    members: dict[tuple[str, str | None], list[Run]] = defaultdict(list)
    for benchmark in benchmarks:
        # "standard" on one benchmark continues the unnamed variant on another.
        plain: dict[str, str | None] = {}
        for run in sorted(benchmark.runs, key=lambda run: run.variant or ""):
            is_plain = (
                run.variant in PLAIN and plain.setdefault(run.model, run.variant) == run.variant
            )
            members[run.model, None if is_plain else run.variant].append(run)
    # A variant tried on one benchmark says nothing across them, unless it is all that a model has.
    spanning = {model for (model, _), runs in members.items() if len(runs) > 1}
    members = {
        key: runs for key, runs in members.items() if len(runs) > 1 or key[0] not in spanning
    }
    several = len({variant for _, variant in members}) > 1
    series = [
        _series(runs, names.run(model, variant if several else None), variant, len(benchmarks))
        for (model, variant), runs in members.items()
    ]
    series.sort(
        key=lambda s: (s.mean_error is None, s.mean_error, -len(s.runs), natural_key(s.label))
    )
    entries = {each.name: each.standings[CALIBRATION_ERROR.key].entries for each in benchmarks}
    standings = Standings(
        {
            each.name: [entries[run.benchmark][run.name][0] for run in each.runs]
            for each in series
            if each.mean_error is not None
        }
    )
    return tuple(replace(each, **standings.place(each)._asdict()) for each in series), standings


def _series(runs: Sequence[Run], label: str, variant: str | None, benchmarks: int) -> Series:
    solid = [run for run in runs if run.has_enough_scored]
    is_complete = len(solid) == benchmarks
    mean, interval = averaged(solid, CALIBRATION_ERROR) if is_complete else (None, None)
    return Series(runs[0].model, variant, label, tuple(runs), mean, interval, _difficulty(solid))


def _difficulty(runs: Sequence[Run]) -> Difficulty | None:
    """None unless one benchmark is clearly harder for this model than another."""
    if len(runs) < 2:
        return None
    hardest, *_, easiest = sorted(runs, key=lambda run: run.scored_accuracy)
    # Picking the extremes of many benchmarks favours a gap, so the sizes are discounted.
    hard, easy = (wilson(r.scored_accuracy, r.scored_questions / 2) for r in (hardest, easiest))
    if hard[1] >= easy[0]:
        return None
    low, on_hard = hardest.known(MEAN_CONFIDENCE)
    high, on_easy = easiest.known(MEAN_CONFIDENCE)
    falls, rises = on_hard[1] < on_easy[0], on_easy[1] < on_hard[0]
    return Difficulty(
        easiest=easiest.benchmark,
        hardest=hardest.benchmark,
        accuracy_drop=rounded(easiest.scored_accuracy - hardest.scored_accuracy),
        confidence_drop=rounded(high - low),
        confidence="falls" if falls else "rises" if rises else "unclear",
    )
