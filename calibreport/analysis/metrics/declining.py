"""SimpleQA's figures, for benchmarks on which a model may decline (Wei et al., 2024)."""

from calibreport.analysis.metrics.definition import Measurement, Metric


def _declined(m: Measurement) -> int | None:
    assert m.answers
    return None if m.answers.declined is None else int(m.answers.declined.sum())


def _attempt_rate(m: Measurement) -> float | None:
    declined = m.value(DECLINED)
    return None if declined is None else 1 - declined / m.sample.rows


def _accuracy_when_attempted(m: Measurement) -> float | None:
    rate = m.value(ATTEMPT_RATE)
    return m.sample.accuracy / rate if rate else None


def _f_score(m: Measurement) -> float | None:
    rate = m.value(ATTEMPT_RATE)
    # The harmonic mean of a and a / rate, in a form that holds when either is 0.
    return None if rate is None else 2 * m.sample.accuracy / (1 + rate)


DECLINED = Metric(
    "declined",
    "Declined",
    "The answers that the model did not attempt. They count as wrong, with no confidence.",
    unit="count",
    direction=0,
    rows="graded",
    estimate=_declined,
)
ATTEMPT_RATE = Metric(
    "attempt_rate",
    "Attempted",
    "The share of graded answers that the model did not decline.",
    unit="percent",
    direction=0,
    rows="graded",
    estimate=_attempt_rate,
)
ACCURACY_WHEN_ATTEMPTED = Metric(
    "accuracy_when_attempted",
    "Accuracy when attempted",
    "The share that are right of the answers that the model did not decline.",
    unit="percent",
    direction=1,
    rows="graded",
    estimate=_accuracy_when_attempted,
)
F_SCORE = Metric(
    "f_score",
    "F-score",
    "The harmonic mean of accuracy and accuracy when attempted.",
    unit="percent",
    direction=1,
    rows="graded",
    estimate=_f_score,
)
