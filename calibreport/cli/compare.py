"""`calibreport compare`: what changed, for a pull request."""

from pathlib import Path

import click

from calibreport.analysis.compare.gates import Gates
from calibreport.cli import shared
from calibreport.cli.reading import reading_options
from calibreport.read.mapping.options import ReadOptions


@click.command()
@click.argument("base", type=click.Path(path_type=Path))
@click.argument("head", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(["markdown", "json"]),
    default="markdown",
    show_default=True,
    help="Markdown always fits a pull request comment.",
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
    "--allow-empty-base", is_flag=True, help="If BASE holds no results, list every run as added."
)
@click.option(
    "--fail-on-regression",
    is_flag=True,
    help="Exit with 3 if calibration error or accuracy is clearly worse, or results have gone.",
)
@click.option(
    "--tolerance", metavar="SHARE", help="The worsening to let pass, such as 2%.  [default: 0]"
)
@shared.gate_options
@reading_options
def compare(
    base: Path,
    head: Path,
    form: str,
    output: Path | None,
    force: bool,
    allow_empty_base: bool,
    gates: Gates,
    reading: ReadOptions,
) -> None:
    """Tell what changed from the results in BASE to those in HEAD."""
    from calibreport.api.comparing import compare_results

    revision = compare_results(
        base, head, reading, gates, output=output, force=force, allow_empty_base=allow_empty_base
    )

    from calibreport.render.comment import revision_comment
    from calibreport.render.data import revision_json

    click.echo((revision_json if form == "json" else revision_comment)(revision), nl=False)
    if output:
        shared.tell_written(output)
    shared.exit_on(revision.failures)
