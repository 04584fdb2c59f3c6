"""Answers that the base has and the head lacks, among which a regression could hide."""

import math
from collections.abc import Iterator

import numpy as np

from calibreport.analysis.compare.pairs import USABLE, Usable
from calibreport.analysis.selection import among
from calibreport.answers import RIGHT, RunAnswers
from calibreport.ids import Keys
from calibreport.stats.proportions import effective_size, normal_cut
from calibreport.stats.sample import Floats, distinct, number_questions, positions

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
    if before.skipped > len(before.grade):
        yield f"{before.skipped:,} of the base's rows could not be read, which is most of them"
    unread = f", and {after.skipped:,} could not be read" * bool(after.skipped)
    is_shorter = _fell(len(before.grade), len(after.grade), max(MOST_ROWS, tolerance))
    earlier, later = distinct(before.question), distinct(after.question)
    shared = earlier[among(earlier, later)]
    for kind, usable in USABLE.items():
        old, new = int(usable(before).sum()), int(usable(after).sum())
        if new < old and (is_shorter or 2 * new < old):
            yield f"{kind} rows fell from {old:,} to {new:,}{unread}"
        for only, where in (None, ""), (shared, " on the questions that both sides have"):
            if fall := _fall_in_share(before, after, usable, only, clear, tolerance):
                yield f"{kind} rows fell from {fall} of all rows{where}{unread}"
    if _fell(len(earlier), len(later), max(MOST_QUESTIONS, tolerance)):
        yield f"questions fell from {len(earlier):,} to {len(later):,}{unread}"
    for kind in USABLE if len(shared) else ():
        yield from _untypical(before, after, kind, clear, tolerance)


def _fell(old: float, new: float, most: float) -> bool:
    return old - new > most * old + 1e-9


def _fall_in_share(
    before: RunAnswers,
    after: RunAnswers,
    usable: Usable,
    only: Keys | None,
    clear: float,
    tolerance: float,
) -> str | None:
    """How the share of usable rows fell, on `only` these questions or on all, if it clearly did."""

    def share_and_size(run: RunAnswers) -> tuple[float, float]:
        rows = slice(None) if only is None else among(run.question, only)
        flags = usable(run)[rows]
        size = effective_size(flags, number_questions(run.question[rows]))
        return int(flags.sum()) / (len(flags) + run.skipped), size + run.skipped

    if only is not None and not len(only):
        return None
    (was, size), (now, other) = share_and_size(before), share_and_size(after)
    pooled = (was * size + now * other) / (size + other)
    noise = math.sqrt(pooled * (1 - pooled) * (1 / size + 1 / other))
    has_fallen = _fell(was, now, max(MOST_GRADES, tolerance)) and was - now > clear * noise
    return f"{was:.0%} to {now:.0%}" if has_fallen else None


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
