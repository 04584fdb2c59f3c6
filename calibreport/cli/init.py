"""`calibreport init`: the proposed mapping for a folder."""

from pathlib import Path

import click

from calibreport.cli.help import SectionedCommand
from calibreport.cli.reading import reading_options
from calibreport.read.mapping.options import ReadOptions
from calibreport.text import counted


@click.command(cls=SectionedCommand)
@click.argument("folder", type=click.Path(path_type=Path))
@reading_options
def init(folder: Path, reading: ReadOptions) -> None:
    """Write a first calibreport.toml for a folder of results."""
    from calibreport.api.initialising import write_settings

    path, open_choices = write_settings(folder, reading)
    then = f"Make the {counted(open_choices, 'choice')} in it" if open_choices else "Read it over"
    click.echo(f"Wrote {click.format_filename(path)}. {then}, then run `calibreport check`.")
