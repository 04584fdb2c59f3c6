"""Which run of a head is which run of its base."""

import hashlib
from collections.abc import Sequence

import numpy as np

from calibreport.answers import RunAnswers
from calibreport.grouping import grouped


def match(
    base: Sequence[RunAnswers], head: Sequence[RunAnswers]
) -> list[tuple[RunAnswers, RunAnswers]]:
    """By name and then, among the runs left over, by having the very same answers.

    Names come first, or a copy of the old results could stand in for a run that got worse.
    """
    if len(base) == len(head) == 1:
        return [(base[0], head[0])]
    earlier = {run.name: run for run in base}
    pairs = [(earlier.pop(run.name), run) for run in head if run.name in earlier]
    matched = {run.name for _, run in pairs}
    gone = grouped((_digest(run), run) for run in earlier.values())
    for run in head if gone else ():
        if run.name not in matched and (twins := gone[_digest(run)]):
            pairs.append((twins.pop(0), run))
    return pairs


def _digest(run: RunAnswers) -> bytes:
    """The same for the same answers in any order."""
    ids = run.question if run.has_ids else np.zeros_like(run.question)
    columns = run.grade, np.nan_to_num(run.confidence, nan=-1), ids
    order = np.lexsort(columns)
    return hashlib.sha256(b"".join(column[order].tobytes() for column in columns)).digest()
