"""Whose confidence can be trusted, in words for a reader who has never heard of calibration."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from calibreport.analysis.findings.runs import NOTABLE_GAP
from calibreport.analysis.metrics import AUROC, CALIBRATION_ERROR, METRICS, Metric
from calibreport.analysis.metrics.discrimination import WEAK_AUROC
from calibreport.analysis.results import (
    ENOUGH_QUESTIONS,
    Benchmark,
    Finding,
    Report,
    Run,
    Series,
    averaged,
    runs_of,
)
from calibreport.analysis.wording import listing, too_close, whole
from calibreport.text import counted

MEANING = "A model is calibrated when its answers at 70% confidence are right 70% of the time."
UNUSABLE_ERROR = 0.2
_TOPICS = {
    CALIBRATION_ERROR.key: ("Calibration", "Uninformative"),
    AUROC.key: ("Right from wrong",),
}


class Headline(NamedTuple):
    sentence: str
    asides: Sequence[str] = ()
    """What a reader who stops at the sentence would be misled without."""
    warnings: Sequence[str] = ()


def of_report(report: Report) -> Headline:
    if len(report.benchmarks) == 1:
        return of_benchmark(report, report.benchmarks[0])
    ranked = [each for each in report.names.for_prose(report.overview) if each.position]
    if not ranked:
        return _by_benchmark(report)
    best, worst = ranked[0], ranked[-1]
    over = f"Over {counted(len(report.benchmarks), 'benchmark')}"
    if len(ranked) == 1:
        sentence = f"{over}, the confidence of {best.label} is {_off(best.mean_error)}."
        return Headline(sentence, _habits(best.runs, report)[:2], _warnings(report.findings, None))
    sentence = _best_and_worst(best, worst)
    asides = _ties(best, report.standings.tied_with(best, ranked), len(ranked))
    if left_out := len(report.overview) - len(ranked):
        asides.append(
            f"The ranking leaves out {left_out:,} with too few answers on some benchmark."
        )
    return Headline(sentence, asides, _warnings(report.findings, None))


def of_benchmark(report: Report, benchmark: Benchmark) -> Headline:
    metric = METRICS[report.options.rank_by]
    ranked = [run for run in report.names.for_prose(benchmark.runs) if run.position]
    if not ranked:
        return Headline(
            "There is too little to judge by: a verdict needs a grade and a confidence for "
            f"{ENOUGH_QUESTIONS} questions."
        )
    best, worst = ranked[0], ranked[-1]
    if len(ranked) == 1 and best.scored:
        sentence = f"{best.label} {_says(best)}. Its confidence is {_off(best.calibration_error)}."
    elif len(ranked) == 1:
        sentence = f"{best.label} has {metric.noun} {metric.format(best.value(metric))}."
    elif metric is CALIBRATION_ERROR:
        sentence = _best_and_worst(best, worst)
    else:
        top, bottom = (metric.format(run.value(metric)) for run in (best, worst))
        sentence = f"By {metric.noun}, {best.label} is first ({top}) and {worst.label} is last "
        sentence += f"({bottom})."
    asides = _ties(best, benchmark.standings[metric.key].tied_with(best, ranked), len(ranked))
    if is_uninformative(best):
        asides.append(f"The confidence of {best.label} hardly tells right answers from wrong ones.")
    return Headline(sentence, asides, _warnings(benchmark.findings, benchmark.name, metric))


def of_model(report: Report, runs: Sequence[Run], series: Sequence[Series]) -> Headline:
    """`runs` and `series` are all of one model's."""
    solid = [run for run in runs if run.has_enough_scored]
    if not solid:
        return Headline("It has too few answers with a grade and a confidence to judge by.")
    errors = sorted(run.calibration_error or 0 for run in solid)
    if len(solid) == 1:
        sentence = f"It {_says(solid[0])}. Its confidence is {_off(errors[0])}."
    elif len(series) == 1 and series[0].position:
        among = sum(1 for each in report.overview if each.position)
        sentence = f"Its confidence is {_off(series[0].mean_error)}"
        sentence += f", which places it {place(series[0], among)}." if among > 1 else "."
    else:
        sentence = f"Its confidence is from {whole(errors[0])} to {whole(errors[-1])} points off."
    return Headline(sentence, _habits(solid, report))


def place(owner: Run | Series, among: int) -> str:
    """Such as "2nd of 11 (it could be 1st to 4th)"."""
    at, best, worst = (_ordinal(n or 0) for n in (owner.position, owner.rank, owner.worst_rank))
    return f"{at} of {among:,}" + f" (it could be {best} to {worst})" * (best != worst)


def is_uninformative(run: Run) -> bool:
    return bool(run.has_enough_scored and run.auroc_interval and run.auroc_interval[1] < WEAK_AUROC)


def lean(run: Run) -> int:
    """1 where it is clearly overconfident, −1 where it is clearly underconfident, or else 0."""
    low, high = (run.has_enough_scored and run.overconfidence_interval) or (0, 0)
    return (low > NOTABLE_GAP) - (high < -NOTABLE_GAP)


def _best_and_worst(best: Run | Series, worst: Run | Series) -> str:
    least, (at_least, _) = averaged(runs_of(best), CALIBRATION_ERROR)
    most, _ = averaged(runs_of(worst), CALIBRATION_ERROR)
    if at_least > UNUSABLE_ERROR:
        return (
            f"None of these confidences can be trusted: even the best, from {best.label}, is "
            f"{_off(least)}, and the worst, from {worst.label}, is {_points(most)} off."
        )
    # Numbers that are true on average, but the same for right and wrong, earn no trust.
    blind = all(map(is_uninformative, runs_of(best)))
    quality = "accurate" if blind or least > UNUSABLE_ERROR else "trustworthy"
    return (
        f"{best.label} has the most {quality} confidence, "
        f"{_off(least)}, and {worst.label} the least, at {_points(most)} off."
    )


def _by_benchmark(report: Report) -> Headline:
    """Where no model was measured on every benchmark, there is no mean to rank by."""
    solid = [run for run in report.names.for_prose(report.runs) if run.has_enough_scored]
    if not solid:
        return of_benchmark(report, report.benchmarks[0])
    solid.sort(key=lambda run: run.calibration_error or 0)
    best, worst = (
        f"{run.label}{report.names.on(run.benchmark)}, {_off(run.calibration_error)}"
        for run in (solid[0], solid[-1])
    )
    sentence = f"The best calibrated is {best}" + f", and the worst is {worst}" * (len(solid) > 1)
    why = "No model has enough answers on every benchmark, so each is ranked on its own."
    return Headline(f"{sentence}.", [why])


def _ties(best: Run | Series, rivals: Sequence[Run | Series], among: int) -> list[str]:
    if not rivals:
        return []
    if len(rivals) == among - 1:
        return [f"That order may be chance: no other can be told apart from {best.label}."]
    return [too_close([each.label for each in rivals], "the first") + "."]


def _habits(runs: Sequence[Run], report: Report) -> list[str]:
    """Where one model's confidence goes wrong, the gravest first."""
    varied = len({run.variant for run in runs}) > 1

    def where(some: Sequence[Run]) -> str:
        if len(runs) == 1:
            return ""
        if len(some) == len(runs):
            return " throughout"
        return _settings(some, report, varied=varied)

    habits = []
    if worse := [run for run in runs if run.versus_random == "worse"]:
        habits.append(f"Its confidence is worse than random numbers would be{where(worse)}.")
    for sign, word in (1, "overconfident"), (-1, "underconfident"):
        found = [run for run in runs if lean(run) == sign]
        found.sort(key=lambda run: -sign * (run.overconfidence or 0))
        if found:
            worst = f": {'at worst, ' * (len(found) > 1)}it {_says(found[0])}" * (len(runs) > 1)
            habits.append(f"It is {word}{where(found)}{worst}.")
    if blind := list(filter(is_uninformative, runs)):
        habits.append(f"Its confidence hardly tells right answers from wrong ones{where(blind)}.")
    return habits


def _settings(runs: Sequence[Run], report: Report, *, varied: bool) -> str:
    names = report.names
    if len(report.benchmarks) == 1:
        return f" with {listing([names(run.variant) for run in runs])}"
    each = [names(run.benchmark) + f" ({names(run.variant)})" * varied for run in runs]
    return f" on {listing(each)}"


def _warnings(
    findings: Iterable[Finding], benchmark: str | None, metric: Metric = CALIBRATION_ERROR
) -> list[str]:
    """Those on the findings that name the same winner as the headline."""
    topics = _TOPICS.get(metric.key, ())
    own = (each for each in findings if each.benchmark == benchmark and each.caveat)
    return [each.caveat for each in own if each.topic in topics]


def _says(run: Run) -> str:
    says, scores = whole(run.mean_confidence or 0), whole(run.scored_accuracy or 0)
    return f"says {says}% on average and is right {scores}% of the time"


def _off(error: float | None) -> str:
    return f"typically {_points(error or 0)} off"


def _points(error: float) -> str:
    return f"{CALIBRATION_ERROR.number(error)} points"


def _ordinal(number: int) -> str:
    """
    >>> [_ordinal(number) for number in (1, 2, 11, 23, 112)]
    ['1st', '2nd', '11th', '23rd', '112th']
    """
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{'th' if number % 100 in (11, 12, 13) else ending}"
