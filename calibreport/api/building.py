"""Write a site. Imports wait, so that they overlap with the renderer's start in its own process."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from calibreport.folder import write_site
from calibreport.render.site.renderer import Renderer

if TYPE_CHECKING:
    from calibreport.analysis.results import Report


def build_site(make_report: Callable[[], "Report"], output: Path, *, force: bool) -> "Report":
    with Renderer() as renderer:
        report = make_report()

        from calibreport.render.site.files import report_site

        files = report_site(report, renderer)
    write_site(output, files, force=force)
    return report
