"""`calibreport questions`: the questions that most runs got confidently wrong."""

from itertools import groupby
from pathlib import Path
from typing import Any

import click

from calibreport.cli import messages, parameters
from calibreport.cli.help import command
from calibreport.read.mapping.options import ReadOptions
from calibreport.shares import parse_share
from calibreport.text import counted

SHOWN = 20
_LONGEST_IN_A_TERMINAL = 60


@command
@parameters.paths
@click.option(
    "--confident",
    default="80%",
    show_default=True,
    metavar="SHARE",
    help="The confidence from which a wrong answer counts.",
)
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="N",
    help=f"List N for each benchmark.  [default: {SHOWN} in a table, and all in JSON or CSV]",
)
@parameters.form("How to print the questions.", "table", "json", "csv", "markdown")
@parameters.reading
def questions(
    paths: tuple[Path, ...], confident: str, top: int | None, form: str, **reading: Any
) -> None:
    """List the questions that most runs got confidently wrong.

    A wrong answer key shows up in this way.
    """
    from msgspec.structs import asdict

    from calibreport.analysis.decisions.results import Suspect
    from calibreport.analysis.decisions.wording import exact
    from calibreport.analysis.results import Names
    from calibreport.api.questioning import list_suspects, read_with_text
    from calibreport.render import data
    from calibreport.render.tables import decisions

    least = parse_share("confident", confident)
    answers = read_with_text(paths, ReadOptions(**reading))
    messages.tell_reading(answers)
    found = list_suspects(answers, least)
    most = top or (None if form in ("json", "csv") else SHOWN)
    groups = {name: list(own)[:most] for name, own in groupby(found, lambda each: each.benchmark)}
    shown = [each for own in groups.values() for each in own]
    if form == "json":
        click.echo(data.to_json(questions=shown), nl=False)
    elif form == "csv":
        header = ",".join(Suspect.__struct_fields__) + "\n"
        click.echo(data.to_csv(list(map(asdict, shown))) if shown else header, nl=False)
    elif shown:
        names = Names(answers.presentation.names, None)
        longest = _LONGEST_IN_A_TERMINAL if form == "table" else None
        tables = [decisions.suspects(own, names(name), longest) for name, own in groups.items()]
        click.echo(decisions.printed(tables, form), nl=False)
    rest = " For all of them, use --format csv." * (len(shown) < len(found) and not top)
    messages.say(
        f"Most runs got {counted(len(found), 'question')} wrong "
        f"at a confidence of {exact(least)} or more.{rest}"
    )
