"""`calibreport check`: how each file was understood, and every fault."""

from pathlib import Path

import click

from calibreport.cli.reading import describe_fields, describe_rows, reading_options
from calibreport.cli.shared import paths_argument
from calibreport.errors import InputError
from calibreport.read.mapping.options import ReadOptions
from calibreport.text import counted


@click.command()
@paths_argument
@reading_options
def check(paths: tuple[Path, ...], reading: ReadOptions) -> None:
    """Show how each file is understood, and every fault."""
    from calibreport.api.checking import check_files

    checked = check_files(paths, reading)
    answers = checked.answers
    for source in answers.sources:
        click.echo(f"{source.path}: {source.format}, {describe_rows([source])}")
        for line in (f"Fields: {describe_fields(source.fields)}", *source.notes):
            click.echo(f"  {line}")
    for path, reason in answers.passed_over.items():
        click.echo(f"{path}: passed over ({reason})")
    if checked.faults:
        raise InputError("\n".join([f"{counted(len(checked.faults), 'fault')}.", *checked.faults]))
    click.echo(f"\nNo faults. {counted(len(answers.runs), 'run')} (model / benchmark / variant):")
    for run in answers.runs:
        click.echo(f"  {' / '.join(filter(None, run.name))}: {counted(len(run.grade), 'row')}")
