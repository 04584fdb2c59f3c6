"""Whole jobs, from input to output.

Imports wait inside each job, so that they overlap with the renderer's start in its own process.
"""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from calibreport.analysis.gates import Gates
from calibreport.analysis.options import ReportOptions
from calibreport.folder import write_site
from calibreport.read.options import ReadOptions
from calibreport.render.renderer import Renderer
from calibreport.workers import Workers

if TYPE_CHECKING:
    from calibreport.analysis.results import Report
    from calibreport.analysis.revisions import Revision
    from calibreport.read.answers import Answers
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


def build_site(make_report: Callable[[], "Report"], output: Path, *, force: bool) -> "Report":
    with Renderer() as renderer:
        report = make_report()
        renderer.expect(len(report.benchmarks), len(report.runs))

        from calibreport.render.site import report_site

        files = report_site(report, renderer)
    write_site(output, files, force=force)
    return report


def compare_results(
    base: "Results",
    head: "Results",
    reading: ReadOptions,
    gates: Gates,
    *,
    output: Path | None,
    force: bool,
    allow_empty_base: bool,
) -> "Revision":
    with ExitStack() as stack:
        renderer = stack.enter_context(Renderer()) if output else None

        from calibreport.analysis.revisions import revise
        from calibreport.read.answers import Answers
        from calibreport.read.load import NoResultsError, read_answers

        with Workers() as workers:
            try:
                before = read_answers(base, reading, workers=workers)
            except NoResultsError:
                if not allow_empty_base:
                    raise
                before = Answers(runs=(), sources=())
            revision = revise(before, read_answers(head, reading, workers=workers), gates, workers)
        if output and renderer:
            from calibreport.render.site import revision_site

            write_site(output, revision_site(revision, renderer), force=force)
    return revision
