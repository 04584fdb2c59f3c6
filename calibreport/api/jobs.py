"""Read results, analyse them and build a site. Imports wait, so the renderer can start first."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from calibreport.analysis.options import ReportOptions
from calibreport.parallel.workers import Workers
from calibreport.read.mapping.options import ReadOptions
from calibreport.text import check_known

if TYPE_CHECKING:
    from calibreport.analysis.results import Report
    from calibreport.answers import Answers
    from calibreport.read.load import Results

OnRead = Callable[["Answers"], object]


class Job:
    """Results, and options for reading them and for their report, which are checked at once."""

    def __init__(self, source: "Results", options: Mapping[str, Any]) -> None:
        report, reading = ({f.name for f in fields(c)} for c in (ReportOptions, ReadOptions))
        for name in sorted(options):
            check_known(name, sorted(report | reading), "an option")
        given = {name: value for name, value in options.items() if value is not None}
        self.options = ReportOptions(**{name: given[name] for name in report & given.keys()})
        self.reading = ReadOptions(**{name: given[name] for name in reading & given.keys()})
        self.source = source

    def report(self, on_read: OnRead = lambda _: None, *, ids: bool = False) -> "Report":
        from calibreport.analysis.report import analyse
        from calibreport.answers import Wants
        from calibreport.read.load import read_answers

        wants = Wants(self.options.by, ids=ids, examples=self.options.examples)
        with Workers() as workers:
            answers = read_answers(self.source, self.reading, wants, workers)
            on_read(answers)
            return analyse(answers, self.options, workers)


def build_site(make_report: Callable[[], "Report"], output: Path, *, force: bool) -> "Report":
    from calibreport.folder import write_site
    from calibreport.render.site.renderer import Renderer

    with Renderer() as renderer:
        report = make_report()

        from calibreport.render.site.files import report_site

        files = report_site(report, renderer)
    write_site(output, files, force=force)
    return report
