"""`calibreport build`: the site."""

from pathlib import Path
from typing import Any

import click

from calibreport.analysis.compare.options import Gates
from calibreport.cli import messages, parameters
from calibreport.cli.help import command


@command
@parameters.paths
@parameters.output("DIR", "The folder for the site.", default="site", show_default=True)
@parameters.force
@parameters.report
@parameters.limits
@parameters.reading
def build(paths: tuple[Path, ...], output: Path, force: bool, **options: Any) -> None:
    """Build the HTML and Markdown report from graded results."""
    from calibreport.api.jobs import Job, build_site

    gates, options = Gates.among(options)
    job = Job(paths, options)
    report = build_site(lambda: job.report(messages.tell_reading), output, force=force)

    from calibreport.analysis.compare.failures import limit_failures
    from calibreport.analysis.results import ENOUGH_QUESTIONS

    for finding in report.findings:
        click.echo(f"- {finding.text}")
    if not any(run.has_enough_scored for run in report.runs):
        messages.say(
            f"There are no findings, since they need {ENOUGH_QUESTIONS} scored questions in a run."
        )
    messages.tell_written(output)
    messages.exit_on(limit_failures(report, gates))
