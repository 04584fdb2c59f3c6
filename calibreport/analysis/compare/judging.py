"""Decide which of many changes are more than noise, and what the other tests could have seen."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import compress

from msgspec.structs import replace

from calibreport.analysis.compare.options import DEFAULT_TARGET
from calibreport.analysis.compare.pairs import Contrast
from calibreport.analysis.compare.power import Sensitivity
from calibreport.analysis.metrics import METRICS, TESTED, Metric
from calibreport.analysis.results import Change, Comparison, Run, rounded, rounded_interval
from calibreport.stats.change import Difference, holm

# Under the 5% promised: the p-values are approximate, and intervals that lie apart also count.
FALSE_ALARMS = 0.02


def is_a_test(found: Difference) -> bool:
    """Answers that were left alone are none, and must not blunt the tests of the rest."""
    return found.deviation > 1e-9


def judge(
    pairs: Sequence[tuple[Run, Run]],
    contrasts: Sequence[Contrast],
    tested: Collection[Metric] = TESTED,
    target: float = DEFAULT_TARGET,
    failed: Collection[tuple[str, Difference]] = (),
) -> list[Comparison]:
    """Mark the changes that stand out once Holm's correction has counted them all.

    Metrics that are not `tested` are counted apart, so that they weaken no verdict. Each tested
    one that shows no change is told how many questions a change of `target` would need. What
    has `failed` the gate's own test stands out in any case.
    """
    views = [view for each in contrasts for view in (each.differences, each.whole)]
    changes = [
        {key: _change(view[key], (key, view[key]) in failed) for key in METRICS if key in view}
        for view in views
    ]
    families = defaultdict(list)
    for own, view in zip(changes, views, strict=True):
        for key in (key for key, found in view.items() if is_a_test(found)):
            families[METRICS[key] in tested].append((own, key))
    for tests in families.values():
        for own, key in compress(tests, holm([own[k].p_value for own, k in tests], FALSE_ALARMS)):
            own[key] = replace(own[key], significant=True)

    # Holm's next step, which is the one that a further change would have to pass.
    level = FALSE_ALARMS / max(sum(not own[key].significant for own, key in families[True]), 1)
    comparisons = []
    for pair, each, own, whole in zip(pairs, contrasts, changes[::2], changes[1::2], strict=True):
        for metric in (metric for metric in tested if metric.direction and metric.key in own):
            if is_a_test(each.differences[metric.key]) and not own[metric.key].significant:
                own[metric.key] = _with_power(own[metric.key], metric, pair, each, level, target)
        paired = each.paired_questions
        comparisons.append(Comparison(*pair, paired > 0, paired, own, whole))
    return comparisons


def _change(found: Difference, significant: bool) -> Change:
    return Change(
        before=rounded(found.before),
        after=rounded(found.after),
        change=rounded(found.after - found.before),
        interval=rounded_interval(found.interval),
        p_value=rounded(found.two_sided_p_value),
        significant=significant,
    )


def _with_power(
    change: Change,
    metric: Metric,
    pair: tuple[Run, Run],
    contrast: Contrast,
    level: float,
    target: float,
) -> Change:
    questions = contrast.questions[metric.rows]
    floor = pair[0].noise_floor if metric.inflated else 0
    test = Sensitivity(
        contrast.differences[metric.key], level, questions, floor, contrast.confidences
    )
    detectable = test.detectable()
    return replace(
        change,
        detectable=None if detectable is None else round(detectable, 4),
        target=target,
        questions_needed=test.questions_needed(target),
    )
