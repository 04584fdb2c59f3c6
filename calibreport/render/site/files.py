"""The files of a site."""

from collections.abc import Mapping
from concurrent.futures import Future

from calibreport.analysis.compare.revisions import Revision
from calibreport.analysis.results import Benchmark, Report
from calibreport.charts.catalogue import Catalogue, is_sequence
from calibreport.charts.figure import Figure
from calibreport.parallel.progress import progress
from calibreport.render import data, escape
from calibreport.render.blocks import Heading, Picture, Table
from calibreport.render.content.profiles import FIGURES
from calibreport.render.document import compose
from calibreport.render.markdown import to_markdown
from calibreport.render.site import page, previews
from calibreport.render.site.markup import Marker, benchmark_address
from calibreport.render.site.page_data import PageData
from calibreport.render.site.renderer import Renderer

MOST_IN_A_PICTURE = 12
PICTURE_WIDTH = 580
"""Narrow enough to be read on a phone."""

Files = dict[str, str | bytes]


def report_site(report: Report, renderer: Renderer) -> Files:
    renderer.expect(2 * len(report.benchmarks))
    site = _Site(report, report.models, renderer)
    card, settings = previews.preview(report, site.figures)
    preview = renderer.image(card, renderer.definitions[card.kind] | settings, "png")
    pictures = {each.name: site.pictures_of(each) for each in report.benchmarks}
    downloads = {"metrics.csv": data.to_csv(data.run_records(report.runs))}
    if slices := data.slice_records(report.runs):
        downloads["slices.csv"] = data.to_csv(slices)
    downloads["metrics.json"] = data.report_json(report)
    markdown = to_markdown(compose("report.md.j2", report=report, pictures=pictures, in_full=False))
    site.data.describe(report)
    files = site.files(
        "report",
        downloads,
        report=report,
        pictures=pictures,
        url=report.answers.presentation.url,
        preview_size=previews.PREVIEW_SIZE,
        card_figures=FIGURES,
        address=benchmark_address,
        is_sequence=is_sequence,
    )
    shared: Files = {"badge.svg": previews.badge(report), "preview.png": preview.result()}
    return files | shared | {"report.md": markdown}


def revision_site(revision: Revision, renderer: Renderer) -> Files:
    pairs = revision.comparisons
    runs = [*revision.head.runs, *revision.lost]
    site = _Site(revision.head, sorted({run.model for run in runs}), renderer)
    leading = pairs[:MOST_IN_A_PICTURE]
    pictures = {
        "changes": site.picture(
            "changes", "Change in calibration error", site.figures.changes(leading)
        ),
        "shifts": site.picture(
            "shifts", "Confidence before and after", site.figures.shifts(leading)
        ),
    }
    blocks = compose("comparison.md.j2", revision=revision, most=None)
    # A comment's headings are small, and a document's start from the top.
    blocks = [b._replace(level=b.level - 2) if isinstance(b, Heading) else b for b in blocks]
    title = next(block for block in blocks if isinstance(block, Heading))
    markdown = to_markdown([*blocks, *filter(None, pictures.values())])
    files = site.files(
        "comparison",
        {"comparison.json": data.revision_json(revision)},
        revision=revision,
        top=title,
        blocks=[(type(block).__name__, block) for block in blocks if block is not title],
        pictures=pictures,
    )
    return files | {"report.md": markdown}


class _Site:
    """What both kinds of site do: draw pictures in the background while the page is written."""

    def __init__(self, report: Report, models: list[str], renderer: Renderer) -> None:
        self._renderer = renderer
        self._models = {model: report.names(model) for model in models}
        self._file_names = escape.Slugs()
        self._drawings: dict[str, Future[str]] = {}
        self._tables: dict[str, page.Extra] = {}
        self.figures = Catalogue(report)
        self._marker = Marker(self._models, report, self.figures.colours)
        self.data = PageData(renderer.definitions, self._models, self.figures)

    def pictures_of(self, benchmark: Benchmark) -> dict[str, Picture | None]:
        runs = benchmark.scored_runs[:MOST_IN_A_PICTURE]
        some = f", the first {len(runs)}" * (len(runs) < len(benchmark.scored_runs))
        stem, where = self._file_names(benchmark.name), f" on {benchmark.label}{some}"
        errors = self.figures.errors(runs)
        curves = self.figures.curves(runs, self.figures.binning(benchmark.runs))
        return {
            "errors": self.picture(f"{stem}-errors", f"Error against random{where}", errors),
            "curves": self.picture(f"{stem}-curves", f"Calibration curves{where}", curves),
        }

    def picture(self, name: str, description: str, figure: Figure) -> Picture | None:
        if not figure.traces:
            return None
        path = f"figures/{name}.svg"
        self._drawings[path] = self._renderer.svg(figure, PICTURE_WIDTH)
        return Picture(path, description)

    def files(self, kind: str, downloads: Mapping[str, str], **context: object) -> Files:
        html = (
            page.environment()
            .get_template(f"page/{kind}.html.j2")
            .render(
                **page.frame(self._renderer.runtime),
                **context,
                figures=self.figures,
                data=self.data,
                helps=self._marker.helps,
                models=self._models,
                downloads=list(downloads),
                table=self._marker.table,
                folded_table=self._folded_table,
                linked=self._marker.linked,
            )
        )
        saved = {name: page.download(name, text) for name, text in downloads.items()}
        drawn = {}
        with progress("Drawing", len(self._drawings), "figure") as advance:
            for path, drawing in self._drawings.items():
                drawn[path] = drawing.result()
                advance(1)
        extras = (
            self._tables | {path: page.picture(path, svg) for path, svg in drawn.items()} | saved
        )
        return {**drawn, **downloads, "index.html": page.filled(html, extras), ".nojekyll": ""}

    def _folded_table(self, table: Table, key: str) -> str:
        name = f"table {len(self._tables)}"
        self._tables[name] = page.folded_table(self._marker.table(table, key))
        return page.slot(name)
