"""Read results and analyse them. Imports wait, so that the renderer can start first."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from calibreport.analysis.options import ReportOptions
from calibreport.parallel.workers import Workers
from calibreport.read.mapping.options import ReadOptions

if TYPE_CHECKING:
    from calibreport.analysis.results import Report
    from calibreport.answers import Answers
    from calibreport.read.load import Results


def analyse_results(
    source: "Results",
    reading: ReadOptions,
    options: ReportOptions,
    on_read: Callable[["Answers"], object] = lambda _: None,
    *,
    with_ids: bool = False,
) -> "Report":
    from calibreport.analysis.report import analyse
    from calibreport.answers import Wants
    from calibreport.read.load import read_answers

    wants = Wants(options.by, ids=with_ids, examples=options.examples)
    with Workers() as workers:
        answers = read_answers(source, reading, wants, workers)
        on_read(answers)
        return analyse(answers, options, workers)


def read_with_text(source: "Results", reading: ReadOptions) -> "Answers":
    from calibreport.answers import Wants
    from calibreport.read.load import read_answers

    with Workers() as workers:
        return read_answers(source, reading, Wants(ids=True, text=True), workers)
