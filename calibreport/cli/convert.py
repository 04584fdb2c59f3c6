"""`calibreport convert`: any source as native rows."""

from pathlib import Path

import click

from calibreport.cli.help import SectionedCommand
from calibreport.cli.reading import reading_options
from calibreport.cli.shared import force_option, paths_argument
from calibreport.read.mapping.options import ReadOptions


@click.command(cls=SectionedCommand)
@paths_argument
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="The folder to write to.",
)
@click.option("--keep", multiple=True, metavar="FIELD", help="Also write this field, for --by.")
@force_option
@reading_options
def convert(
    paths: tuple[Path, ...], output: Path, keep: tuple[str, ...], force: bool, reading: ReadOptions
) -> None:
    """Write results as small JSONL with no question or reply text."""
    from calibreport.api.converting import convert_files

    for path in convert_files(paths, output, reading, keep=keep, force=force):
        click.echo(click.format_filename(path))
