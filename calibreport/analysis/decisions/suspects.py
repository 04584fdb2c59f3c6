"""The questions that most runs got confidently wrong, which is how wrong keys are found."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from calibreport.analysis.decisions.results import Suspect
from calibreport.analysis.results import rounded
from calibreport.analysis.selection import graded_rows, scored_rows
from calibreport.answers import WRONG, Answers, RunAnswers
from calibreport.grouping import grouped
from calibreport.ids import Keys
from calibreport.stats.sample import Flags, Floats, Integers, distinct

CONFIDENT = 0.8


def find_suspects(
    answers: Answers, confident: float = CONFIDENT, most: int | None = None
) -> tuple[Suspect, ...]:
    """Up to `most` for each benchmark, the likeliest to have a wrong key first."""
    return tuple(
        suspect
        for runs in comparable_runs(answers).values()
        for suspect in sorted(_suspects(runs, answers, confident), key=_likeliest_first)[:most]
    )


def comparable_runs(answers: Answers) -> dict[str, list[RunAnswers]]:
    """The runs that state a confidence, on each benchmark that has at least two."""
    groups = grouped((run.name.benchmark, run) for run in answers.runs if scored_rows(run).any())
    return {name: groups[name] for name in sorted(groups) if len(groups[name]) > 1}


def _likeliest_first(suspect: Suspect) -> tuple[object, ...]:
    # Runs that all give one "wrong" answer point at the key. Scattered answers point at difficulty.
    surplus = 2 * suspect.confidently_wrong - suspect.runs
    strength = -surplus - suspect.agreeing, -suspect.wrong, -suspect.confidence
    return *strength, suspect.id, suspect.question, suspect.answer, suspect.expected


def _suspects(runs: Sequence[RunAnswers], answers: Answers, confident: float) -> Iterator[Suspect]:
    sure = [distinct(run.question[_wrong(run) & (run.confidence >= confident)]) for run in runs]
    pooled = np.sort(np.concatenate(sure))
    keys = distinct(pooled[1:][pooled[1:] == pooled[:-1]])
    if not len(keys):
        return
    totals = sum(_votes(run, keys, confident) for run in runs)
    answered, wrong, surely_wrong, confidence = np.asarray(totals)
    chosen = np.flatnonzero((2 * surely_wrong > answered) & (surely_wrong > 1))
    if not len(chosen):
        return
    ids, texts = answers.ids.of(keys[chosen]), _texts(runs, keys[chosen])
    for index, name, text in zip(chosen.tolist(), ids, texts, strict=True):
        counts = int(answered[index]), int(wrong[index]), int(surely_wrong[index])
        (question, _), (answer, agreeing), (expected, _) = map(_commonest, text)
        mean = rounded(confidence[index] / surely_wrong[index])
        benchmark = runs[0].name.benchmark
        yield Suspect(benchmark, name or "", *counts, mean, question, answer, agreeing, expected)


def _judged(run: RunAnswers) -> Flags:
    """A row that is only counted as wrong says nothing about the key."""
    graded = graded_rows(run)
    return graded if run.presumed_wrong is None else graded & ~run.presumed_wrong


def _wrong(run: RunAnswers) -> Flags:
    """Nor does a question that the run declined."""
    wrong: Flags = _judged(run) & (run.grade == WRONG)
    return wrong if run.declined is None else wrong & ~run.declined


def _locate(run: RunAnswers, keys: Keys) -> tuple[Integers, Integers]:
    """The run's judged rows whose question is among the ascending `keys`, and where it is."""
    place = np.searchsorted(keys[:-1], run.question)
    rows = np.flatnonzero((keys[place] == run.question) & _judged(run))
    return rows, place[rows]


def _votes(run: RunAnswers, keys: Keys, confident: float) -> Floats:
    """For each question: whether the run answered it, was wrong and was confidently wrong, as most
    of its attempts were; and, if it was, how confident."""
    rows, place = _locate(run, keys)
    wrong, confidence = _wrong(run)[rows], run.confidence[rows]
    sure = wrong & (confidence >= confident)
    attempts, misses, sure_misses, total = (
        np.bincount(place, weights, len(keys))
        for weights in (None, wrong, sure, np.where(sure, confidence, 0))
    )
    votes = attempts > 0, 2 * misses > attempts, 2 * sure_misses > attempts
    return np.array([*votes, votes[2] * total / np.maximum(sure_misses, 1)])


def _texts(runs: Sequence[RunAnswers], keys: Keys) -> Iterator[tuple[Counter[str], ...]]:
    """For each key, how many runs have each question text, wrong answer and expected answer."""
    seen: dict[str, list[Counter[str]]] = defaultdict(lambda: [Counter() for _ in keys])
    for run in runs:
        if not run.texts:
            continue
        rows, place = _locate(run, keys)
        wrong = _wrong(run)[rows]
        for part, column in run.texts.items():
            wanted = wrong if part == "answer" else slice(None)
            for index, text in set(zip(place[wanted].tolist(), column[rows[wanted]], strict=True)):
                if text:
                    seen[part][index][text] += 1
    return zip(seen["question"], seen["answer"], seen["expected"], strict=True)


def _commonest(texts: Counter[str]) -> tuple[str, int]:
    return min(texts.items(), key=lambda item: (-item[1], item[0]), default=("", 0))
