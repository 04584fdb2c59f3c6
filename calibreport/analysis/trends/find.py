"""Find the trends in a report, and test them on the ranks' own table of verdicts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from calibreport.analysis.compare.variants import baseline_of
from calibreport.analysis.metrics import AUROC, CALIBRATION_ERROR, MEAN_CONFIDENCE
from calibreport.analysis.metrics.answering import SCORED_ACCURACY
from calibreport.analysis.ordering import magnitude, parts_of
from calibreport.analysis.results import (
    Benchmark,
    Labelled,
    Report,
    Run,
    Series,
    averaged,
    rounded,
    runs_of,
)
from calibreport.analysis.standings import Named, Standings
from calibreport.analysis.trends import wording
from calibreport.analysis.trends.results import Direction, Point, Trend
from calibreport.grouping import grouped
from calibreport.stats.resample import SEED
from calibreport.stats.sample import Integers
from calibreport.text import counted

FEWEST_POINTS = 3
FEWEST_TO_TEST = 5
"""Four models fall in perfect order by chance one time in twelve."""
_FALSE_ALARMS = 0.03
_SHUFFLES = 4000
_DIRECTIONS: dict[int, Direction] = {1: "better", -1: "worse", 0: "unclear"}


class Entrant(NamedTuple):
    x: date | float
    owner: Run | Series


def trends(report: Report) -> tuple[Trend, ...]:
    """Release dates first, over all benchmarks and then on each; then each model's variants."""
    several = len(report.benchmarks) > 1
    complete = [series for series in report.overview if series.mean_error is not None]
    found = [_by_release(report, complete, None, _FALSE_ALARMS)]
    for benchmark in report.benchmarks:
        runs = [run for run in benchmark.runs if run.has_enough_scored]
        level = (0.05 - _FALSE_ALARMS) / len(report.benchmarks) if several else _FALSE_ALARMS
        found.append(_by_release(report, runs, benchmark, level))
    found += (trend for each in report.benchmarks for trend in _by_variant(report, each))
    return tuple(filter(None, found))


def _by_release(
    report: Report, owners: Sequence[Labelled], on: Benchmark | None, level: float
) -> Trend | None:
    dated = grouped(((day, o.model), o) for o in owners if (day := report.facts(o.model).released))
    chosen = report.options.baseline_variant
    entrants = [Entrant(day, baseline_of(own, chosen)) for (day, _), own in sorted(dated.items())]
    if len(entrants) < FEWEST_POINTS or entrants[0].x == entrants[-1].x:
        return None
    points = tuple(_point(each, report.names(each.owner.model)) for each in entrants)
    errors, separation = _verdicts(report, entrants, on)
    days = np.array([magnitude(each.x) for each in entrants])
    if way := _drift(errors, days, level):
        half = len(points) // 2
        early, late = points[:half], points[-half:]
        text = (
            f"Newer models are {_DIRECTIONS[way]} calibrated: from the {half} oldest to the "
            f"{half} newest, the mean error goes from {wording.errors(early, late)}. "
        ) + wording.cause(early, late, way, _drift(separation, days, 0.05))
    elif len(points) < FEWEST_TO_TEST:
        text = _few_models(points, errors, separation)
    else:
        text = f"Among these {len(points)} models, newer ones are not clearly better calibrated."
    name = on.name if on else None
    return Trend("date", "release", name, None, "Release date", points, text, _DIRECTIONS[way])


def _few_models(points: Sequence[Point], errors: Integers, separation: Integers) -> str:
    """No trend can be shown, but the oldest can still be set against the newest."""
    old, new = ([n for n, p in enumerate(points) if p.x == points[end].x] for end in (0, -1))
    way, skill = (_agreed(verdicts[np.ix_(new, old)]) for verdicts in (errors, separation))
    text = f"{counted(len(points), 'model')} are too few to show a trend over time"
    if not way:
        return f"{text}."
    early, late = ([points[n] for n in side] for side in (old, new))
    return (
        f"{text}, but from the oldest to the newest the calibration error "
        f"{'falls' if way > 0 else 'rises'} from {wording.errors(early, late)}. "
    ) + wording.cause(early, late, way, skill)


def _by_variant(report: Report, benchmark: Benchmark) -> Iterator[Trend]:
    """Variants are a series if their names differ in one number or date, and in nothing else."""
    series = defaultdict(list)
    for run in benchmark.runs:
        if run.variant and run.has_enough_scored:
            words, values = parts_of(run.variant)
            for n, x in enumerate(values):
                rest = values[:n], values[n + 1 :], type(x)
                series[run.model, words[n], words, rest].append(Entrant(x, run))
    for (model, word, *_), entrants in sorted(series.items(), key=lambda item: repr(item[0])):
        if len({each.x for each in entrants}) < FEWEST_POINTS:
            continue
        entrants.sort(key=lambda each: magnitude(each.x))
        points = tuple(_point(each, report.names(each.owner.variant)) for each in entrants)
        first, last = points[0], points[-1]
        lowest = min(range(len(points)), key=lambda n: points[n].calibration_error)
        errors, separation = _verdicts(report, [entrants[n] for n in (0, lowest, -1)], benchmark)
        way = int(errors[2, 0])
        verb = {1: "falls", -1: "rises", 0: "does not clearly change"}[way]
        text = (
            f"From {first.label} to {last.label}, the calibration error of {report.names(model)} "
        )
        text += f"{verb} from {wording.errors([first], [last])}" if way else verb
        if errors[1, 0] > 0 and errors[1, 2] > 0:
            text += f", but it is lowest at {points[lowest].label}"
        text += f". {wording.cause([first], [last], way, int(separation[2, 0]))}" if way else "."
        is_date = isinstance(first.x, date)
        title = word.strip(" -_=:/").capitalize() or ("Date" if is_date else "Variant")
        axis: Literal["date", "number"] = "date" if is_date else "number"
        yield Trend(axis, "variant", benchmark.name, model, title, points, text, _DIRECTIONS[way])


def _point(entrant: Entrant, label: str) -> Point:
    (x, owner), runs = entrant, runs_of(entrant.owner)
    areas = [area for run in runs if (area := run.value(AUROC)) is not None]
    return Point(
        owner.model,
        owner.variant,
        label,
        x,
        *averaged(runs, CALIBRATION_ERROR),
        accuracy=averaged(runs, SCORED_ACCURACY)[0],
        mean_confidence=averaged(runs, MEAN_CONFIDENCE)[0],
        auroc=rounded(fmean(areas)) if areas else None,
    )


def _verdicts(
    report: Report, entrants: Sequence[Entrant], on: Benchmark | None
) -> tuple[Integers, Integers]:
    """[a, b] is above zero where a clearly beats b: on calibration error, and then on AUROC.

    AUROC has no overall table, so the verdicts of the benchmarks are added up.
    """
    errors = on.standings[CALIBRATION_ERROR.key] if on else report.standings
    areas = [
        _table(benchmark.standings[AUROC.key], [runs_of(each.owner)[n] for each in entrants])
        for n, benchmark in enumerate([on] if on else report.benchmarks)
    ]
    return _table(errors, [each.owner for each in entrants]), np.sign(np.sum(areas, axis=0))


def _table(standings: Standings, members: Sequence[Named]) -> Integers:
    place = {name: index for index, name in enumerate(standings.names)}
    ranked = [n for n, member in enumerate(members) if standings.ranks(member)]
    columns = [place[members[n].name] for n in ranked]
    table = np.zeros((len(members), len(members)), dtype=int)
    for n in ranked:
        table[n, ranked] = standings.row(members[n])[columns]
    return table


def _agreed(verdicts: Integers) -> int:
    return int(verdicts.max()) if verdicts.min() == verdicts.max() else 0


def _drift(verdicts: Integers, days: Integers, level: float) -> int:
    """1 if later entrants win more often than shuffled dates would have them, −1 if less often.

    Only clear wins count, so neither noise nor a run's size can make a trend.
    """
    wins, order = verdicts.sum(axis=1), np.sign(days[:, None] - days).sum(axis=1).astype(int)
    seen = int(order @ wins)
    if len(days) < FEWEST_TO_TEST or not seen:
        return 0
    shuffled = np.random.default_rng(SEED).permuted(np.tile(order, (_SHUFFLES, 1)), axis=1)
    as_large = np.count_nonzero(np.abs(shuffled @ wins) >= abs(seen))
    return int(np.sign(seen)) if (as_large + 1) / (_SHUFFLES + 1) <= level else 0
