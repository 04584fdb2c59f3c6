"""Why a gate fails, and the gates that hold every run to a limit."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from calibreport.analysis.compare.options import Gates
from calibreport.analysis.findings.comparisons import run_on
from calibreport.analysis.measuring import measure
from calibreport.analysis.metrics import ACCURACY, CALIBRATION_ERROR, Metric
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.results import Names, Report, Run
from calibreport.answers import EMPTY, Answers
from calibreport.text import counted

Gate = Literal[
    "max_calibration_error", "min_accuracy", "regression", "lost_run", "lost_rows", "cannot_judge"
]


class Failure(Struct, frozen=True):
    gate: Gate
    model: str | None
    """None where the fault is a file's."""
    benchmark: str | None
    """None too where it is a model's, over all of them."""
    variant: str | None
    text: str
    file: str | None = None
    """The file at fault. Its name may be private, so `text` lacks it and it is never published."""

    def __str__(self) -> str:
        return self.text + (f" It is {self.file}." if self.file else "")

    def published(self) -> dict[str, str | None]:
        return {key: value for key, value in asdict(self).items() if key != "file"}


def failure(gate: Gate, run: Run, names: Names, fault: str) -> Failure:
    return Failure(gate, *run.name, f"{run_on(run, names)}: {fault}.")


def file_failure(path: str, answers: Answers, whose: str = "A file") -> Failure:
    state = "is empty" if answers.passed_over.get(path) == EMPTY else "gave no results"
    return Failure("cannot_judge", None, None, None, f"{whose} {state}, and may be a run's.", path)


def limit_failures(report: Report, gates: Gates) -> Iterator[Failure]:
    """Each run is judged whole, whatever the report shows. What cannot be judged fails."""
    every: tuple[tuple[Gate, Metric, float | None], ...] = (
        ("max_calibration_error", CALIBRATION_ERROR, gates.max_calibration_error),
        ("min_accuracy", ACCURACY, gates.min_accuracy),
    )
    limits = [(gate, metric, limit) for gate, metric, limit in every if limit is not None]
    if not limits:
        return
    yield from (file_failure(path, report.answers) for path in report.answers.hollow)
    as_read = {answers.name: answers for answers in report.answers.runs}
    for shown in report.runs:
        answers = as_read[shown.name]
        is_cut = shown.rows < len(answers.grade)
        run = measure(answers, ReportOptions()) if is_cut else shown
        scope = f" (judged on all of its {counted(run.questions, 'question')})" * is_cut
        for gate, metric, limit in limits:
            if fault := _breach(run, metric, limit, answers.skipped):
                yield failure(gate, run, report.names, fault + scope)


def _breach(run: Run, metric: Metric, limit: float, skipped: int) -> str | None:
    if run.value(metric) is None:
        return f"no {metric.noun} could be measured"
    value, interval = run.known(metric)
    side = "below" if metric.direction > 0 else "above"
    beyond = f"{side} the limit of {metric.format(limit)}"
    if metric.direction * (value - limit) < -1e-9:
        return f"{metric.noun} is {metric.format(value)}, {beyond}"
    is_graded = metric.rows == "graded"
    rows = run.graded if is_graded else run.scored
    has_enough = run.has_enough_graded if is_graded else run.has_enough_scored
    if 2 * rows < run.rows + skipped:
        unread = f", as {skipped:,} could not be read" * bool(skipped)
        return f"{metric.noun} rests on only {rows:,} of {run.rows + skipped:,} rows{unread}"
    if not has_enough and any(metric.direction * (x - limit) < 0 for x in interval):
        return f"it has too few questions to show that {metric.noun} is not {beyond}"
    return None
