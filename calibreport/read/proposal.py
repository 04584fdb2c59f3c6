"""The text of a calibreport.toml that says how a folder was read, or could be."""

import dataclasses
import glob
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from calibreport.read.faults import Fault
from calibreport.read.files import FileResult
from calibreport.read.load import Reading
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.refusals import Remedy, toml_key
from calibreport.read.sources.config import fits_glob
from calibreport.text import clean

_HEADER = "# How calibreport reads this folder. `calibreport check` shows the effect."
_CHOOSE = "# Choose: take the # from the lines under the one that is true."
_REFUSED = "# Refused: `calibreport check` says why."
_NEVER_SET_UNASKED = {"rename", "skip_invalid", "pass_mark", "grade", "exclude"}


class Proposal(NamedTuple):
    text: str
    open_choices: int = 0


def proposed_settings(reading: Reading, folder: Path, options: ReadOptions) -> Proposal:
    """The options that were given, and then a table for each group of like files."""
    of_files = [fault for result in reading.results for fault in result.faults]
    general = [_choices(fault, folder) for fault in reading.faults if fault not in of_files][:1]
    groups = defaultdict(list)
    # A file's name also fits those in deeper folders, whose own tables must come later to win.
    for result in sorted(reading.results, key=lambda each: each.file.name.count("/")):
        if result.faults:
            groups[_choices(result.faults[-1], folder)].append(result.file.name)
        elif result.mapping:
            groups[_as_read(result, result.mapping, options, bool(general))].append(
                result.file.name
            )
    parts = [_HEADER, "\n".join(_lines(_given(options), folder)), *(each.text for each in general)]
    names = [each.file.name for each in reading.results]
    for proposal, members in groups.items():
        parts += [f"[files.{toml_key(each)}]\n{proposal.text}" for each in _globs(members, names)]
    open_choices = sum(each.open_choices for each in (*general, *groups))
    return Proposal("\n\n".join(filter(None, parts)) + "\n", open_choices)


def _as_read(
    result: FileResult, mapping: FileMapping, options: ReadOptions, is_tentative: bool
) -> Proposal:
    """A tentative one is only comments, so that it cannot overrule a choice made for all files."""
    if result.hints.roles or options.named_fields:
        return Proposal(f"# Read as {result.format}, with no further setting.")
    settings = Remedy("", _options_of(mapping)).as_toml()
    comments = [*mapping.notes, *(settings if is_tentative else ())]
    return Proposal("\n".join([*(f"# {c}" for c in comments), *([] if is_tentative else settings)]))


def _choices(fault: Fault, folder: Path) -> Proposal:
    """The only way in, if there is one. Of several, none is set: a wrong one would pass unseen."""
    ways_in = [each for each in fault.remedies if "exclude" not in each.options]
    if len(ways_in) == 1 and _NEVER_SET_UNASKED.isdisjoint(ways_in[0].options):
        meaning, options = ways_in[0]
        return Proposal("\n".join([f"# Proposed, if {clean(meaning)}.", *_lines(options, folder)]))
    lines = [_CHOOSE if fault.remedies else _REFUSED]
    for meaning, options in fault.remedies:
        # Under a table, it is enough to exclude whatever the table is for.
        own = {"exclude": "*"} if "exclude" in options else options
        lines += [f"## If {clean(meaning)}:", *(f"# {line}" for line in _lines(own, folder))]
    return Proposal("\n".join(lines), open_choices=1)


def _lines(options: Mapping[str, Any], folder: Path) -> list[str]:
    """A file to join is named from the folder, and not from where the command was run."""
    if partners := options.get("join"):
        paths = [partners] if isinstance(partners, str) else partners
        options = {**options, "join": [Path(os.path.relpath(p, folder)).as_posix() for p in paths]}
    return Remedy("", options).as_toml()


def _given(options: ReadOptions) -> dict[str, Any]:
    given = {
        k: value for k, value in dataclasses.asdict(options).items() if value not in (None, {})
    }
    if "missing_confidence" in given:
        given["missing_confidence"] = f"{100 * given['missing_confidence']:g}%"
    return given


def _options_of(mapping: FileMapping) -> dict[str, Any]:
    """The options that say what was inferred, as far as options can say it."""
    shared = {
        role: name for role, (name, *more) in mapping.fields.items() if not (more or "{" in name)
    }
    options: dict[str, Any] = {"field": _signal_fields(mapping) | shared}
    if mapping.repeats_are_attempts and "id" in shared:
        options["duplicates"] = "attempts"
    return options


def _signal_fields(mapping: FileMapping) -> dict[str, Any]:
    signals, roles = mapping.signals, mapping.by_role()
    if any(len(each.correct) > 1 or len(each.confidence) > 1 for each in signals):
        return {}  # An option takes one spelling of a field, and inference takes them all.
    if len(roles["correct"]) > 1:
        return _patterns(mapping)
    source = "confidence" if "confidence" in roles else "response"
    names = {role: roles[role] for role in ("correct", source) if role in roles}
    return {role: each if len(each) > 1 else each[0] for role, each in names.items()}


def _patterns(mapping: FileMapping) -> dict[str, str]:
    """A pattern for the grades and one for the confidences, if two can say it all."""
    found: dict[str, str] = {}
    for signal in mapping.signals:
        if len(signal.names) != 1:
            return {}
        ((part, name),) = signal.names.items()
        for role, field in signal.by_role().items():
            pattern = field.replace(name, f"{{{part}}}", 1)
            if found.setdefault(role, pattern) != pattern:
                return {}
    return found


def _globs(members: Sequence[str], names: Sequence[str]) -> list[str]:
    """As few globs as match these files and no others."""
    first = PurePosixPath(members[0])
    shared = f"*{first.suffix}", f"{glob.escape(str(first.parent))}/*{first.suffix}"
    for pattern in shared if len(members) > 1 else ():
        if {name for name in names if fits_glob(pattern, Path(name))} == set(members):
            return [pattern]
    return list(map(glob.escape, members))
