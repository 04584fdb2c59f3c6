"""Find one of a report's figures by the names that a user gives."""

from collections.abc import Callable, Collection, Sequence

from calibreport.analysis.results import Benchmark, Report
from calibreport.charts.dot_figures import DotFigures
from calibreport.charts.figure import Figure
from calibreport.charts.panel_figures import PanelFigures
from calibreport.charts.theme import Colours
from calibreport.errors import InputError
from calibreport.text import did_you_mean, listed


def chart_of(
    report: Report, kind: str, benchmark: str | None, models: Sequence[str] | None
) -> Figure:
    colours = Colours(report.runs)
    dots, panels = DotFigures(report, colours), PanelFigures(report, colours)
    makers: dict[str, Callable[[Benchmark], Figure | None]] = {
        "errors": dots.errors,
        "histograms": panels.histograms,
        "curves": panels.curves,
        "overlay": lambda own: panels.overlay(own.scored_runs),
        "selective": panels.selective,
        "changes": lambda own: dots.changes(own.comparisons),
        "shifts": lambda own: panels.shifts(own.comparisons),
    }
    _require(kind, [*makers, "difficulty", *report.options.by], "a kind of chart")
    if kind == "difficulty":
        figure = panels.difficulty()
    else:
        own = _benchmark(report, benchmark)
        figure = makers[kind](own) if kind in makers else dots.slices(own, kind)
    if figure and models is not None:
        models = [models] if isinstance(models, str) else models
        figure = figure.of_models([_own_name(report, m, report.models, "model") for m in models])
    if not figure or not figure.rows:
        raise InputError(f"These results have nothing to draw as {kind!r}.")
    return figure


def _benchmark(report: Report, name: str | None) -> Benchmark:
    benchmarks = {each.name: each for each in report.benchmarks}
    if name is None and len(benchmarks) > 1:
        raise InputError(f"Name a benchmark: {listed(benchmarks)}.")
    return benchmarks[_own_name(report, name or next(iter(benchmarks)), benchmarks, "benchmark")]


def _own_name(report: Report, given: str, names: Collection[str], kind: str) -> str:
    """From a name as it was read, or as the report shows it."""
    own = {report.names(name): name for name in names} | {name: name for name in names}
    _require(given, own, f"a {kind} in these results")
    return own[given]


def _require(name: str, choices: Collection[str], what: str) -> None:
    if name not in choices:
        raise InputError(f"{name!r} is not {what}. {did_you_mean(name, choices)}")
