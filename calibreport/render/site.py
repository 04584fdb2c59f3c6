"""The files of a site, and the Markdown that stands without them."""

from collections.abc import Mapping, Sequence

from calibreport.analysis.results import Names, Report
from calibreport.analysis.revisions import Revision
from calibreport.charts.catalogue import Catalogue
from calibreport.charts.theme import model_colours
from calibreport.progress import progress
from calibreport.render import change_tables, data, tables
from calibreport.render.blocks import Block, Overlay, Picture
from calibreport.render.document import compose
from calibreport.render.markdown import to_markdown
from calibreport.render.page import to_page
from calibreport.render.renderer import Renderer

# GitHub takes 65,536 characters. Counting bytes is safe however it counts, and leaves a margin.
COMMENT_BYTES = 64_000
_TABLES = {"tables": tables, "change_tables": change_tables}


def report_site(report: Report, renderer: Renderer) -> dict[str, str]:
    charts = Catalogue(report)
    blocks = compose(
        "report.md.j2",
        renderer,
        report=report,
        charts=charts,
        overlay=_overlay(report, charts),
        **_TABLES,
    )
    downloads = {
        "metrics.csv": data.to_csv(data.run_records(report.runs)),
        "metrics.json": data.report_json(report),
    }
    if slices := data.part_records(report.runs, "slices"):
        downloads["slices.csv"] = data.to_csv(slices)
    return _files(blocks, renderer, report.models, report.names, downloads)


def report_markdown(report: Report) -> str:
    """The report without its figures, which would need files."""
    return to_markdown(compose("report.md.j2", report=report, charts=None, overlay=None, **_TABLES))


def revision_site(revision: Revision, renderer: Renderer) -> dict[str, str]:
    head, lost = revision.head, [run.model for run in revision.lost]
    context = {"revision": revision, "charts": Catalogue(head, lost), "most": None, **_TABLES}
    blocks = compose("comparison.md.j2", renderer, **context)
    downloads = {"comparison.json": data.revision_json(revision)}
    return _files(blocks, renderer, sorted({*head.models, *lost}), head.names, downloads)


def revision_comment(revision: Revision) -> str:
    """As much of the comparison as fits in a pull request comment."""
    most = 256
    while True:
        blocks = compose("comparison.md.j2", revision=revision, charts=None, most=most, **_TABLES)
        comment = to_markdown(blocks)
        if most == 0 or len(comment.encode()) <= COMMENT_BYTES:
            return comment
        most = most * 2 // 3


def _overlay(report: Report, charts: Catalogue) -> Overlay | None:
    runs = [run for run in report.runs if run.scored]
    groups = [(b.label, [run.label for run in b.runs if run.scored]) for b in report.benchmarks]
    return Overlay(charts.overlay(runs), [g for g in groups if g[1]]) if len(runs) > 1 else None


def _files(
    blocks: Sequence[Block],
    renderer: Renderer,
    models: Sequence[str],
    names: Names,
    downloads: Mapping[str, str],
) -> dict[str, str]:
    legend = {model: (names(model), colour) for model, colour in model_colours(models).items()}
    markdown = to_markdown(blocks)
    pictures = [block for block in blocks if isinstance(block, Picture)]
    with progress("Drawing", len(pictures), "figure") as advance:
        for picture in pictures:
            picture.svg.add_done_callback(lambda _: advance(1))
        page = to_page(blocks, renderer, legend, downloads)
    figures = {f"figures/{picture.name}.svg": picture.svg.result() for picture in pictures}
    return {**figures, **downloads, "report.md": markdown, "index.html": page, ".nojekyll": ""}
