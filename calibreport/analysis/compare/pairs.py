"""The differences between two runs, each on the rows that it should be taken over."""

from collections.abc import Callable, Mapping, Sequence
from statistics import harmonic_mean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from calibreport.analysis.metrics import COMPARABLE, Metric
from calibreport.analysis.metrics.differences import differences
from calibreport.analysis.results import ENOUGH_QUESTIONS
from calibreport.analysis.selection import among, graded_rows, scored_rows
from calibreport.answers import RIGHT, RunAnswers
from calibreport.stats.change import Difference, Rows
from calibreport.stats.sample import Flags, Integers, distinct, positions, take

SHARE_TO_PAIR_VARIANTS = 0.5


class Contrast(NamedTuple):
    """Two runs' differences, before the other comparisons in the report are allowed for."""

    paired_questions: int
    differences: Mapping[str, Difference]
    whole: Mapping[str, Difference] = {}
    """Over all of each side's answers, where `differences` leaves some out."""
    other_questions: bool = False
    """Whether what it leaves out are whole questions, and not only attempts."""
    questions: Mapping[str, int] = {}
    """For each kind of row, the questions a side that `differences` is worth."""
    confidences: int = 1
    """How many distinct ones the earlier side states."""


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
        if not paired or np.array_equal(old.keys, new.keys):
            return Contrast(len(shared) * paired, whole)
        alike = _same_weights(*(_only(side, among(side.keys, shared)) for side in (old, new)))
        if sum(len(side.keys) for side in alike) == len(old.keys) + len(new.keys):
            return Contrast(len(shared), whole)
        found = differences(*alike, paired=True, metrics=metrics)
        whole = {key: whole[key] for key in found}  # AUROC may be undefined on the shared ones.
        return Contrast(len(shared), found, whole, len(shared) < max(sizes))

    return _by_kind_of_row(before, after, compare)


def _by_kind_of_row(
    before: RunAnswers,
    after: RunAnswers,
    compare: Callable[[Rows, Rows, Sequence[Metric]], Contrast],
) -> Contrast:
    """Each metric is compared on its own rows: accuracy on the graded, most on the scored."""

    def on(kind: str, metrics: Sequence[Metric]) -> Contrast:
        old, new = (_rows(run, USABLE[kind](run)) for run in (before, after))
        if not (len(old.keys) and len(new.keys)):
            return Contrast(0, {})
        found = compare(old, new, metrics)
        size = found.paired_questions or round(harmonic_mean(_shared(old, new)[1]))
        sizes: dict[str, int] = {metric.rows: size for metric in metrics}
        return found._replace(questions=sizes, confidences=len(distinct(old.confidence)))

    if all(np.array_equal(scored_rows(run), graded_rows(run)) for run in (before, after)):
        return on("scored", COMPARABLE)
    graded, scored = (on(kind, [m for m in COMPARABLE if m.rows == kind]) for kind in USABLE)
    return Contrast(
        (scored if scored.differences else graded).paired_questions,
        {**scored.differences, **graded.differences},
        {**scored.whole, **graded.whole},
        scored.other_questions or graded.other_questions,
        {**scored.questions, **graded.questions},
        scored.confidences,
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
