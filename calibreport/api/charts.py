"""Find one of a report's figures by the names that a user gives."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from calibreport.analysis.results import Benchmark, Report
from calibreport.charts.catalogue import Catalogue
from calibreport.charts.figure import Figure
from calibreport.errors import InputError
from calibreport.render.site.renderer import Renderer
from calibreport.replacing import replace_file
from calibreport.text import check_known, listed

PNG_SCALE = 3


def chart_of(
    report: Report, kind: str, benchmark: str | None, models: Sequence[str] | None
) -> Figure:
    """The figure of this `kind`, on `benchmark` where it needs one, of `models` or of all."""
    figures = Catalogue(report)
    of_one: dict[str, Callable[[Benchmark], Figure]] = {
        "errors": lambda own: figures.errors(own.runs),
        "histograms": lambda own: figures.histograms(own.runs),
        "curves": lambda own: figures.curves(own.runs, "width"),
        "adaptive_curves": lambda own: figures.curves(own.runs, "count"),
        "overlay": lambda own: figures.overlay(own.runs),
        "selective": lambda own: figures.selective(own.runs),
        "risk": lambda own: figures.risk(own.runs),
        "scatter": lambda own: figures.scatter(own.runs),
        "changes": lambda own: figures.changes(own.comparisons),
        "shifts": lambda own: figures.shifts(own.comparisons),
        "released": lambda own: figures.trends.released(own.name),
        "causes": lambda own: figures.trends.causes(own.name),
        "steps": lambda own: figures.trends.steps(own.name),
        "difficulty": lambda _: figures.difficulty(),
    }
    of_one |= {field: partial(_slices, figures, field) for field in report.options.by}
    of_all: dict[str, Callable[[], Figure]] = {
        "difficulty": figures.difficulty,
        "scatter": figures.mean_scatter,
        "released": lambda: figures.trends.released(None),
        "causes": lambda: figures.trends.causes(None),
    }
    check_known(kind, of_one, "a kind of chart")
    if kind in of_all and benchmark is None and len(report.benchmarks) > 1:
        figure = of_all[kind]()
    else:
        figure = of_one[kind](_benchmark(report, benchmark))
    if models is not None:
        models = [models] if isinstance(models, str) else models
        figure = figure.of_models([_own_name(report, m, report.models, "model") for m in models])
    if not figure.traces:
        raise InputError(f"These results have nothing to draw as {kind!r}.")
    return figure


def save_chart(
    make_report: Callable[[], Report],
    output: Path,
    kind: str,
    benchmark: str | None,
    models: Sequence[str] | None,
    width: int,
) -> None:
    """Write a figure, `width` wide in all, in the format that the end of `output` names."""
    with Renderer(for_page=False) as renderer:
        figure = chart_of(make_report(), kind, benchmark, models)
        form = output.suffix.lower().removeprefix(".")
        if form == "svg":
            content = renderer.svg(figure, width).result().encode()
        else:
            spec = figure.fitted(renderer.definitions[figure.kind], width)
            content = renderer.image(figure, spec, form, PNG_SCALE).result()
    replace_file(output, content)


def _slices(figures: Catalogue, field: str, benchmark: Benchmark) -> Figure:
    return figures.slices(benchmark.runs, field)


def _benchmark(report: Report, name: str | None) -> Benchmark:
    benchmarks = {each.name: each for each in report.benchmarks}
    if name is None and len(benchmarks) > 1:
        raise InputError(f"Name a benchmark: {listed(benchmarks)}.")
    return benchmarks[_own_name(report, name or next(iter(benchmarks)), benchmarks, "benchmark")]


def _own_name(report: Report, given: str, names: Collection[str], kind: str) -> str:
    """From a name as it was read, or as the report shows it."""
    own = {report.names(name): name for name in names} | {name: name for name in names}
    check_known(given, own, f"a {kind} in these results")
    return own[given]
