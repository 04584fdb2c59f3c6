"""`calibreport compare`: what changed for a pull request, or how two models differ."""

from pathlib import Path
from typing import Any

import click

import calibreport
from calibreport.cli import messages, parameters
from calibreport.cli.help import command


@command
@click.argument(
    "paths", nargs=-1, required=True, metavar="BASE HEAD | DATA...", type=parameters.PATH
)
@click.option(
    "--models",
    nargs=2,
    metavar="A B",
    help="Test two models of DATA against each other. MODEL@VARIANT picks a variant.",
)
@click.option(
    "--metric",
    multiple=True,
    metavar="KEY",
    help="A metric for --models to test.  [default: calibration_error, accuracy, auroc]",
)
@click.option(
    "--detect",
    metavar="SHARE",
    help="Say how many questions a change of this size would need.  [default: 2%]",
)
@click.option(
    "--allow-empty-base", is_flag=True, help="If BASE holds no results, list every run as added."
)
@click.option(
    "--base-root",
    type=parameters.PATH,
    metavar="DIR",
    help="The folder with BASE's own copies of the --config and --join files.",
)
@parameters.form(
    "How to print it. Markdown always fits a pull request comment.", "markdown", "json"
)
@parameters.output("DIR", "Also write the full comparison as a site.")
@parameters.force
@click.option(
    "--fail-on-regression",
    is_flag=True,
    help="Exit with 3 if calibration error or accuracy is clearly worse, or cannot be judged.",
)
@click.option(
    "--tolerance", metavar="SHARE", help="The worsening to let pass, such as 2%.  [default: 0]"
)
@parameters.limits
@parameters.reading
def compare(paths: tuple[Path, ...], form: str, output: Path | None, **options: Any) -> None:
    """Tell what changed, or how two models differ.

    BASE holds the earlier results and HEAD the later ones. With --models, DATA holds both models.
    """
    base, head = paths if len(paths) == 2 else (paths, None)
    changes = calibreport.compare(base, head, output, **options)
    click.echo(changes.to_json() if form == "json" else changes.to_markdown(), nl=False)
    if output:
        messages.tell_written(output)
    messages.exit_on(changes.failures)
