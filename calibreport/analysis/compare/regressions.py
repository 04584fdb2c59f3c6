"""The regression gate's test: is a run clearly worse, as a whole or on the same questions?"""

from collections.abc import Iterator, Sequence, Set
from itertools import compress

from calibreport.analysis.compare.failures import Failure, failure, has_enough
from calibreport.analysis.compare.judging import FALSE_ALARMS, is_a_test
from calibreport.analysis.compare.pairs import Contrast
from calibreport.analysis.metrics import GATED, Metric
from calibreport.analysis.results import Names, Run
from calibreport.stats.change import Difference, holm
from calibreport.text import counted

TINY_RUN_ALLOWANCE = 0.1
"""How much worse a run may look when it is too small for a test to clear it."""


def clearly_worse(contrasts: Sequence[Contrast], tolerance: float) -> set[tuple[str, Difference]]:
    """One-sided tests of each gated metric, corrected for their number."""
    tests = [
        (metric, found)
        for each in contrasts
        for metric in GATED
        for view in (each.differences, each.whole)
        if (found := view.get(metric.key)) and is_a_test(found)
    ]
    p_values = [found.p_value(-metric.direction, tolerance) for metric, found in tests]
    return {(metric.key, found) for metric, found in compress(tests, holm(p_values, FALSE_ALARMS))}


def regressions(
    pair: tuple[Run, Run],
    each: Contrast,
    worse: Set[tuple[str, Difference]],
    tolerance: float,
    names: Names,
) -> Iterator[Failure]:
    """Why one run fails, given what is `clearly_worse` among them all."""
    for metric in (metric for metric in GATED if metric.key in each.differences):
        shared = each.differences[metric.key]
        whole = each.whole.get(metric.key, shared)
        if (metric.key, whole) in worse:
            cause = _cause(metric, whole, shared, each)
            yield failure("regression", pair[1], names, _move(metric, whole) + cause)
        elif (metric.key, shared) in worse:
            scope = f" on the {counted(each.paired_questions, 'question')} that both sides have"
            yield failure("regression", pair[1], names, _move(metric, shared) + scope)
        elif not all(has_enough(run, metric) for run in pair) and (
            _worsening(metric, whole) > TINY_RUN_ALLOWANCE + tolerance + 1e-9
        ):
            why = ", and its questions are too few to put that down to chance"
            yield failure("cannot_judge", pair[1], names, _move(metric, whole) + why)


def _worsening(metric: Metric, found: Difference) -> float:
    return metric.direction * (found.before - found.after)


def _move(metric: Metric, found: Difference) -> str:
    verb = "rose" if found.after > found.before else "fell"
    return (
        f"{metric.noun} {verb} from {metric.format(found.before)} to {metric.format(found.after)}"
    )


def _cause(metric: Metric, whole: Difference, shared: Difference, contrast: Contrast) -> str:
    if not contrast.paired_questions:
        return ". The two sides cannot be matched by question, so other questions may be the cause"
    if _worsening(metric, shared) > _worsening(metric, whole) / 2:
        return ""
    before, after = map(metric.format, (shared.before, shared.after))
    there = f"stayed at {after}" if before == after else f"went from {before} to {after}"
    return (
        f". Other {'questions' if contrast.other_questions else 'attempts'} are the main cause: on "
        f"the {counted(contrast.paired_questions, 'question')} that both sides have, it {there}"
    )
