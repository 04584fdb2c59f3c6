"""Graded attempts → native rows, with each kind of confidence as a variant."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from calibreport.elicit.grading.attempts import Attempt
from calibreport.elicit.questions import Question
from calibreport.grouping import grouped
from calibreport.read.values.replies import read_confidences

ROW_FIELDS = ("model", "benchmark", "variant", "id", "attempt", "correct", "confidence")

Row = dict[str, object]


class Recorded(NamedTuple):
    question: Question
    attempt: int | None
    correct: bool | None
    confidence: float | None


def measure(attempts: Sequence[Attempt]) -> dict[str, list[Recorded]]:
    """Each kind of confidence that these attempts give."""
    repeated = any(attempt.number > 1 for attempt in attempts)

    def each_attempt(confidences: Sequence[float | None]) -> list[Recorded]:
        return [
            Recorded(each.question, each.number if repeated else None, each.correct, confidence)
            for each, confidence in zip(attempts, confidences, strict=True)
        ]

    texts = [attempt.stating for attempt in attempts]
    kinds = {"stated": each_attempt(read_confidences(texts))}
    probabilities = [attempt.probability for attempt in attempts]
    if any(probability is not None for probability in probabilities):
        kinds["probability"] = each_attempt(probabilities)
    if repeated:
        by_question = grouped((attempt.question.id, attempt) for attempt in attempts)
        kinds["agreement"] = [_agreement(group) for group in by_question.values()]
    return kinds


def _agreement(attempts: Sequence[Attempt]) -> Recorded:
    """The commonest answer to a question (the earliest, in a tie), and the share who gave it."""
    question = attempts[0].question
    votes = Counter(attempt.answer for attempt in attempts if attempt.answer is not None)
    # A share of fewer attempts would be another measure, and a higher one.
    if not votes or not all(attempt.has_vote for attempt in attempts):
        return Recorded(question, None, None, None)
    [(answer, count)] = votes.most_common(1)
    correct = next(attempt.correct for attempt in attempts if attempt.answer == answer)
    return Recorded(question, None, correct, count / len(attempts))


def native_rows(
    model: str, benchmark: str, variants: Mapping[str, Sequence[Recorded]]
) -> Iterator[Row]:
    for variant, records in variants.items():
        for question, attempt, correct, confidence in records:
            yield {
                "model": model,
                "benchmark": benchmark,
                "variant": variant,
                "id": question.id,
                **({"attempt": attempt} if attempt else {}),
                "correct": correct,
                "confidence": None if confidence is None else round(confidence, 6),
                **question.slices,
            }
