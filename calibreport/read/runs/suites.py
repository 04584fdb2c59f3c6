"""Whether logs that go by one name ask the same questions, and what to call those that do not."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from calibreport.answers import UNNAMED_BENCHMARK
from calibreport.grouping import grouped
from calibreport.read.formats.harnesses.settings import described, telling
from calibreport.read.formats.hints import Log, Questions
from calibreport.read.runs.parts import Part
from calibreport.read.values.columns import Array

_TARGETS_TO_TRUST = 10


def suite_names(logs: Sequence[tuple[Log, Sequence[Part]]]) -> list[str]:
    """A benchmark for each of the logs, whose parts all have the same one so far."""
    names = [parts[0].name.benchmark for _, parts in logs]
    marks = [(log.arguments, log.title or log.stem) for log, _ in logs]
    if all(mark == marks[0] for mark in marks):
        return names
    suites = _suites([_questions(log, parts) for log, parts in logs])
    labels = _labels([[logs[number][0] for number in suite] for suite in suites])
    for suite, label in zip(suites, labels, strict=True):
        for number in suite if label and len(set(labels)) > 1 else ():
            is_unnamed = names[number] == UNNAMED_BENCHMARK
            names[number] = label if is_unnamed else f"{names[number]} ({label})"
    return names


def by_text(parts: Sequence[tuple[Log, Part]]) -> list[Part]:
    """The parts, with each question under the id that it has in the first log that asks it.

    Where a data set with no ids is shuffled, each log numbers the questions in its own way.
    """
    known = [log.questions for log, _ in parts if log.questions]
    if not any(_is_renumbered(known[0], other) for other in known[1:]):
        return [part for _, part in parts]
    keys: dict[tuple[int, int], int] = {}
    taken: set[int] = set()
    changed = []
    for log, part in parts:
        own, seen = dict[int, int](), dict[int, int]()
        for key, text in (
            sorted(np.column_stack(log.questions[:2]).tolist()) if log.questions else ()
        ):
            seen[text] = turn = seen.get(text, -1) + 1  # Within a log, two ids are two questions.
            own[key] = keys.setdefault((text, turn), text ^ turn if key in taken else key)
            taken.add(own[key])
        questions = np.array([own.get(k, k) for k in part.columns["question"].tolist()], np.uint64)
        changed.append(part._replace(columns={**part.columns, "question": questions}))
    return changed


def _questions(log: Log, parts: Sequence[Part]) -> Questions:
    """Without hashes of their own, the ids are taken to stand for the text."""
    ids = np.unique(np.concatenate([part.columns["question"] for part in parts]))
    return log.questions or Questions(ids, ids, np.zeros(len(ids), np.uint64))


def _suites(logs: Sequence[Questions]) -> list[list[int]]:
    """The numbers of the logs, in groups that are linked by the questions that they share."""
    copies = grouped((np.sort(each.texts).tobytes(), number) for number, each in enumerate(logs))
    suites: list[list[list[int]]] = []
    for own in copies.values():
        near = [s for s in suites if any(_are_alike(logs[own[0]], logs[n[0]]) for n in s)]
        suites = [s for s in suites if s not in near] + [[own, *(n for s in near for n in s)]]
    return [sorted(number for own in suite for number in own) for suite in suites]


def _are_alike(first: Questions, second: Questions) -> bool:
    shared = len(np.intersect1d(first.texts, second.texts))
    fewest = min(len(np.unique(each.texts)) for each in (first, second))
    return 2 * shared >= fewest or _are_reworded(first, second)


def _is_renumbered(first: Questions, second: Questions) -> bool:
    """New text alone may be a new prompt for the same question."""
    here, there = _shared_ids(first, second)
    differs = first.texts[here] != second.texts[there]
    has_moved = np.isin(second.texts[there][differs], first.texts).any()
    has_new_targets = (first.targets[here] != second.targets[there]).any()
    return bool(2 * differs.sum() > len(here) and (has_moved or has_new_targets))


def _shared_ids(first: Questions, second: Questions) -> tuple[Array, Array]:
    return np.intersect1d(first.ids, second.ids, return_indices=True)[1:]


def _are_reworded(first: Questions, second: Questions) -> bool:
    """Whether the same ids expect the same answers, too many and too varied to be chance."""
    here, there = _shared_ids(first, second)
    targets = first.targets[here]
    kinds, counts = np.unique(targets, return_counts=True)
    is_telling = len(kinds) > 2 or (len(kinds) == 2 and counts.sum() >= _TARGETS_TO_TRUST)
    return bool(is_telling and np.array_equal(targets, second.targets[there]))


def _labels(suites: Sequence[Sequence[Log]]) -> list[str]:
    """What each suite's logs have in common, and the other suites do not."""
    arguments = [[described(log.arguments) for log in logs] for logs in suites]
    varying = {
        name for own in arguments for each in own for name, _ in each.items() ^ own[0].items()
    }
    fixed = [{k: text for k, text in own[0].items() if k not in varying} for own in arguments]
    shown = telling(fixed)
    return [
        ", ".join(text for name, text in own.items() if (name, text) in shown) or _title(logs)
        for own, logs in zip(fixed, suites, strict=True)
    ]


def _title(logs: Sequence[Log]) -> str:
    """The user's title, or else the words with which all the files' names begin."""
    stems = sorted(log.stem for log in logs)
    titles = sorted(log.title for log in logs if log.title)
    places = zip(*(stem.replace("_", "-").split("-") for stem in stems), strict=False)
    words = [same[0] for same in takewhile(lambda each: len(set(each)) == 1, places)]
    return titles[0] if titles else stems[0][: len("-".join(words))] or stems[0]
