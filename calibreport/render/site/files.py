"""The files of a site."""

from collections.abc import Mapping

from calibreport.analysis.compare.revisions import Revision
from calibreport.analysis.results import Report
from calibreport.charts.dot_figures import DotFigures
from calibreport.charts.panel_figures import PanelFigures
from calibreport.charts.theme import Colours
from calibreport.parallel.progress import progress
from calibreport.render import data
from calibreport.render.blocks import Overlay, Picture
from calibreport.render.document import compose
from calibreport.render.markdown import to_markdown
from calibreport.render.site.page import to_page
from calibreport.render.site.renderer import Renderer


def report_site(report: Report, renderer: Renderer) -> dict[str, str]:
    colours = Colours(report.runs)
    downloads = {
        "metrics.csv": data.to_csv(data.run_records(report.runs)),
        "metrics.json": data.report_json(report),
    }
    if slices := data.part_records(report.runs, "slices"):
        downloads["slices.csv"] = data.to_csv(slices)
    overlay = _overlay(report, colours)
    return _files("report.md.j2", report, colours, downloads, renderer, overlay=overlay)


def revision_site(revision: Revision, renderer: Renderer) -> dict[str, str]:
    head = revision.head
    colours = Colours([*head.runs, *revision.lost])
    downloads = {"comparison.json": data.revision_json(revision)}
    return _files(
        "comparison.md.j2", head, colours, downloads, renderer, revision=revision, most=None
    )


def _overlay(report: Report, colours: Colours) -> Overlay | None:
    runs = [run for run in report.runs if run.scored]
    if len(runs) < 2:
        return None
    groups = [
        (benchmark.label, [run.label for run in benchmark.scored_runs])
        for benchmark in report.benchmarks
        if benchmark.scored_runs
    ]
    return Overlay(PanelFigures(report, colours).overlay(runs), groups)


def _files(
    template: str,
    report: Report,
    colours: Colours,
    downloads: Mapping[str, str],
    renderer: Renderer,
    **context: object,
) -> dict[str, str]:
    figures = {"dots": DotFigures(report, colours), "panels": PanelFigures(report, colours)}
    blocks = compose(template, renderer, report=report, **figures, **context)
    markdown = to_markdown(blocks)
    pictures = [block for block in blocks if isinstance(block, Picture)]
    legend = {model: (report.names(model), colours.of_model(model)) for model in colours.models}
    with progress("Drawing", len(pictures), "figure") as advance:
        for picture in pictures:
            picture.svg.add_done_callback(lambda _: advance(1))
        page = to_page(blocks, renderer, legend, downloads)
    drawn = {f"figures/{picture.name}.svg": picture.svg.result() for picture in pictures}
    return {**drawn, **downloads, "report.md": markdown, "index.html": page, ".nojekyll": ""}
