"""The arguments and options that commands share. Each is also a keyword of the Python interface."""

import dataclasses
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from calibreport.analysis.options import ERROR_BARS, MOST_BINS, ReportOptions
from calibreport.read.mapping.options import ReadOptions
from calibreport.text import flag

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

PATH = click.Path(path_type=Path)


def output(metavar: str, help: str, type: Any = PATH, **settings: Any) -> Decorator:
    return click.option("-o", "--output", metavar=metavar, help=help, type=type, **settings)


def form(help: str, *choices: str) -> Decorator:
    """--format, whose first choice is the default."""
    kind = click.Choice(choices)
    return click.option(
        "--format", "form", type=kind, default=choices[0], show_default=True, help=help
    )


def _together(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, option: option(inner), options[::-1], command)


def _reading_option(field: dataclasses.Field[Any]) -> Decorator:
    name, metavar, help = flag(field.name), field.metadata["metavar"], field.metadata["help"]
    if not metavar:
        return click.option(name, is_flag=True, default=None, help=help)
    multiple, nargs = "=" in metavar or "..." in metavar, len(metavar.split())
    metavar = metavar.removesuffix("...")
    return click.option(name, metavar=metavar, help=help, multiple=multiple, nargs=nargs)


paths = click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=PATH)
reading = _together(*map(_reading_option, dataclasses.fields(ReadOptions)))
force = click.option(
    "--force", is_flag=True, help="Overwrite what would otherwise be refused, such as edited files."
)
risk = click.option(
    "--risk",
    multiple=True,
    metavar="SHARE",
    help="Find the threshold that keeps errors under this rate.  [default: 2%, 5%, 10%]",
)
report = _together(
    click.option("--by", multiple=True, metavar="FIELD", help="Also slice each run by a field."),
    click.option("--common", is_flag=True, help="Keep only the questions that every run scored."),
    click.option(
        "--rank-by",
        metavar="METRIC",
        default=ReportOptions.rank_by,
        help="The metric to rank by, such as auroc.  [default: calibration_error]",
    ),
    click.option(
        "--baseline-variant", metavar="NAME", help="The variant that the others are compared with."
    ),
    click.option(
        "--examples",
        type=click.IntRange(0),
        default=ReportOptions.examples,
        metavar="N",
        help="Publish each run's N most confident wrong answers, with their text.",
    ),
    click.option(
        "--threshold",
        multiple=True,
        metavar="SHARE",
        help="Give accuracy at this confidence and above.  [default: 50%, 80%, 90%, 95%]",
    ),
    risk,
    click.option(
        "--bins",
        type=click.IntRange(1, MOST_BINS),
        default=ReportOptions.bins,
        metavar="N",
        help="The number of bins for the ECEs and the curves.  [default: 10]",
    ),
    click.option(
        "--min-bin",
        type=click.IntRange(0),
        default=ReportOptions.min_bin,
        metavar="N",
        help="Draw a curve's bins of fewer answers hollow and unjoined.  [default: 30]",
    ),
    click.option(
        "--error-bars",
        type=click.Choice(ERROR_BARS),
        default=ReportOptions.error_bars,
        show_default=True,
        help="The kind of interval on calibration curves.",
    ),
    click.option("--title", help="The report's title."),
)
limits = _together(
    click.option(
        "--max-calibration-error",
        metavar="SHARE",
        help="Exit with 3 if any run's error is above this, such as 0.15 or 15%.",
    ),
    click.option(
        "--min-accuracy", metavar="SHARE", help="Exit with 3 if any run's accuracy is below this."
    ),
)
