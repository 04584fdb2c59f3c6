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
) -> "Report":
    from calibreport.analysis.report import analyse
    from calibreport.read.load import read_answers

    with Workers() as workers:
        answers = read_answers(
            source, reading, by=options.by, examples=options.examples, workers=workers
        )
        on_read(answers)
        return analyse(answers, options, workers)
