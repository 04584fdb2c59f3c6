"""The reading options that commands share, and their short account of what was read."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import click

from calibreport.cli.gathering import Command, gathered
from calibreport.read.mapping.options import ReadOptions
from calibreport.text import counted, flag, listed

if TYPE_CHECKING:
    from calibreport.answers import Answers, Source

_MOST_LINES = 3


def reading_options(command: Command) -> Command:
    """Add every reading option to a command, which gets them as one keyword, `reading`."""
    options = list(map(_option, dataclasses.fields(ReadOptions)))
    return gathered(command, "reading", ReadOptions, ReadOptions.from_keywords, options)


def _option(field: dataclasses.Field[Any]) -> Callable[[Command], Command]:
    metavar = field.metadata["metavar"]
    shape: dict[str, Any] = (
        {
            "metavar": metavar.removesuffix("..."),
            "multiple": "=" in metavar or "..." in metavar,
            "nargs": len(metavar.split()),
        }
        if metavar
        else {"is_flag": True, "default": None}
    )
    return click.option(flag(field.name), field.name, help=field.metadata["help"], **shape)


def describe_reading(answers: "Answers") -> list[str]:
    """A few lines on what was read and how, however many files there were."""
    from calibreport.answers import OWN_OUTPUT

    sources = answers.sources
    formats = listed(dict.fromkeys(source.format for source in sources))
    lines = [
        f"Read {counted(len(sources), 'file')} ({formats}): {describe_rows(sources)}; "
        f"{counted(len(answers.runs), 'run')}."
    ]
    uses = Counter(note for source in sources for note in source.notes)
    remarks = [
        [f"Fields: {describe_fields(source.fields)}." for source in sources],
        [
            f"{source.path}: {note}" if uses[note] == 1 < len(sources) else note
            for source in sources
            for note in source.notes
        ],
    ]
    for counts in map(Counter, remarks):
        lines += [remark for remark, _ in counts.most_common(_MOST_LINES)]
        if len(counts) > _MOST_LINES:
            lines.append(f"... and {len(counts) - _MOST_LINES:,} more: see `calibreport check`.")
    if passed := [path for path, why in answers.passed_over.items() if why != OWN_OUTPUT]:
        lines.append(f"Passed over {counted(len(passed), 'file')}: {listed(passed, _MOST_LINES)}.")
    return lines


def describe_rows(sources: "Iterable[Source]") -> str:
    totals: Counter[str] = Counter()
    for source in sources:
        for name in ("rows", "ungraded", "without_confidence", "repeated", "skipped"):
            totals[name.replace("_", " ")] += getattr(source, name)
    rows = counted(totals.pop("rows", 0), "row")
    return ", ".join([rows, *(f"{count:,} {name}" for name, count in totals.items() if count)])


def describe_fields(fields: Mapping[str, str]) -> str:
    return ", ".join(name if name == role else f"{role}={name}" for role, name in fields.items())
