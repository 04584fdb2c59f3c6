"""Choose rows: the graded, the scored, and those whose questions several runs share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from calibreport.analysis.results import Overlap
from calibreport.answers import UNGRADED, RunAnswers
from calibreport.errors import InputError
from calibreport.stats.sample import Flags, distinct, take


def graded_rows(answers: RunAnswers) -> Flags:
    graded: Flags = answers.grade != UNGRADED
    return graded


def scored_rows(answers: RunAnswers) -> Flags:
    return graded_rows(answers) & ~np.isnan(answers.confidence)


def allow_declining(runs: Sequence[RunAnswers]) -> Sequence[RunAnswers]:
    """Where one run on a benchmark declined, the others could have, and declined nothing."""
    if all(run.declined is None for run in runs):
        return runs
    return [
        replace(run, declined=np.zeros(len(run.grade), bool)) if run.declined is None else run
        for run in runs
    ]


def among(keys: NDArray[np.uint64], questions: NDArray[np.uint64]) -> Flags:
    """Which keys are in `questions`, which is ascending."""
    if not len(questions):
        return np.zeros(len(keys), dtype=bool)
    found: Flags = questions[np.searchsorted(questions[:-1], keys)] == keys
    return found


def shared_questions(runs: Sequence[RunAnswers]) -> tuple[NDArray[np.uint64], int]:
    """The questions that every run answered, and how many were answered by any."""
    answered = [keys for keys in map(_answered, runs) if len(keys)]
    if not answered:
        return np.empty(0, dtype=np.uint64), 0
    everything = np.concatenate(answered)
    everything.sort()
    # Each run holds a question once, so a shared one fills a stretch as long as the runs are many.
    last = everything[len(answered) - 1 :]
    total = 1 + int(np.count_nonzero(everything[1:] != everything[:-1]))
    return last[last == everything[: len(last)]], total


def overlap(runs: Sequence[RunAnswers]) -> Overlap | None:
    """None for a single run, and where rows have no ids to match."""
    if len(runs) == 1:
        return None
    shared, total = shared_questions(runs)
    knowable = len(shared) or all(run.has_ids for run in runs)
    return Overlap(len(shared), total) if knowable else None


def keep_common(runs: Sequence[RunAnswers]) -> list[RunAnswers]:
    """Cut the runs on one benchmark down to the questions that they all answered."""
    if len(runs) == 1:
        return list(runs)
    if any(run.presumed_wrong is not None for run in runs):
        raise InputError(
            "--common drops the unanswered questions that --questions and --ungraded wrong count "
            "as wrong. Use one or the other."
        )
    shared, _ = shared_questions(runs)
    if not len(shared):
        lacking = next((run.name.model for run in runs if not run.has_ids), None)
        cause = (
            f"the rows of {lacking!r} have no question id. Name the field with --field id=NAME"
            if lacking
            else "no question was answered by every run. Leave out the odd run, or --common"
        )
        raise InputError(f"--common leaves nothing of {runs[0].name.benchmark!r}: {cause}.")
    # Most runs list the same questions in the same order, and so keep the same rows.
    first, usual = runs[0].question, among(runs[0].question, shared)
    return [
        run.take(usual if np.array_equal(run.question, first) else among(run.question, shared))
        for run in runs
    ]


def _answered(answers: RunAnswers) -> NDArray[np.uint64]:
    """Questions with a score or, for a run that states no confidence at all, with a grade."""
    scored = scored_rows(answers)
    return distinct(take(answers.question, scored if scored.any() else graded_rows(answers)))
