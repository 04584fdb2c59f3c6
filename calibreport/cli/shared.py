"""The options and the reporting that several commands share."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from calibreport.analysis.compare.gates import Gates
from calibreport.analysis.options import ERROR_BARS, MOST_BINS, ReportOptions
from calibreport.cli.gathering import Command, gathered
from calibreport.cli.reading import describe_reading

if TYPE_CHECKING:
    from calibreport.analysis.compare.failures import Failure
    from calibreport.answers import Answers

GATE_FAILED = 3
_MOST_FAILURES = 20

say = partial(click.echo, err=True)
paths_argument = click.argument(
    "paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(path_type=Path)
)
force_option = click.option(
    "--force", is_flag=True, help="Overwrite what would otherwise be refused, such as edited files."
)
risk_option = click.option(
    "--risk",
    multiple=True,
    metavar="SHARE",
    help="Find the threshold that keeps errors under this rate.  [default: 2%, 5%, 10%]",
)

_REPORT_OPTIONS = (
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
    risk_option,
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
_LIMIT_OPTIONS = (
    click.option(
        "--max-calibration-error",
        metavar="SHARE",
        help="Exit with 3 if any run's error is above this, such as 0.15 or 15%.",
    ),
    click.option(
        "--min-accuracy", metavar="SHARE", help="Exit with 3 if any run's accuracy is below this."
    ),
)


def report_options(command: Command) -> Command:
    """The command gets these as one keyword, `options`."""
    return gathered(command, "options", ReportOptions, ReportOptions, _REPORT_OPTIONS)


def gate_options(command: Command) -> Command:
    """The command gets these, and any other gate that it declares, as one keyword, `gates`."""
    return gathered(command, "gates", Gates, Gates.parse, _LIMIT_OPTIONS)


def tell_reading(answers: "Answers") -> None:
    say("\n".join(describe_reading(answers)))


def tell_written(site: Path) -> None:
    say(f"Wrote {site / 'index.html'} and {site / 'report.md'}.")


def exit_on(failures: "Iterable[Failure | str]") -> None:
    texts = [f"Failed: {each}" for each in failures]
    if not texts:
        return
    say("\n".join(texts[:_MOST_FAILURES]))
    if len(texts) > _MOST_FAILURES:
        say(f"... and {len(texts) - _MOST_FAILURES:,} more.")
    click.get_current_context().exit(GATE_FAILED)
