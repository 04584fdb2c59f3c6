"""Set harnesses' logs beside each other: which count, what they ask, and what runs they make.

Whatever a tool varies tells runs apart, and whatever it repeats is an attempt.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from calibreport.grouping import grouped
from calibreport.read.files import FileResult
from calibreport.read.formats.harnesses.settings import (
    Described,
    described,
    few_shot_counts,
    telling,
)
from calibreport.read.formats.hints import Log, Settings
from calibreport.read.runs import reruns
from calibreport.read.runs.parts import Part
from calibreport.read.runs.suites import by_text, suite_names
from calibreport.text import as_name

REPLACED = "a later log of the same task replaces it"
COPY = "another export of the same evaluation was read"
PARTIAL = "another log of the same run has all of its questions, and more"


class _Entry(NamedTuple):
    """One part of a log."""

    file: int
    log: Log
    part: Part
    settings: Settings
    setup: Hashable = ()
    """It is equal for entries of one run that no setting tells apart."""


def reconciled(results: Sequence[FileResult]) -> list[FileResult]:
    """Every file's result, with the logs' parts named and numbered or the log passed over."""
    results = _without_replaced(results)
    entries = [
        _entry(number, log, part)
        for number, result in enumerate(results)
        if (log := result.hints.log)
        for part in result.parts
    ]
    entries = _each(entries, lambda e: (e.part.name.benchmark, e.log.task), _as_suites)
    entries = _each(entries, lambda e: e.part.name.benchmark, _as_variants)
    entries = _each(entries, lambda e: (e.part.name, e.log.task, e.setup), _as_attempts)
    parts = grouped((entry.file, entry.part) for entry in entries)
    return [_with_parts(result, parts[number]) for number, result in enumerate(results)]


def _without_replaced(results: Sequence[FileResult]) -> list[FileResult]:
    logs = {n: log for n, each in enumerate(results) if (log := each.hints.log) and log.identity}
    best: dict[str, int] = {}
    for number, log in logs.items():
        other = logs[best.setdefault(log.identity, number)]
        if (log.rank, log.is_fuller) > (other.rank, other.is_fuller):
            best[log.identity] = number
    kept = list(results)
    for number, log in logs.items():
        if number != best[log.identity]:
            is_copy = log.rank == logs[best[log.identity]].rank
            kept[number] = FileResult(kept[number].file, passed_over=COPY if is_copy else REPLACED)
    return kept


def _with_parts(result: FileResult, parts: Sequence[Part]) -> FileResult:
    if not (result.hints.log and result.parts):
        return result
    if not parts:
        return FileResult(result.file, passed_over=PARTIAL)
    notes = list(result.notes)
    if len(parts) < len(result.parts):
        notes.append("Some of its runs are left out, as another log has their questions and more.")
    why = result.hints.log.note_if_unscored
    if why and any(np.isnan(part.columns["confidence"]).all() for part in parts):
        notes.append(why)
    return replace(result, parts=parts, notes=notes)


def _entry(file: int, log: Log, part: Part) -> _Entry:
    column, _, rest = (part.name.variant or "").partition(", ")
    if column in log.columns:
        part = _renamed(part, variant=rest)
        return _Entry(file, log, part, {**log.columns[column], **log.settings})
    return _Entry(file, log, part, {**log.settings, "columns": list(log.columns.values())})


def _groups(entries: Iterable[_Entry], key: Callable[[_Entry], Hashable]) -> list[list[_Entry]]:
    return list(grouped((key(entry), entry) for entry in entries).values())


def _each(
    entries: Iterable[_Entry],
    key: Callable[[_Entry], Hashable],
    step: Callable[[list[_Entry]], Iterable[_Entry]],
) -> list[_Entry]:
    return [entry for group in _groups(entries, key) for entry in step(group)]


def _renamed(part: Part, variant: str | None = None, benchmark: str | None = None) -> Part:
    variant = part.name.variant if variant is None else as_name(variant) or None
    benchmark = as_name(benchmark) or part.name.benchmark
    return part._replace(name=part.name._replace(benchmark=benchmark, variant=variant))


def _as_suites(entries: list[_Entry]) -> Iterator[_Entry]:
    """Logs that go by one name and ask other questions are other benchmarks."""
    free = _groups([e for e in entries if not e.log.options.gives("benchmark")], lambda e: e.file)
    logs = [(own[0].log, [entry.part for entry in own]) for own in free]
    names = dict(zip((own[0].file for own in free), suite_names(logs), strict=True))
    named = [
        e._replace(part=_renamed(e.part, benchmark=names[e.file])) if e.file in names else e
        for e in entries
    ]
    for suite in _groups(named, lambda entry: entry.part.name.benchmark):
        parts = by_text([(entry.log, entry.part) for entry in suite])
        yield from (entry._replace(part=part) for entry, part in zip(suite, parts, strict=True))


def _as_variants(entries: list[_Entry]) -> Iterator[_Entry]:
    """Name each run by the settings that tell it from its rivals.

    Another model's run with the same setting shows it too, so that the two line up.
    """
    setups: dict[int, Described] = {}
    # More examples make the task easier, so they show even where each model has only one log.
    free = [entry for entry in entries if not entry.log.options.gives("benchmark")]
    shown = telling([few_shot_counts(entry.settings) for entry in free])
    for rivals in _groups(entries, lambda entry: (entry.part.name, entry.log.task)):
        is_pooled = rivals[0].log.options.gives("benchmark") and not _overlap(rivals)
        if not is_pooled and any(each.settings != rivals[0].settings for each in rivals):
            own = [setups.setdefault(id(each), described(each.settings)) for each in rivals]
            shown |= telling(own)
    for entry in entries:
        setup, always = setups.get(id(entry)), entry.log.always_shown
        if (shown or always) and not entry.log.options.gives("variant"):
            pairs = (described(entry.settings) if setup is None else setup).items()
            words = [text for name, text in pairs if name in always or (name, text) in shown]
            variant = ", ".join(filter(None, [*dict.fromkeys(words), entry.part.name.variant]))
            entry = entry._replace(part=_renamed(entry.part, variant=variant))
        yield entry._replace(setup=frozenset((setup or {}).items()))


def _as_attempts(entries: list[_Entry]) -> list[_Entry]:
    """Logs of one set-up that share questions repeat them, unless one was only a trial."""
    if not _overlap(entries) or any(_user_settles_repeats(entry.log) for entry in entries):
        return entries
    trials = reruns.trials([entry.part.columns for entry in entries])
    entries = [entry for entry, is_trial in zip(entries, trials, strict=True) if not is_trial]
    entries.sort(key=lambda entry: entry.log.rank)
    tables = [entry.part.columns for entry in entries]
    # Something that no log records has changed. The rule on repeats then asks what to do.
    if not _overlap(entries) or reruns.differ_beyond_chance(tables):
        return entries
    return [
        entry._replace(part=entry.part._replace(columns={**entry.part.columns, "attempt": numbers}))
        for entry, numbers in zip(entries, reruns.attempts(tables), strict=True)
    ]


def _user_settles_repeats(log: Log) -> bool:
    options = log.options
    return bool(options.duplicates) or "attempt" in options.field or options.gives("attempt")


def _overlap(entries: Sequence[_Entry]) -> bool:
    return len(entries) > 1 and reruns.overlap([entry.part.columns for entry in entries])
