"""`calibreport metrics`: the figures, on standard output."""

import shutil
import sys
from pathlib import Path
from typing import Any

import click

from calibreport.analysis.compare.options import Gates
from calibreport.cli import messages, parameters
from calibreport.cli.help import command


@command
@parameters.paths
@parameters.form("How to print the figures.", "table", "json", "csv", "markdown", "latex")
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
@parameters.report
@parameters.limits
@parameters.reading
def metrics(paths: tuple[Path, ...], form: str, every_table: bool, **options: Any) -> None:
    """Print each run's accuracy, confidence and calibration."""
    from calibreport.analysis.compare.failures import limit_failures
    from calibreport.api.jobs import Job
    from calibreport.render.printing import printed

    gates, options = Gates.among(options)
    report = Job(paths, options).report(messages.tell_reading)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    click.echo(printed(report, form, every_table=every_table, width=width), nl=False)
    messages.exit_on(limit_failures(report, gates))
