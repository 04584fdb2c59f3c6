"""`calibreport run`: ask a model questions, grade its answers and record them."""

import atexit
import json
import os
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from calibreport.cli.help import command
from calibreport.cli.messages import say
from calibreport.errors import INTERRUPTED, CalibreportError, InputError
from calibreport.text import as_name, clean

if TYPE_CHECKING:
    from calibreport.elicit.experiment import Outcome


def _assignments(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    """NAME=VALUE pairs, where a value is JSON if it can be and otherwise text."""
    values = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not (name and equals):
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE.")
        try:
            # As text, Python's False would count as true.
            values[name] = json.loads(text.lower() if text in ("True", "False") else text)
        except ValueError:
            values[name] = text
    return values


_assignment_option = partial(
    click.option, multiple=True, metavar="NAME=VALUE", callback=_assignments
)


@command
@click.argument("questions", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--model", required=True, metavar="MODEL", help="Any model that Inspect AI can name.")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The .jsonl file for the results.",
)
@click.option("--judge", metavar="MODEL", help="Grade free text by this model, not by exact match.")
@click.option(
    "--prompt",
    default="standard",
    metavar="standard|explain|FILE",
    help="How to ask. A file has {question} where the question goes.  [default: standard]",
)
@click.option(
    "--attempts",
    type=click.IntRange(1, 1000),
    default=1,
    metavar="K",
    help="Ask each question K times, and also record how often the answers agree.",
)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Ask the first N questions.")
@click.option("--keep", multiple=True, metavar="FIELD", help="Copy this field, to slice by it.")
@click.option(
    "--key-style",
    type=click.Choice(["letter", "text", "from-0", "from-1"]),
    help="How `answer` picks a choice, if the file leaves it open.",
)
@click.option("--name", help="The model's name in the results.  [default: MODEL]")
@click.option("--benchmark", help="The benchmark's name.  [default: the question file's]")
@_assignment_option("-S", "--setting", help="A generation setting, such as temperature=0.7.")
@_assignment_option("-M", "--model-arg", help="An argument to the provider, such as device=cpu.")
@_assignment_option("--judge-setting", help="A generation setting for the judge.")
@click.option("--replace", is_flag=True, help="Overwrite other results in the output file.")
@click.option("--fresh", is_flag=True, help="Ask again, in place of the replies that were kept.")
def run(
    questions: Path,
    model: str,
    output: Path,
    judge: str | None,
    prompt: str,
    attempts: int,
    limit: int | None,
    keep: tuple[str, ...],
    key_style: str | None,
    name: str | None,
    benchmark: str | None,
    setting: dict[str, Any],
    model_arg: dict[str, Any],
    judge_setting: dict[str, Any],
    replace: bool,
    fresh: bool,
) -> None:
    """Ask a model questions, and record its grades and confidence.

    QUESTIONS has the fields `question` and `answer`, and may have `id` and `choices`. The results
    hold no question, reply or key. Run the same command again to resume.
    """
    if not find_spec("inspect_ai"):
        raise InputError(
            "`calibreport run` needs the `run` extra. In a clone of calibreport's repository,"
            ' install it with: pip install ".[run]"'
        )
    from calibreport.elicit.prompts import load_prompt
    from calibreport.elicit.questions import read_questions
    from calibreport.privacy import public_name
    from calibreport.read.sources.inputs import Input

    asked = read_questions(questions, keep, key_style)[:limit]
    template = load_prompt(prompt)
    _prepare(output, questions)
    if judge_setting and not judge:
        raise InputError("--judge-setting needs --judge.")

    # Inspect takes seconds to import, so mistakes in the files are reported first.
    from calibreport.elicit.asking.models import ModelChoice
    from calibreport.elicit.experiment import Experiment, conduct

    experiment = Experiment(
        questions=asked,
        prompt=template,
        model=ModelChoice(model, setting, model_arg),
        judge=ModelChoice(judge, judge_setting, {}) if judge else None,
        attempts=attempts,
        model_name=as_name(public_name(clean(name or "") or model)),
        benchmark=as_name(public_name(clean(benchmark or "") or Input(questions, "").stem)),
    )
    try:
        outcome = conduct(experiment, output, overwrite=replace, fresh=fresh)
    except KeyboardInterrupt:
        say("\nThe replies so far are kept. Run the same command to resume.")
        if any(each.startswith("hf/") for each in (model, judge or "")):
            # Inspect's `hf` thread cannot be stopped, and torch aborts if Python exits around it.
            atexit.register(os._exit, INTERRUPTED)
        raise
    except OSError as error:
        raise CalibreportError(f"{error.filename or output}: {error.strerror}.") from error
    _summarise(outcome, output)


def _prepare(output: Path, questions: Path) -> None:
    """Find out now, before anything is paid for, whether the results can be written."""
    if output.suffix != ".jsonl":
        raise InputError(f"{output}: the results are JSONL, so end the name with .jsonl.")
    if output.exists() and output.samefile(questions):
        raise InputError(f"{output} is the question file. Name another for the results.")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{output}: cannot make its folder: {error.strerror}.") from error
    if not os.access(output.parent, os.W_OK):
        raise InputError(f"{output}: its folder is not writable.")


def _summarise(outcome: "Outcome", output: Path) -> None:
    for bill in outcome.bills:
        say(
            f"{bill.model}: {bill.paid:,} new replies, {bill.reused:,} kept from before."
            f" Tokens used: {bill.input_tokens:,} in, {bill.output_tokens:,} out."
        )
        for message, count in bill.failures.most_common(3):
            say(f"  {count:,} failed: {message}")
    if outcome.why_no_probabilities:
        say(f"Asked without log-probabilities: {outcome.why_no_probabilities}")
    for reason, count in outcome.ungraded.items():
        say(f"{count:,} ungraded: {reason}")
    if outcome.fresh_waiting:
        say(
            f"A --fresh run is unfinished, with {outcome.fresh_waiting:,} of its replies kept."
            " With --fresh, the command carries it on. Without, it uses the earlier replies."
        )
    if outcome.why_not_written:
        left = "was left as it was" if output.exists() else "was not written"
        raise CalibreportError(f"{output} {left}: {outcome.why_not_written}")
    for variant, rows in outcome.variants.items():
        click.echo(
            f"{variant}: {len(rows):,} rows,"
            f" {sum(row.correct is not None for row in rows):,} graded,"
            f" {sum(row.correct is True for row in rows):,} right,"
            f" {sum(row.confidence is not None for row in rows):,} with a confidence"
        )
    say(f"Wrote {output}")
    if any(bill.gave_up for bill in outcome.bills):
        raise CalibreportError("stopped early, as call after call failed. Run again to resume.")
