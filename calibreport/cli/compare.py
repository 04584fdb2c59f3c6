"""`calibreport compare`: what changed for a pull request, or how two models differ."""

from pathlib import Path

import click

from calibreport.analysis.compare.gates import Gates
from calibreport.analysis.compare.options import CompareOptions
from calibreport.cli import shared
from calibreport.cli.gathering import Command, gathered
from calibreport.cli.help import SectionedCommand
from calibreport.cli.reading import reading_options
from calibreport.read.mapping.options import ReadOptions

_OPTIONS = (
    click.option(
        "--models",
        nargs=2,
        metavar="A B",
        help="Test two models of DATA against each other. MODEL@VARIANT picks a variant.",
    ),
    click.option(
        "--metric",
        multiple=True,
        metavar="KEY",
        help="A metric for --models to test.  [default: calibration_error, accuracy, auroc]",
    ),
    click.option(
        "--detect",
        metavar="SHARE",
        help="Say how many questions a change of this size would need.  [default: 2%]",
    ),
    click.option(
        "--allow-empty-base",
        is_flag=True,
        help="If BASE holds no results, list every run as added.",
    ),
    click.option(
        "--base-root",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="The folder with BASE's own copies of the --config and --join files.",
    ),
)


def _compare_options(command: Command) -> Command:
    return gathered(command, "options", CompareOptions, CompareOptions.parse, _OPTIONS)


@click.command(cls=SectionedCommand)
@click.argument(
    "paths", nargs=-1, required=True, metavar="BASE HEAD | DATA...", type=click.Path(path_type=Path)
)
@_compare_options
@click.option(
    "--format",
    "form",
    type=click.Choice(["markdown", "json"]),
    default="markdown",
    show_default=True,
    help="How to print it. Markdown always fits a pull request comment.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Also write the full comparison as a site.",
)
@shared.force_option
@click.option(
    "--fail-on-regression",
    is_flag=True,
    help="Exit with 3 if calibration error or accuracy is clearly worse, or cannot be judged.",
)
@click.option(
    "--tolerance", metavar="SHARE", help="The worsening to let pass, such as 2%.  [default: 0]"
)
@shared.gate_options
@reading_options
def compare(
    paths: tuple[Path, ...],
    options: CompareOptions,
    form: str,
    output: Path | None,
    force: bool,
    gates: Gates,
    reading: ReadOptions,
) -> None:
    """Tell what changed, or how two models differ.

    BASE holds the earlier results and HEAD the later ones. With --models, DATA holds both models.
    """
    from calibreport.api.comparing import compare_results

    revision = compare_results(paths, reading, options, gates, output=output, force=force)

    from calibreport.render.comment import revision_comment
    from calibreport.render.data import revision_json

    click.echo((revision_json if form == "json" else revision_comment)(revision), nl=False)
    if output:
        shared.tell_written(output)
    shared.exit_on(revision.failures)
