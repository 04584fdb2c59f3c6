"""`calibreport calibrate`: save each run's map and thresholds, or check a file that was saved."""

from pathlib import Path
from typing import Literal

import click

from calibreport.analysis.options import parse_risks
from calibreport.cli import shared
from calibreport.cli.help import SectionedCommand
from calibreport.cli.reading import reading_options
from calibreport.errors import InputError
from calibreport.read.mapping.options import ReadOptions
from calibreport.text import clean, counted, flag, listed

DEFAULT_FILE = Path("calibration.json")


@click.command(cls=SectionedCommand)
@shared.paths_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help=f"The file to write, or - for standard output.  [default: {DEFAULT_FILE}]",
)
@shared.risk_option
@click.option(
    "--force", is_flag=True, help="Replace a file that holds more, or is not calibreport's."
)
@click.option(
    "--check",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write nothing. Try this saved file on the results, and exit with 3 unless it holds.",
)
@click.option(
    "--only", type=click.Choice(["thresholds", "map"]), help="With --check: try only this part."
)
@click.option(
    "--partial", is_flag=True, help="With --check: pass over saved runs that have no results."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "markdown"]),
    default="table",
    show_default=True,
    help="How to print what was fitted or found.",
)
@reading_options
def calibrate(
    paths: tuple[Path, ...],
    output: Path | None,
    risk: tuple[str, ...],
    force: bool,
    check: Path | None,
    only: Literal["thresholds", "map"] | None,
    partial: bool,
    form: str,
    reading: ReadOptions,
) -> None:
    """Save each run's safe thresholds and corrected confidence.

    With --check, tell whether a saved file still holds on fresh results.
    """
    if check:
        _refuse("is for fitting, and --check fits nothing", output=output, risk=risk, force=force)
        _check(check, paths, reading, form, only, partial)
    else:
        _refuse("needs --check FILE", only=only, partial=partial)
        _fit(output or DEFAULT_FILE, paths, reading, form, parse_risks(risk), force)


def _refuse(reason: str, **options: object) -> None:
    for name, given in options.items():
        if given:
            raise InputError(f"{flag(name)} {reason}.")


def _fit(
    output: Path,
    paths: tuple[Path, ...],
    reading: ReadOptions,
    form: str,
    risks: tuple[float, ...],
    force: bool,
) -> None:
    from calibreport.analysis.decisions.saved import encode, spelled
    from calibreport.analysis.results import ENOUGH_QUESTIONS
    from calibreport.api.calibrating import fit_results, save_file
    from calibreport.render.tables import decisions

    fits, found = fit_results(paths, reading, risks, shared.tell_reading)
    if thin := [spelled(run.name) for run in found.runs if not run.map]:
        shared.say(f"Too few rows to fit (under {ENOUGH_QUESTIONS} questions): {listed(thin, 3)}.")
    if output == Path("-"):
        click.echo(encode(fits), nl=False)
        return
    save_file(fits, output, force=force)
    tables = decisions.of_calibration(found)
    click.echo(encode(fits) if form == "json" else decisions.printed(tables, form), nl=False)
    shared.say(f"Wrote {counted(len(fits.runs), 'run')} to {clean(str(output))}.")


def _check(
    file: Path,
    paths: tuple[Path, ...],
    reading: ReadOptions,
    form: str,
    only: Literal["thresholds", "map"] | None,
    partial: bool,
) -> None:
    from calibreport.analysis.decisions.checking import NO_RESULTS
    from calibreport.api.calibrating import check_results, load_file
    from calibreport.render.data import to_json
    from calibreport.render.tables import decisions

    checkup = check_results(
        load_file(file), paths, reading, only=only, partial=partial, on_read=shared.tell_reading
    )
    trials, failures = checkup.trials, checkup.failures
    if form == "json":
        click.echo(to_json(passed=not failures, failures=failures, trials=trials), nl=False)
    elif trials:
        click.echo(decisions.printed([decisions.trials(trials)], form), nl=False)
    if any(trial.text == NO_RESULTS for trial in trials):
        shared.say("To check only the runs that have fresh results, add --partial.")
    shared.exit_on(failures)
    shared.say(f"{clean(str(file))} still holds: nothing in it is clearly broken.")
