"""Whether saved maps and thresholds still hold on fresh results.

Whatever cannot be checked fails, so that a broken pipeline never passes for a sound model.
"""

import math
import operator
import shlex
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from calibreport.analysis.decisions import wording
from calibreport.analysis.decisions.fitting import independent
from calibreport.analysis.decisions.saved import SavedGuarantee, SavedRun, spelled
from calibreport.analysis.results import ENOUGH_QUESTIONS, rounded
from calibreport.analysis.selection import graded_rows, scored_rows
from calibreport.analysis.wording import whole
from calibreport.answers import Answers, RunAnswers, RunName
from calibreport.errors import InputError
from calibreport.stats.decisions.binomial import at_least
from calibreport.stats.decisions.drift import BANDS, FALSE_ALARMS, Bands, band_to_blame
from calibreport.stats.decisions.tally import Tally
from calibreport.stats.proportions import normal_cut
from calibreport.stats.sample import distinct
from calibreport.text import counted, listed

NO_RESULTS = "there are no fresh results"

Outcome = Literal["holds", "broken", "unchecked"]
Only = Literal["thresholds", "map"]


class Trial(Struct, frozen=True):
    """One saved threshold or map on fresh results, or a run that could not be tried at all."""

    model: str
    benchmark: str
    variant: str | None
    kind: Literal["threshold", "map", "run"]
    outcome: Outcome
    text: str
    threshold: float | None = None
    promised: float | None = None
    """A threshold's risk, or the accuracy that the map expects."""
    found: float | None = None
    """The share wrong among the answers that reach the threshold, or the accuracy."""
    questions: int = 0
    """Those that `found` rests on."""


class Checkup(Struct, frozen=True):
    trials: tuple[Trial, ...]
    failures: tuple[str, ...]


def check_saved(
    saved: Sequence[SavedRun], answers: Answers, *, only: Only | None = None, partial: bool = False
) -> Checkup:
    """With `partial`, saved runs that have no fresh results are left out, and do not fail."""
    fresh = {run.name: run for run in answers.runs}
    _refuse_strangers(saved, answers.runs)
    saved = [run for run in saved if run.name in fresh or not partial]
    with_map = only != "thresholds"
    held = [
        [each for each in run.guarantees if each.threshold is not None and only != "map"]
        for run in saved
    ]
    level = FALSE_ALARMS / max(sum(map(len, held)) + BANDS * len(saved) * with_map, 1)
    trials = [
        trial
        for run, guarantees in zip(saved, held, strict=True)
        if guarantees or with_map
        for trial in _trials(run, fresh.get(run.name), guarantees, with_map, level)
    ]
    failures = [
        f"{spelled(RunName(trial.model, trial.benchmark, trial.variant))}: {trial.text}."
        for trial in trials
        if trial.outcome != "holds"
    ]
    if answers.hollow:
        failures.append(f"there are no rows in {listed(answers.hollow, 3)}.")
    if not trials:
        failures.append("the file has no threshold to check for these runs.")
    return Checkup(tuple(trials), tuple(failures))


def _refuse_strangers(saved: Sequence[SavedRun], fresh: Sequence[RunAnswers]) -> None:
    """Runs that are too small to fit are never saved, so they are no sign of a mistake."""
    known = {run.name for run in saved}
    strangers = [run for run in fresh if run.name not in known]
    if len(strangers) < len(fresh):
        strangers = [
            run
            for run in strangers
            if len(distinct(run.question[scored_rows(run)])) >= ENOUGH_QUESTIONS
        ]
    if not strangers:
        return
    name = strangers[0].name
    nearest = max(saved, key=lambda run: sum(map(operator.eq, run.name, name))).name
    differing = [
        shlex.quote(f"{role}={theirs}")
        for role, theirs, own in zip(RunName._fields, nearest, name, strict=True)
        if theirs != own and theirs is not None
    ]
    advice = "Fit it with `calibreport calibrate`, or leave it out of the results."
    if differing and len(fresh) == 1:
        advice = f"If it is that run, add {' '.join(f'--set {each}' for each in differing)}."
    more = f" and {counted(len(strangers) - 1, 'other run')}" * (len(strangers) > 1)
    raise InputError(
        f"The saved file lacks {spelled(name)}{more}. The nearest that it has is "
        f"{spelled(nearest)}. {advice}"
    )


def _trials(
    run: SavedRun,
    fresh: RunAnswers | None,
    guarantees: Sequence[SavedGuarantee],
    with_map: bool,
    level: float,
) -> Iterator[Trial]:
    if fresh is None:
        yield Trial(*run.name, "run", "unchecked", NO_RESULTS)
        return
    tally = independent(fresh)
    if fault := _why_unfit(fresh, tally):
        yield Trial(*run.name, "run", "unchecked", fault)
        return
    for guarantee in guarantees:
        yield _threshold(run, guarantee, tally, level)
    if with_map:
        yield _map(run, tally, level)


def _why_unfit(fresh: RunAnswers, tally: Tally) -> str | None:
    graded, rows = int(graded_rows(fresh).sum()), len(fresh.grade) + fresh.skipped
    if 2 * graded < rows:
        return f"only {graded:,} of {rows:,} fresh rows have a grade"
    if (questions := int(tally.rows.sum())) < ENOUGH_QUESTIONS:
        return (
            f"a check needs {ENOUGH_QUESTIONS} fresh questions with a grade and a confidence, "
            f"and has {questions}"
        )
    return None


def _threshold(run: SavedRun, guarantee: SavedGuarantee, tally: Tally, level: float) -> Trial:
    risk, threshold = guarantee.risk, guarantee.threshold or 0
    answers, wrong = (int(each[0]) for each in tally.reaching(np.array([threshold])))
    subject = f"the threshold of {wording.exact(threshold)} for a risk of {wording.exact(risk)}"
    error = rounded(wrong / answers) if answers else None
    outcome: Outcome
    if error is None or risk**answers > level:
        outcome, text = "unchecked", f"lets through {counted(answers, 'answer')}, too few to tell"
    else:
        outcome = "broken" if error > risk and at_least(wrong, answers, risk) <= level else "holds"
        text = f"lets through {counted(answers, 'answer')}, {wording.beside(error, risk)} of them"
        text += " wrong" + ", which chance could explain" * (error > risk and outcome == "holds")
    text = f"{subject} {text}"
    return Trial(*run.name, "threshold", outcome, text, threshold, risk, error, answers)


def _map(run: SavedRun, tally: Tally, level: float) -> Trial:
    bands, cut = Bands.of([tally]), normal_cut(level / 2)
    expected = bands.expected(run.stated, run.corrected)
    evidence = bands.evidence(expected, run.questions or math.inf)
    broken = evidence.max() > cut
    band = int(band_to_blame(evidence, cut)[0]) if broken else 0
    promised, found = rounded(expected[0, band]), rounded(bands.accuracy[0, band])
    text = (
        f"the map expects {wording.chance(promised)} right"
        f"{wording.where_it_says(bands.stated(0, band))}, {'but' if broken else 'and'} "
        f"{whole(found)}% are"
    )
    outcome: Outcome = "broken" if broken else "holds"
    return Trial(*run.name, "map", outcome, text, None, promised, found, int(bands.rows[0, band]))
