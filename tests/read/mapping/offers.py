"""Paste what a refusal offers, as a user would."""

import re
import shlex

import click
import numpy as np

from calibreport.cli import parameters
from calibreport.errors import InputError
from calibreport.read.load import read_answers
from calibreport.read.mapping.options import ReadOptions


@click.command()
@parameters.reading
@click.pass_obj
def _parse(parsed, **reading):
    parsed.append(ReadOptions(**reading))


def outcome(path, flags=()):
    """The runs, or the refusal's message."""
    parsed = []
    _parse.main(list(flags), standalone_mode=False, obj=parsed)
    try:
        return read_answers(path, *parsed).runs
    except InputError as error:
        return str(error)


def offers_in(message):
    return [shlex.split(line) for line in re.findall(r"^ {6}(--.*)$", message, re.MULTILINE)]


def figures(runs):
    """All that the figures depend on, in no order: each run's answers, and its questions' count."""
    found = []
    for run in runs:
        shares = np.nan_to_num(run.confidence, nan=-1).round(4).tolist()
        answers = sorted(zip(run.grade.tolist(), shares, strict=True))
        found.append((answers, len(set(run.question.tolist()))))
    return sorted(found)


def rank_of(expected, path, flags=(), pastes=1):
    """0 if the path is read rightly as it is, or else the place of the first right offer."""
    first = outcome(path, flags)
    if not isinstance(first, str):
        assert figures(first) == sorted(expected), "It was read, and wrongly."
        return 0
    for place, offer in enumerate(offers_in(first), 1):
        if _leads_to(sorted(expected), path, [*flags, *offer], pastes - 1):
            return place
    raise AssertionError(f"No offer gives the right figures:\n{first}")


def _leads_to(expected, path, flags, pastes):
    runs = outcome(path, flags)
    if not isinstance(runs, str):
        return figures(runs) == expected
    offers = offers_in(runs) if pastes else []
    return any(_leads_to(expected, path, [*flags, *offer], pastes - 1) for offer in offers)
