"""Each run's most confident wrong answers."""

from heapq import nsmallest

import numpy as np

from calibreport.answers import WRONG, Example, RunAnswers
from calibreport.ids import ROW_KEYS, QuestionIds
from calibreport.read.values.texts import PARTS
from calibreport.text import cut


def most_confident_wrong(run: RunAnswers, ids: QuestionIds, count: int) -> tuple[Example, ...]:
    """Ties go by key or else by text, so that the order of the rows does not matter."""
    wrong = run.take((run.grade == WRONG) & ~np.isnan(run.confidence))
    if len(wrong.grade) > count:
        wrong = wrong.take(wrong.confidence >= np.sort(wrong.confidence)[-count])
    keys = np.where(wrong.question < ROW_KEYS, 0, wrong.question).tolist()
    columns = (-wrong.confidence).tolist(), keys, ids.of(wrong.question)
    rows = zip(*columns, *(wrong.texts[part] for part in PARTS), strict=True)
    chosen = [
        Example(cut(name or "", 100), -doubt, *text)
        for doubt, _, name, *text in nsmallest(count, rows)
    ]
    return tuple(sorted(chosen, key=lambda each: (-each.confidence, each.id)))
