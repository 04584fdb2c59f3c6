"""Maps, thresholds and their transfer, with none of a report's intervals, ranks or curves."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from calibreport.analysis.decisions.fitting import run_decisions
from calibreport.analysis.decisions.results import Decisions
from calibreport.analysis.decisions.transfer import find_breaches
from calibreport.analysis.measuring import measurements
from calibreport.analysis.metrics import METRICS
from calibreport.analysis.options import ReportOptions
from calibreport.analysis.ordering import natural_key
from calibreport.analysis.results import Benchmark, Names, Run, rounded
from calibreport.analysis.selection import graded_rows
from calibreport.analysis.workload import for_each_run
from calibreport.answers import Answers, RunAnswers
from calibreport.grouping import grouped
from calibreport.parallel.workers import Workers
from calibreport.stats.sample import distinct

_SHOWN = ("calibration_error", "recalibrated_error", "brier", "recalibrated_brier")


class Calibration(NamedTuple):
    """The parts of a `Report` that `calibrate` saves and prints."""

    runs: Sequence[Run]
    """In order of name, so that a run keeps its place in the saved file."""
    decisions: Decisions
    names: Names
    options: ReportOptions

    @property
    def benchmarks(self) -> list[Benchmark]:
        groups = grouped((run.benchmark, run) for run in self.runs)
        return [
            Benchmark(name, self.names(name), tuple(groups[name]), {}, None, ())
            for name in sorted(groups, key=natural_key)
        ]


def calibration_of(answers: Answers, risks: Sequence[float], workers: Workers) -> Calibration:
    names, options = Names(answers.presentation.names, None), ReportOptions(risk=risks)
    tasks = [(run, options.risk, names) for run in answers.runs]
    runs = for_each_run(_fitted, tasks, "Fitting", workers)
    breaches = find_breaches(runs, {run.name: run for run in answers.runs})
    return Calibration(runs, Decisions(breaches=breaches), names, options)


def _fitted(answers: RunAnswers, risks: Sequence[float], names: Names) -> Run:
    model, _, variant = answers.name
    run = Run(
        **answers.name._asdict(),
        label=names.run(model, variant),
        rows=len(answers.grade),
        graded=int(graded_rows(answers).sum()),
        scored=0,
        questions=len(distinct(answers.question)),
    )
    if not (scored := measurements(answers).get("scored")):
        return run
    return replace(
        run,
        scored=scored.sample.rows,
        scored_questions=scored.sample.questions,
        measured={key: (value := scored.value(METRICS[key])) and rounded(value) for key in _SHOWN},
        **run_decisions(answers, scored, run.questions, risks),
    )
