"""`calibreport init`: the proposed mapping for a folder."""

from pathlib import Path
from typing import Any

import click

from calibreport.cli import parameters
from calibreport.cli.help import command
from calibreport.text import counted


@command
@click.argument("folder", type=parameters.PATH)
@parameters.reading
def init(folder: Path, **reading: Any) -> None:
    """Write a first calibreport.toml for a folder of results."""
    from calibreport.api.initialising import write_settings

    path, open_choices = write_settings(folder, **reading)
    then = f"Make the {counted(open_choices, 'choice')} in it" if open_choices else "Read it over"
    click.echo(f"Wrote {click.format_filename(path)}. {then}, then run `calibreport check`.")
