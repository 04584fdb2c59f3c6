"""`calibreport chart`: one figure, as a file for a paper or a slide."""

from functools import partial
from pathlib import Path

import click

from calibreport.analysis.options import ReportOptions
from calibreport.cli import shared
from calibreport.cli.help import SectionedCommand
from calibreport.cli.reading import reading_options
from calibreport.read.mapping.options import ReadOptions

FORMATS = (".svg", ".png", ".pdf")


@click.command(cls=SectionedCommand)
@shared.paths_argument
@click.argument("kind")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="The file to write, which ends in .svg, .png or .pdf.",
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
@shared.report_options
@reading_options
def chart(
    paths: tuple[Path, ...],
    kind: str,
    output: Path,
    benchmark: str | None,
    models: tuple[str, ...],
    width: int,
    options: ReportOptions,
    reading: ReadOptions,
) -> None:
    """Draw one figure as SVG, PNG or PDF.

    KIND is curves, adaptive_curves, overlay, errors, scatter, histograms, selective, risk,
    changes, shifts, difficulty, released, causes, steps, or a field given to --by.
    """
    if output.suffix.lower() not in FORMATS:
        raise click.BadParameter("The name must end in .svg, .png or .pdf.", param_hint="--output")
    from calibreport.api.charts import save_chart
    from calibreport.api.jobs import analyse_results

    analysis = partial(analyse_results, paths, reading, options, shared.tell_reading)
    save_chart(analysis, output, kind, benchmark, models or None, width)
    shared.say(f"Wrote {output}.")
