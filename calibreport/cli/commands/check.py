"""`calibreport check`: how each file was understood, and every fault."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from calibreport.cli import parameters
from calibreport.cli.help import command
from calibreport.cli.messages import describe_fields, describe_rows
from calibreport.errors import InputError
from calibreport.read.mapping.options import ReadOptions
from calibreport.text import counted

if TYPE_CHECKING:
    from calibreport.read.mapping.file_mapping import FileMapping


@command
@parameters.paths
@parameters.reading
def check(paths: tuple[Path, ...], **reading: Any) -> None:
    """Show how each file is understood, and every fault."""
    from calibreport.api.checking import read_for_checking, unread_replies

    found = read_for_checking(paths, ReadOptions(**reading))
    answers, faults = found.answers, list(map(str, found.faults))
    read = [(each.file, each.mapping) for each in found.results if each.mapping]
    for (file, mapping), source in zip(read, answers.sources, strict=True):
        click.echo(f"{file.name}: {source.format}, {describe_rows([source])}")
        for line in (*describe_mapping(mapping), *source.notes):
            click.echo(f"  {line}")
    for path, reason in answers.passed_over.items():
        click.echo(f"{path}: passed over ({reason})")
    for replies in unread_replies(found):
        click.echo(f"\n{replies}")
    if faults:
        raise InputError("\n".join([f"{counted(len(faults), 'fault')}.", *faults]))
    click.echo(f"\nNo faults. {counted(len(answers.runs), 'run')} (model / benchmark / variant):")
    for run in answers.runs:
        click.echo(f"  {' / '.join(filter(None, run.name))}: {counted(len(run.grade), 'row')}")


def describe_mapping(mapping: "FileMapping") -> Iterator[str]:
    """The fields that all answers share, and a line for each signal if there are several."""
    roles = {role: ", ".join(names) for role, names in mapping.by_role().items()}
    signals = mapping.signals if mapping.signals[1:] else ()
    own = {role for signal in signals for role in signal.by_role()}
    if shared := {role: names for role, names in roles.items() if role not in own}:
        yield f"Fields: {describe_fields(shared)}"
    for signal in signals:
        names = ", ".join(f"{role} {name}" for role, name in signal.names.items())
        yield f"For {names or 'the default'}: {describe_fields(signal.by_role())}"
    for positive in dict.fromkeys(signal.positive for signal in mapping.signals if signal.positive):
        yield f"The probability is that of the label {positive}."
