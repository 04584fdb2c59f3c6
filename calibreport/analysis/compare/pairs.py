"""Compare two runs, and decide which of many changes are more than noise."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from calibreport.analysis.metrics import COMPARABLE, METRICS, TESTED, Metric
from calibreport.analysis.metrics.differences import differences
from calibreport.analysis.results import (
    ENOUGH_QUESTIONS,
    Change,
    Comparison,
    Run,
    rounded,
    rounded_interval,
)
from calibreport.analysis.selection import among, graded_rows, scored_rows
from calibreport.answers import RIGHT, RunAnswers
from calibreport.stats.change import Difference, Rows, holm
from calibreport.stats.sample import Flags, Integers, distinct, positions, take

# Under the 5% promised: the p-values are approximate, and intervals that lie apart also count.
FALSE_ALARMS = 0.02
SHARE_TO_PAIR_VARIANTS = 0.5
NO_DEVIATION = 1e-9
"""Under this, both sides gave the same answers."""


class Contrast(NamedTuple):
    """Two runs' differences, before the other comparisons in the report are allowed for."""

    paired_questions: int
    differences: Mapping[str, Difference]
    whole: Mapping[str, Difference] = {}
    """Over all of each side's answers, where `differences` leaves some out."""
    other_questions: bool = False
    """Whether what it leaves out are whole questions, and not only attempts."""


Usable = Callable[[RunAnswers], Flags]
USABLE: dict[str, Usable] = {"graded": graded_rows, "scored": scored_rows}


def contrast(before: RunAnswers, after: RunAnswers, bins: int) -> Contrast:
    """Two variants: on the questions that they share if those are many, and else as wholes."""

    def compare(old: Rows, new: Rows, metrics: Sequence[Metric]) -> Contrast:
        shared, sizes = _shared(old, new)
        # Pairing must not drop the very questions that count as wrong for being absent.
        drops_absent = any(
            run.presumed_wrong is not None
            and not among(np.intersect1d(run.question[run.presumed_wrong], side.keys), shared).all()
            for run, side in ((before, old), (after, new))
        )
        if len(shared) < SHARE_TO_PAIR_VARIANTS * min(sizes) or drops_absent:
            return Contrast(0, differences(old, new, paired=False, metrics=metrics, bins=bins))
        sides = (_only(side, among(side.keys, shared)) for side in (old, new))
        return Contrast(len(shared), differences(*sides, paired=True, metrics=metrics, bins=bins))

    return _by_kind_of_row(before, after, compare)


def full_contrast(before: RunAnswers, after: RunAnswers) -> Contrast:
    """Two runs, both like for like and as wholes, since either view can hide a change."""

    def compare(old: Rows, new: Rows, metrics: Sequence[Metric]) -> Contrast:
        shared, sizes = _shared(old, new)
        paired = before.has_ids and after.has_ids and len(shared) >= min(ENOUGH_QUESTIONS, *sizes)
        whole = differences(old, new, paired=paired, metrics=metrics)
        if not paired:
            return Contrast(0, whole)
        alike = _same_weights(*(_only(side, among(side.keys, shared)) for side in (old, new)))
        if sum(len(side.keys) for side in alike) == len(old.keys) + len(new.keys):
            return Contrast(len(shared), whole)
        found = differences(*alike, paired=True, metrics=metrics)
        return Contrast(len(shared), found, whole, len(shared) < max(sizes))

    return _by_kind_of_row(before, after, compare)


def judge(
    pairs: Sequence[tuple[Run, Run]],
    contrasts: Sequence[Contrast],
    tested: Collection[Metric] = TESTED,
) -> list[Comparison]:
    """Mark the changes that stand out once Holm's correction has counted them all.

    Metrics that are not `tested` are counted apart, so that they weaken no verdict.
    """
    views = [view for each in contrasts for view in (each.differences, each.whole)]
    changes = [{key: _change(found) for key, found in view.items()} for view in views]
    families = defaultdict(list)
    for own, view in zip(changes, views, strict=True):
        for key, found in view.items():
            if found.deviation > NO_DEVIATION:
                families[METRICS[key] in tested].append((own, key))
    for tests in families.values():
        for own, key in compress(tests, holm([own[k].p_value for own, k in tests], FALSE_ALARMS)):
            own[key] = replace(own[key], significant=True)
    return [
        Comparison(*pair, each.paired_questions > 0, each.paired_questions, shared, whole)
        for pair, each, shared, whole in zip(
            pairs, contrasts, changes[::2], changes[1::2], strict=True
        )
    ]


def _by_kind_of_row(
    before: RunAnswers,
    after: RunAnswers,
    compare: Callable[[Rows, Rows, Sequence[Metric]], Contrast],
) -> Contrast:
    """Each metric is compared on its own rows: accuracy on the graded, most on the scored."""

    def on(kind: str, metrics: Sequence[Metric]) -> Contrast:
        old, new = (_rows(run, USABLE[kind](run)) for run in (before, after))
        return compare(old, new, metrics) if len(old.keys) and len(new.keys) else Contrast(0, {})

    if all(np.array_equal(scored_rows(run), graded_rows(run)) for run in (before, after)):
        return on("scored", COMPARABLE)
    graded, scored = (on(kind, [m for m in COMPARABLE if m.rows == kind]) for kind in USABLE)
    return Contrast(
        (scored if scored.differences else graded).paired_questions,
        {**scored.differences, **graded.differences},
        {**scored.whole, **graded.whole},
        scored.other_questions or graded.other_questions,
    )


def _shared(before: Rows, after: Rows) -> tuple[NDArray[np.uint64], tuple[int, int]]:
    """The questions that both sides have, and the number that each has."""
    old, new = distinct(before.keys), distinct(after.keys)
    return take(old, among(old, new)), (len(old), len(new))


def _same_weights(before: Rows, after: Rows) -> tuple[Rows, Rows]:
    """Drop attempts until each question counts for as much on one side as on the other."""
    questions = distinct(before.keys)
    old, new = (np.bincount(positions(side.keys, questions)) for side in (before, after))
    if np.array_equal(old * new.sum(), new * old.sum()):
        return before, after
    wanted = np.minimum(old, new)
    return _thinned(before, old, wanted), _thinned(after, new, wanted)


def _thinned(rows: Rows, attempts: Integers, wanted: Integers) -> Rows:
    """Take evenly from each question's sorted attempts, starting where its id says."""
    order = np.lexsort((rows.confidence, rows.correct, rows.keys))
    had, kept, first = (np.repeat(x, attempts) for x in (attempts, wanted, attempts.cumsum()))
    turn = np.arange(len(order)) - first + (rows.keys[order] % had.astype(np.uint64)).astype(int)
    return _only(rows, order[turn * kept % had < kept])


def _only(rows: Rows, chosen: Flags | Integers) -> Rows:
    return Rows(rows.confidence[chosen], rows.correct[chosen], rows.keys[chosen])


def _rows(answers: RunAnswers, rows: Flags) -> Rows:
    confidence = take(answers.confidence, rows)
    if np.isnan(confidence).any():
        # Such rows come here only for their accuracy, which any confidence will serve.
        confidence = np.zeros(len(confidence))
    return Rows(confidence, take(answers.grade, rows) == RIGHT, take(answers.question, rows))


def _change(found: Difference) -> Change:
    return Change(
        before=rounded(found.before),
        after=rounded(found.after),
        change=rounded(found.after - found.before),
        interval=rounded_interval(found.interval),
        p_value=rounded(found.two_sided_p_value),
    )
