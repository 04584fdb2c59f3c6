"""`calibreport convert`: any source as native rows."""

from pathlib import Path
from typing import Any

import click

import calibreport
from calibreport.cli import parameters
from calibreport.cli.help import command


@command
@parameters.paths
@parameters.output("DIR", "The folder to write to.", required=True)
@click.option("--keep", multiple=True, metavar="FIELD", help="Also write this field, for --by.")
@parameters.force
@parameters.reading
def convert(paths: tuple[Path, ...], **options: Any) -> None:
    """Write results as small JSONL with no question or reply text."""
    for path in calibreport.convert(paths, **options):
        click.echo(click.format_filename(path))
