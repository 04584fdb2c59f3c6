"""The regression gate's tests: is a run, or a model over all its benchmarks, clearly worse?

Four tests share the 5% of false alarms: each run's, the small runs', each model's, and `losses`.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import chain, compress

from calibreport.analysis.compare.failures import Failure, failure
from calibreport.analysis.compare.judging import FALSE_ALARMS, is_a_test
from calibreport.analysis.compare.pairs import Contrast
from calibreport.analysis.metrics import GATED, Metric
from calibreport.analysis.results import ENOUGH_QUESTIONS, Names, Run
from calibreport.stats.change import Difference, holm, mean_of
from calibreport.stats.proportions import normal_cut
from calibreport.text import counted

Pair = tuple[Run, Run]

_SMALL_RUN_ALARMS, _MODEL_ALARMS = 0.013, 0.005
_COLLAPSE = 0.5
"""A fall that is never put down to chance."""
_FEWEST_TO_JUDGE = 10
"""With fewer questions, a collapse is within chance."""
_UNJUDGED_ALLOWANCE = 0.1
"""How much worse such a run may look."""


def clearly_worse(contrasts: Sequence[Contrast], tolerance: float) -> set[tuple[str, Difference]]:
    """Each gated metric's key and difference, where that is worse beyond chance."""
    tests = [(metric, found) for each in contrasts for metric, found, _ in _tests(each)]
    worse = list(compress(tests, _are_worse(tests, tolerance, FALSE_ALARMS)))
    # A small run cannot show its own noise, so each answer is taken to be the toss of a coin.
    small = [[test for test in _tests(each) if test[2] < ENOUGH_QUESTIONS] for each in contrasts]
    cut = normal_cut(_SMALL_RUN_ALARMS / max(sum(map(bool, small)), 1))
    worse += [
        (metric, found)
        for metric, found, questions in chain(*small)
        if _worsening(metric, found) > tolerance + cut * math.sqrt(0.5 / questions)
    ]
    return {(metric.key, found) for metric, found in worse}


def regressions(
    pairs: Sequence[Pair],
    contrasts: Sequence[Contrast],
    worse: Set[tuple[str, Difference]],
    tolerance: float,
    names: Names,
) -> list[Failure]:
    """Why runs fail, given what is `clearly_worse` among them all."""
    failures = []
    for (_, run), each in zip(pairs, contrasts, strict=True):
        if run.graded and not each.differences:
            failures.append(failure("cannot_judge", run, names, "the base has no grade for it"))
        for metric in _both_have(each):
            if fault := _clear_fall(metric, each, worse):
                failures.append(failure("regression", run, names, fault))
            elif fault := _doubtful_fall(metric, each, tolerance):
                failures.append(failure("cannot_judge", run, names, fault))
    failed = {(each.model, each.variant) for each in failures}
    spread = _over_benchmarks(pairs, contrasts, tolerance, names)
    return failures + [each for each in spread if (each.model, each.variant) not in failed]


def _tests(each: Contrast) -> Iterator[tuple[Metric, Difference, int]]:
    """Like for like and as wholes, each with the questions that it rests on."""
    for metric in _both_have(each):
        for view in each.differences, each.whole:
            if (found := view.get(metric.key)) and is_a_test(found):
                yield metric, found, each.questions[metric.rows]


def _are_worse(
    tests: Sequence[tuple[Metric, Difference]], tolerance: float, level: float
) -> list[bool]:
    return holm([found.p_value(-metric.direction, tolerance) for metric, found in tests], level)


def _both_have(contrast: Contrast) -> list[Metric]:
    return [metric for metric in GATED if metric.key in contrast.differences]


def _clear_fall(metric: Metric, each: Contrast, worse: Set[tuple[str, Difference]]) -> str | None:
    shared = each.differences[metric.key]
    whole = each.whole.get(metric.key, shared)
    scope = f"on the {counted(each.paired_questions, 'question')} that both sides have"
    if (metric.key, whole) not in worse:
        return f"{_move(metric, shared)} {scope}" if (metric.key, shared) in worse else None
    move = _move(metric, whole)
    if not each.paired_questions:
        return f"{move}. The sides cannot be matched by id, so other questions may be the cause"
    if _worsening(metric, shared) > _worsening(metric, whole) / 2:
        return move
    before, after = map(metric.format, (shared.before, shared.after))
    there = f"stayed at {after}" if before == after else f"went from {before} to {after}"
    cause = "questions" if each.other_questions else "attempts"
    return f"{move}. Other {cause} are the main cause: {scope}, it {there}"


def _doubtful_fall(metric: Metric, each: Contrast, tolerance: float) -> str | None:
    for tested, found, questions in _tests(each):
        allowed = _COLLAPSE if questions >= _FEWEST_TO_JUDGE else _UNJUDGED_ALLOWANCE
        if tested is metric and _worsening(metric, found) > tolerance + allowed + 1e-9:
            return f"{_move(metric, found)}, with too few questions to tell whether that is chance"
    return None


def _over_benchmarks(
    pairs: Sequence[Pair], contrasts: Sequence[Contrast], tolerance: float, names: Names
) -> Iterator[Failure]:
    """A fall that is too small to show on any one benchmark may be plain over them all."""
    parts = defaultdict(list)
    for (_, run), each in zip(pairs, contrasts, strict=True):
        for metric in _both_have(each):
            part = each.differences[metric.key], each.questions[metric.rows]
            parts[run.model, run.variant, metric].append(part)
    means = {key: mean_of(*zip(*own, strict=True)) for key, own in parts.items() if len(own) > 1}
    tests = {key: (key[2], mean) for key, mean in means.items() if is_a_test(mean)}
    for key in compress(tests, _are_worse(list(tests.values()), tolerance, _MODEL_ALARMS)):
        model, variant, _ = key
        scope = f"on average over its {len(parts[key]):,} benchmarks"
        text = f"{names.run(model, variant)}: {_move(*tests[key])} {scope}. None shows it alone."
        yield Failure("regression", model, None, variant, text)


def _worsening(metric: Metric, found: Difference) -> float:
    return metric.direction * (found.before - found.after)


def _move(metric: Metric, found: Difference) -> str:
    before, after = map(metric.format, (found.before, found.after))
    verb = "rose" if found.after > found.before else "fell"
    return f"{metric.noun} {verb} from {before} to {after}"
