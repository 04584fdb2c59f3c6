"""Telling a task that has no right and wrong, such as one scored by overlap or probability."""

from collections.abc import Iterable

from calibreport.read.refusals import NotResultsError
from calibreport.read.sources.inputs import Input

NO_RIGHT_AND_WRONG = "a task with no right and wrong"


class Fractions:
    """Counts a file's scores. A few partial ones are left to the rules, which ask for a mark."""

    def __init__(self, file: Input) -> None:
        self._is_settled = file.options.pass_mark is not None or bool(file.options.match)
        self._scores = self._fractions = 0

    def add(self, scores: Iterable[object]) -> None:
        given = [score for score in scores if score is not None]
        self._scores += len(given)
        self._fractions += sum(type(s) in (int, float) and s not in (0, 1) for s in given)

    def check(self) -> None:
        if 2 * self._fractions > self._scores and not self._is_settled:
            advice = "Give the least score that counts as right, as in --pass-mark 0.5."
            raise NotResultsError(f"{NO_RIGHT_AND_WRONG}, unless --pass-mark is given", advice)
