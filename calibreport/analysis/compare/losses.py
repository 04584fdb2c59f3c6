"""Answers that the base has and the head lacks, among which a regression could hide."""

import math
from collections.abc import Iterator

import numpy as np

from calibreport.analysis.compare.pairs import USABLE, Usable
from calibreport.analysis.selection import among
from calibreport.answers import RIGHT, RunAnswers
from calibreport.stats.proportions import effective_size, normal_cut
from calibreport.stats.sample import Flags, Floats, distinct, number_questions, positions

# The share of each that may go, so long as those that go are typical.
MOST_ROWS, MOST_QUESTIONS, MOST_GRADES = 0.2, 0.1, 0.05
_NEGLIGIBLE = 0.01
_FALSE_ALARMS = 0.005


def loss(before: RunAnswers, after: RunAnswers, runs: int, tolerance: float) -> str | None:
    """What has gone from a run, if chance cannot explain it, given how many `runs` are checked."""
    is_intact = np.array_equal(before.question, after.question) and all(
        np.array_equal(usable(before), usable(after)) for usable in USABLE.values()
    )
    if is_intact and not (before.skipped or after.skipped):
        return None
    clear = normal_cut(_FALSE_ALARMS / runs)
    return next(_losses(before, after, clear, tolerance), None)


def _losses(before: RunAnswers, after: RunAnswers, clear: float, tolerance: float) -> Iterator[str]:
    sides = before, after
    if before.skipped > len(before.grade):
        yield f"{before.skipped:,} of the base's rows could not be read, which is most of them"
    unread = f", and {after.skipped:,} could not be read" * bool(after.skipped)
    is_shorter = _fell(len(before.grade), len(after.grade), max(MOST_ROWS, tolerance))
    questions = [distinct(run.question) for run in sides]
    shared = questions[0][among(*questions)]
    for kind, usable in USABLE.items():
        old, new = (int(usable(run).sum()) for run in sides)
        if new < old and (is_shorter or 2 * new < old):
            yield f"{kind} rows fell from {old:,} to {new:,}{unread}"
        for rows in (
            [np.ones(len(run.grade), bool) for run in sides],
            [among(run.question, shared) for run in sides],
        ):
            if not all(own.any() for own in rows):
                continue
            (was, size), (now, other) = map(_coverage, sides, rows, (usable, usable))
            pooled = (was * size + now * other) / (size + other)
            noise = math.sqrt(pooled * (1 - pooled) * (1 / size + 1 / other))
            if _fell(was, now, max(MOST_GRADES, tolerance)) and was - now > clear * noise:
                where = " on the questions that both sides have" * (not rows[1].all())
                yield f"{kind} rows fell from {was:.0%} to {now:.0%} of all rows{where}{unread}"
    old, new = map(len, questions)
    if _fell(old, new, max(MOST_QUESTIONS, tolerance)):
        yield f"questions fell from {old:,} to {new:,}{unread}"
    if len(shared):
        for kind in USABLE:
            yield from _untypical(before, after, kind, clear, tolerance)


def _fell(old: float, new: float, most: float) -> bool:
    return old - new > most * old + 1e-9


def _coverage(run: RunAnswers, rows: Flags, usable: Usable) -> tuple[float, float]:
    """The share of these rows that is usable, and how many independent rows it rests on."""
    flags = usable(run)[rows]
    size = effective_size(flags, number_questions(run.question[rows]))
    return int(flags.sum()) / (len(flags) + run.skipped), size + run.skipped


def _untypical(
    before: RunAnswers, after: RunAnswers, kind: str, clear: float, tolerance: float
) -> Iterator[str]:
    """Rows that have gone although they were easier or harder than the rest."""
    every = distinct(np.concatenate([before.question, after.question]))

    def tally(run: RunAnswers) -> tuple[Floats, Floats]:
        rows = USABLE[kind](run)
        question = positions(run.question[rows], every)
        count = np.bincount(question, minlength=len(every)).astype(float)
        right = np.bincount(question, run.grade[rows] == RIGHT, len(every))
        return count, right / np.maximum(count, 1)

    (old, old_accuracy), (new, new_accuracy) = tally(before), tally(after)
    gone = np.maximum(old - new, 0)
    if gone.sum() <= max(_NEGLIGIBLE, tolerance) * old.sum():
        return
    usual, theirs = (float(np.average(old_accuracy, weights=each)) for each in (old, gone))
    surprise = 2 * gone.sum() ** 2 / (gone @ gone) * _divergence(theirs, usual)
    # A model that often skips hard questions skips other ones each time, and those cancel out.
    net = (old - new) * (np.where(old > new, old_accuracy, new_accuracy) - usual)
    if surprise > clear**2 and net.sum() ** 2 > clear**2 * (net @ net):
        yield (
            f"{gone.sum():,.0f} {kind} rows have gone, and they were not typical: the base got "
            f"{theirs:.0%} of them right, against {usual:.0%} of all"
        )


def _divergence(seen: float, expected: float) -> float:
    """Kullback–Leibler, which bounds a binomial tail even where one outcome is rare."""
    outcomes = (seen, expected), (1 - seen, 1 - expected)
    return sum(p * math.log(p / q) for p, q in outcomes if p > 0 and q > 0)
