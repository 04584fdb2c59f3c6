"""List the questions that most runs got confidently wrong."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from calibreport.analysis.decisions.results import Suspect
from calibreport.analysis.decisions.suspects import CONFIDENT, comparable_runs, find_suspects
from calibreport.answers import Answers, RunAnswers, Wants
from calibreport.api.frames import frame_of_structs
from calibreport.api.jobs import Job
from calibreport.errors import CalibreportError, InputError
from calibreport.parallel.workers import Workers
from calibreport.read.load import Results, read_answers
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.runs.repeats import has_repeats
from calibreport.shares import parse_share
from calibreport.stats.sample import distinct

if TYPE_CHECKING:
    import pandas as pd


def read_with_text(source: Results, reading: ReadOptions) -> Answers:
    with Workers() as workers:
        return read_answers(source, reading, Wants(ids=True, text=True), workers)


def list_suspects(answers: Answers, confident: float) -> tuple[Suspect, ...]:
    """Refuses results in which no question could be found, so that none found is good news."""
    groups = comparable_runs(answers).values()
    if not groups:
        raise InputError(
            "Suspect questions are found by comparing runs, and no benchmark has two with a "
            "confidence. For one run's confident mistakes, use `calibreport metrics --examples 20`."
        )
    if not any(map(_have_a_question_in_common, groups)):
        raise InputError(
            "No two runs have a question in common. If the rows have ids, name the field with "
            "--field id=NAME."
        )
    return find_suspects(answers, confident)


def questions(
    source: Results, *, confident: str | float = CONFIDENT, **reading: Any
) -> "pd.DataFrame":
    """A row for each question that most runs got confidently wrong, the likeliest bad key first.

    Args:
        source: A path, several paths or a DataFrame.
        confident: The confidence from which a wrong answer counts.
        **reading: The reading options, such as `field={"correct": "hit"}`.
    """
    least = parse_share("confident", confident)
    answers = read_with_text(source, ReadOptions.from_keywords(**reading))
    return frame_of_structs(list_suspects(answers, least), Suspect)


def questions_of(answers: Answers, job: Job) -> "pd.DataFrame":
    """Text is heavy and seldom wanted, so an analysis holds none, and it is read only now."""
    found = find_suspects(answers)
    if found and not any(run.texts for run in answers.runs):
        try:
            fresh = read_with_text(job.source, job.reading)
        except (CalibreportError, OSError):
            fresh = None
        if fresh and _are_alike(answers, fresh):
            found = find_suspects(fresh)
        else:
            message = "The results have changed since they were analysed, so there is no text."
            warnings.warn(message, stacklevel=4)
    return frame_of_structs(found, Suspect)


def _have_a_question_in_common(runs: Sequence[RunAnswers]) -> bool:
    return has_repeats(np.concatenate([distinct(run.question) for run in runs]))


def _are_alike(first: Answers, second: Answers) -> bool:
    return [run.name for run in first.runs] == [run.name for run in second.runs] and all(
        np.array_equal(getattr(one, column), getattr(other, column), equal_nan=True)
        for one, other in zip(first.runs, second.runs, strict=True)
        for column in ("question", "grade", "confidence")
    )
