"""Which run of a head is which run of its base."""

import hashlib
from collections.abc import Sequence

import numpy as np

from calibreport.answers import RunAnswers
from calibreport.grouping import grouped


def match(
    base: Sequence[RunAnswers], head: Sequence[RunAnswers]
) -> list[tuple[RunAnswers, RunAnswers]]:
    """By name; then, among the runs left over, by having the very same answers.

    Names come first, or a copy of the old results could stand in for a run that got worse. A
    model's only run on a benchmark keeps its name where other logs give it a variant.
    """
    if len(base) == len(head) == 1:
        return [(base[0], head[0])]
    earlier, later = (grouped((run.name[:2], run) for run in side) for side in (base, head))
    by_name = {run.name: run for run in base}
    pairs = [(by_name.pop(run.name), run) for run in head if run.name in by_name]
    for key, (run, *others) in later.items():
        variants = [each.name.variant for each in (*earlier[key], run)]
        if not others and len(variants) == 2 and variants.count(None) == 1:
            pairs.append((by_name.pop(earlier[key][0].name), run))
    matched = {run.name for _, run in pairs}
    gone = grouped((_digest(run), run) for run in by_name.values())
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
