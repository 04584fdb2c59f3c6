"""Compare two runs, and decide which of many changes are more than noise."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from calibreport.analysis.metrics import ACCURACY, COMPARED
from calibreport.analysis.results import Change, Comparison, Run, rounded, rounded_interval
from calibreport.analysis.selection import among, graded_rows, scored_rows, take
from calibreport.answers import RIGHT, RunAnswers
from calibreport.stats.change import Difference, Rows, differences, holm
from calibreport.stats.sample import Flags, distinct

# Under the 5% promised: the p-values are approximate, and intervals that lie apart also count.
FALSE_ALARMS = 0.02
SHARE_TO_PAIR_VARIANTS = 0.5
# Higher, or a change that replaces many questions would be judged without them.
SHARE_TO_PAIR_REVISIONS = 0.8


class Contrast(NamedTuple):
    """Two runs' differences, before the other comparisons in the report are allowed for."""

    paired_questions: int
    differences: Mapping[str, Difference]


def contrast(before: RunAnswers, after: RunAnswers, share_to_pair: float | None) -> Contrast:
    """Accuracy is compared on graded rows, and everything else on scored rows.

    The runs are paired if they have that share of the smaller one's questions in common.
    """
    scored = _contrast(before, after, scored_rows, share_to_pair)
    if all(np.array_equal(scored_rows(run), graded_rows(run)) for run in (before, after)):
        return scored
    graded = _contrast(before, after, graded_rows, share_to_pair)
    accuracy = {key: found for key, found in graded.differences.items() if key == ACCURACY.key}
    questions = (scored if scored.differences else graded).paired_questions
    return Contrast(questions, {**scored.differences, **accuracy})


def judge(pairs: Sequence[tuple[Run, Run]], contrasts: Sequence[Contrast]) -> list[Comparison]:
    """Mark the changes that stand out once Holm's correction has counted them all."""
    changes = [
        {m.key: _change(found[m.key]) for m in COMPARED if m.key in found} for _, found in contrasts
    ]
    tests = [(own, key) for own in changes for key in own]
    verdicts = holm([own[key].p_value for own, key in tests], FALSE_ALARMS)
    for (own, key), significant in zip(tests, verdicts, strict=True):
        own[key] = replace(own[key], significant=significant)
    return [
        Comparison(before, after, questions > 0, questions, own)
        for (before, after), (questions, _), own in zip(pairs, contrasts, changes, strict=True)
    ]


def _contrast(
    before: RunAnswers,
    after: RunAnswers,
    usable: Callable[[RunAnswers], Flags],
    share_to_pair: float | None,
) -> Contrast:
    sides = [_rows(run, usable(run)) for run in (before, after)]
    if not all(len(side.keys) for side in sides):
        return Contrast(0, {})
    shared, sizes = _shared(*sides)
    # Pairing must not drop the very questions that count as wrong for being absent.
    drops_absent = any(
        run.presumed_wrong is not None
        and not among(run.question[usable(run) & run.presumed_wrong], shared).all()
        for run in (before, after)
    )
    if share_to_pair is None or len(shared) < share_to_pair * min(sizes) or drops_absent:
        return Contrast(0, differences(*sides, paired=False))
    if len(shared) < max(sizes):
        sides = [_rows(run, usable(run) & among(run.question, shared)) for run in (before, after)]
    return Contrast(len(shared), differences(*sides, paired=True))


def _shared(before: Rows, after: Rows) -> tuple[NDArray[np.uint64], tuple[int, int]]:
    """The questions that both sides have, and the number that each has."""
    old, new = distinct(before.keys), distinct(after.keys)
    return take(old, among(old, new)), (len(old), len(new))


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
