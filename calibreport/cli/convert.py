"""`calibreport convert`"""

from pathlib import Path

import click

from calibreport.cli.reading import reading_options
from calibreport.read.options import ReadOptions


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="The folder to write to.",
)
@click.option("--keep", multiple=True, metavar="FIELD", help="Also write this field, for --by.")
@reading_options
def convert(
    paths: tuple[Path, ...], output: Path, keep: tuple[str, ...], reading: ReadOptions
) -> None:
    """Write results as small JSONL with no question or reply text, fit to commit."""
    from calibreport.read.convert import convert_files

    for path in convert_files(paths, output, reading, keep=keep):
        click.echo(click.format_filename(path))
