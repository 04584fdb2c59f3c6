"""`calibreport build`: the site."""

from functools import partial
from pathlib import Path

import click

from calibreport.analysis.compare.gates import Gates
from calibreport.analysis.options import ReportOptions
from calibreport.cli import shared
from calibreport.cli.help import SectionedCommand
from calibreport.cli.reading import reading_options
from calibreport.read.mapping.options import ReadOptions


@click.command(cls=SectionedCommand)
@shared.paths_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    default="site",
    show_default=True,
    metavar="DIR",
    help="The folder for the site.",
)
@shared.force_option
@shared.report_options
@shared.gate_options
@reading_options
def build(
    paths: tuple[Path, ...],
    output: Path,
    force: bool,
    options: ReportOptions,
    gates: Gates,
    reading: ReadOptions,
) -> None:
    """Build the HTML and Markdown report from graded results."""
    from calibreport.api import jobs
    from calibreport.api.building import build_site

    analysis = partial(jobs.analyse_results, paths, reading, options, shared.tell_reading)
    report = build_site(analysis, output, force=force)

    from calibreport.analysis.compare.failures import limit_failures
    from calibreport.analysis.results import ENOUGH_QUESTIONS

    for finding in report.findings:
        click.echo(f"- {finding.text}")
    if not any(run.has_enough_scored for run in report.runs):
        shared.say(
            f"There are no findings, since they need {ENOUGH_QUESTIONS} scored questions in a run."
        )
    shared.tell_written(output)
    shared.exit_on(limit_failures(report, gates))
