"""`calibreport chart`: one figure, as a file for a paper or a slide."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from calibreport.cli import messages, parameters
from calibreport.cli.help import command

FORMATS = (".svg", ".png", ".pdf")


@command
@parameters.paths
@click.argument("kind")
@parameters.output(
    "FILE",
    "The file to write, which ends in .svg, .png or .pdf.",
    required=True,
    type=click.Path(path_type=Path, dir_okay=False),
)
@click.option("--benchmark", metavar="NAME", help="Needed where there are several.")
@click.option("--model", "models", multiple=True, metavar="NAME", help="Draw only this model.")
@click.option(
    "--width",
    type=click.IntRange(240, 4000),
    default=640,
    show_default=True,
    metavar="PIXELS",
    help="The figure's width. A PNG has three dots for each pixel.",
)
@parameters.report
@parameters.reading
def chart(
    paths: tuple[Path, ...],
    kind: str,
    output: Path,
    benchmark: str | None,
    models: tuple[str, ...],
    width: int,
    **options: Any,
) -> None:
    """Draw one figure as SVG, PNG or PDF.

    KIND is curves, adaptive_curves, overlay, errors, scatter, histograms, selective, risk,
    changes, shifts, difficulty, released, causes, steps, or a field given to --by.
    """
    if output.suffix.lower() not in FORMATS:
        raise click.BadParameter("The name must end in .svg, .png or .pdf.", param_hint="--output")
    from calibreport.api.charts import save_chart
    from calibreport.api.jobs import Job

    analysis = partial(Job(paths, options).report, messages.tell_reading)
    save_chart(analysis, output, kind, benchmark, models or None, width)
    messages.say(f"Wrote {output}.")
