"""`calibreport calibrate`: save each run's map and thresholds, or check a file that was saved."""

from pathlib import Path
from typing import Any

import click

from calibreport.cli import messages, parameters
from calibreport.cli.help import command
from calibreport.errors import InputError
from calibreport.text import clean, counted, flag, listed

DEFAULT_FILE = Path("calibration.json")


@command
@parameters.paths
@parameters.output(
    "FILE", f"The file to write, or - for standard output.  [default: {DEFAULT_FILE}]"
)
@parameters.risk
@click.option(
    "--force", is_flag=True, help="Replace a file that holds more, or is not calibreport's."
)
@click.option(
    "--check",
    type=parameters.PATH,
    metavar="FILE",
    help="Write nothing. Try this saved file on the results, and exit with 3 unless it holds.",
)
@click.option(
    "--only", type=click.Choice(["thresholds", "map"]), help="With --check: try only this part."
)
@click.option(
    "--partial", is_flag=True, help="With --check: pass over saved runs that have no results."
)
@parameters.form("How to print what was fitted or found.", "table", "json", "markdown")
@parameters.reading
def calibrate(paths: tuple[Path, ...], check: Path | None, form: str, **options: Any) -> None:
    """Save each run's safe thresholds and corrected confidence.

    With --check, tell whether a saved file still holds on fresh results.
    """
    if check:
        _drop(options, ("output", "risk", "force"), "is for fitting, and --check fits nothing")
        _check(paths, form, check, **options)
    else:
        _drop(options, ("only", "partial"), "needs --check FILE")
        _fit(paths, form, **options)


def _drop(options: dict[str, Any], names: tuple[str, ...], reason: str) -> None:
    for name in names:
        if options.pop(name):
            raise InputError(f"{flag(name)} {reason}.")


def _fit(
    paths: tuple[Path, ...], form: str, output: Path | None, force: bool, **options: Any
) -> None:
    from calibreport.analysis.decisions.saved import encode, spelled
    from calibreport.analysis.results import ENOUGH_QUESTIONS
    from calibreport.api.calibrating import fit_results, save_file
    from calibreport.render.tables import decisions

    output = output or DEFAULT_FILE
    fits, found = fit_results(paths, messages.tell_reading, **options)
    if thin := [spelled(run.name) for run in found.runs if not run.map]:
        messages.say(
            f"Too few rows to fit (under {ENOUGH_QUESTIONS} questions): {listed(thin, 3)}."
        )
    if output == Path("-"):
        click.echo(encode(fits), nl=False)
        return
    save_file(fits, output, force=force)
    tables = decisions.of_calibration(found)
    click.echo(encode(fits) if form == "json" else decisions.printed(tables, form), nl=False)
    messages.say(f"Wrote {counted(len(fits.runs), 'run')} to {clean(str(output))}.")


def _check(paths: tuple[Path, ...], form: str, file: Path, **options: Any) -> None:
    from calibreport.analysis.decisions.checking import NO_RESULTS
    from calibreport.api.calibrating import check_results, load_file
    from calibreport.render.data import to_json
    from calibreport.render.tables import decisions

    checkup = check_results(load_file(file), paths, messages.tell_reading, **options)
    trials, failures = checkup.trials, checkup.failures
    if form == "json":
        click.echo(to_json(passed=not failures, failures=failures, trials=trials), nl=False)
    elif trials:
        click.echo(decisions.printed([decisions.trials(trials)], form), nl=False)
    if any(trial.text == NO_RESULTS for trial in trials):
        messages.say("To check only the runs that have fresh results, add --partial.")
    messages.exit_on(failures)
    messages.say(f"{clean(str(file))} still holds: nothing in it is clearly broken.")
