"""What commands say on standard error: what was read, what was written and what failed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from calibreport.text import counted, listed

if TYPE_CHECKING:
    from calibreport.answers import Answers, Source

GATE_FAILED = 3
_MOST_LINES, _MOST_FAILURES = 3, 20

say = partial(click.echo, err=True)


def tell_reading(answers: "Answers") -> None:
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
    say("\n".join(lines))


def describe_rows(sources: "Iterable[Source]") -> str:
    totals: Counter[str] = Counter()
    for source in sources:
        for name in ("rows", "ungraded", "without_confidence", "repeated", "skipped"):
            totals[name.replace("_", " ")] += getattr(source, name)
    rows = counted(totals.pop("rows", 0), "row")
    return ", ".join([rows, *(f"{count:,} {name}" for name, count in totals.items() if count)])


def describe_fields(fields: Mapping[str, str]) -> str:
    return ", ".join(name if name == role else f"{role}={name}" for role, name in fields.items())


def tell_written(site: Path) -> None:
    say(f"Wrote {site / 'index.html'} and {site / 'report.md'}.")


def exit_on(failures: Iterable[object]) -> None:
    texts = [f"Failed: {each}" for each in failures]
    if not texts:
        return
    say("\n".join(texts[:_MOST_FAILURES]))
    if len(texts) > _MOST_FAILURES:
        say(f"... and {len(texts) - _MOST_FAILURES:,} more.")
    click.get_current_context().exit(GATE_FAILED)
