"""The regression gate's test: is a run clearly worse, as a whole or on the same questions?"""

from collections.abc import Iterator, Sequence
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


def regressions(
    pairs: Sequence[tuple[Run, Run]], contrasts: Sequence[Contrast], tolerance: float, names: Names
) -> Iterator[Failure]:
    """One-sided tests of each gated metric, corrected for their number."""
    tests = [
        (index, metric, found[metric.key])
        for index, each in enumerate(contrasts)
        for metric in GATED
        for found in (each.differences, each.whole)
        if metric.key in found and is_a_test(found[metric.key])
    ]
    p_values = [found.p_value(-metric.direction, tolerance) for _, metric, found in tests]
    worse = set(compress(tests, holm(p_values, FALSE_ALARMS)))
    for index, (pair, each) in enumerate(zip(pairs, contrasts, strict=True)):
        for metric in GATED:
            if (shared := each.differences.get(metric.key)) is None:
                continue
            whole = each.whole.get(metric.key, shared)
            if (index, metric, whole) in worse:
                cause = _cause(metric, whole, shared, each)
                yield failure("regression", pair[1], names, _move(metric, whole) + cause)
            elif (index, metric, shared) in worse:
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
    return f"{metric.noun} {verb} {_from_to(metric, found)}"


def _from_to(metric: Metric, found: Difference) -> str:
    return f"from {metric.format(found.before)} to {metric.format(found.after)}"


def _cause(metric: Metric, whole: Difference, shared: Difference, contrast: Contrast) -> str:
    if not contrast.paired_questions:
        return ". The two sides cannot be matched by question, so other questions may be the cause"
    if _worsening(metric, shared) > _worsening(metric, whole) / 2:
        return ""
    return (
        f". Other {'questions' if contrast.other_questions else 'attempts'} are the main cause: on "
        f"the {counted(contrast.paired_questions, 'question')} that both sides have, it went "
        f"{_from_to(metric, shared)}"
    )
