"""`calibreport metrics`: the figures, on standard output."""

import shutil
import sys
from pathlib import Path

import click

from calibreport.analysis.compare.gates import Gates
from calibreport.analysis.options import ReportOptions
from calibreport.cli import shared
from calibreport.cli.help import SectionedCommand
from calibreport.cli.reading import reading_options
from calibreport.read.mapping.options import ReadOptions


@click.command(cls=SectionedCommand)
@shared.paths_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv", "markdown", "latex"]),
    default="table",
    show_default=True,
    help="How to print the figures.",
)
@click.option(
    "--all",
    "every_table",
    is_flag=True,
    help="Add the secondary metrics and the thresholds to a table.",
)
@click.option(
    "--columns",
    multiple=True,
    metavar="METRIC,...",
    help="Print only these metrics, such as accuracy,ece,brier. With latex, as one table.",
)
@shared.report_options
@shared.gate_options
@reading_options
def metrics(
    paths: tuple[Path, ...],
    form: str,
    every_table: bool,
    options: ReportOptions,
    gates: Gates,
    reading: ReadOptions,
) -> None:
    """Print each run's accuracy, confidence and calibration."""
    from calibreport.analysis.compare.failures import limit_failures
    from calibreport.api import jobs
    from calibreport.render.printing import printed

    report = jobs.analyse_results(paths, reading, options, shared.tell_reading)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    click.echo(printed(report, form, every_table=every_table, width=width), nl=False)
    shared.exit_on(limit_failures(report, gates))
