"""Write the proposed mapping for a folder as its calibreport.toml."""

import dataclasses
import glob
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from calibreport.api.checking import read_for_checking
from calibreport.errors import InputError
from calibreport.read.faults import Fault
from calibreport.read.files import FileResult
from calibreport.read.load import PathLike
from calibreport.read.mapping.file_mapping import FileMapping
from calibreport.read.mapping.options import ReadOptions
from calibreport.read.remedies import Remedy, toml_key
from calibreport.read.sources.config import CONFIG_NAME, fits_glob
from calibreport.text import clean

_HEADER = "# How calibreport reads this folder. `calibreport check` shows the effect."
_CHOOSE = "# Choose: take the # from the lines under the one that is true."
_GUESSED = {"rename", "skip_invalid", "pass_mark"}


class Proposal(NamedTuple):
    text: str
    open_choices: int


def init(folder: PathLike, **reading: Any) -> Path:
    """Write how each group of like files would be read to calibreport.toml, and give its path.

    Where a file could be read in several ways, they are all written as comments.

    Args:
        folder: A folder of results that has no calibreport.toml yet.
        **reading: Reading options, which are written as settings for every file.
    """
    return write_settings(Path(folder), ReadOptions.from_keywords(**reading))[0]


def write_settings(folder: Path, options: ReadOptions) -> tuple[Path, int]:
    """The path written, and the number of choices that it leaves open."""
    path = folder / CONFIG_NAME
    if not folder.is_dir():
        raise InputError(
            f"{clean(str(folder))} is not a folder. Name the one that holds the results."
        )
    if path.exists() or options.config:
        raise InputError(
            f"{clean(str(options.config or path))} is there already. Edit it, or delete it first."
        )
    reading = read_for_checking(folder, options)
    if reading.is_empty:
        reading.answers_or_raise()
    groups = defaultdict(list)
    for file, result in zip(reading.files, reading.results, strict=True):
        if result.mapping or result.faults:
            groups[_proposal(result, folder, has_options=bool(options.named_fields))].append(
                file.name
            )
    shared = [
        f for f in reading.faults if not any(f in result.faults for result in reading.results)
    ]
    general = _choices(shared[:1], folder)
    parts = [_HEADER, "\n".join(_settings(_given(options), folder)), general.text]
    names = [file.name for file in reading.files]
    for proposal, members in groups.items():
        parts += [f"[files.{toml_key(each)}]\n{proposal.text}" for each in _globs(members, names)]
    with path.open("x", encoding="utf-8") as settings:
        settings.write("\n\n".join(filter(None, parts)) + "\n")
    return path, general.open_choices + sum(each.open_choices for each in groups)


def _proposal(result: FileResult, folder: Path, *, has_options: bool) -> Proposal:
    if not result.mapping:
        return _choices(result.faults[:1], folder)
    if result.hints.roles or has_options:
        return Proposal(f"# Read as {result.format}, with no further setting.", 0)
    lines = [
        *(f"# {note}" for note in result.mapping.notes),
        *_settings(_options_of(result.mapping), folder),
    ]
    return Proposal("\n".join(lines), 0)


def _choices(faults: Sequence[Fault], folder: Path) -> Proposal:
    """The only way in, if there is one. Of several, none is set: a wrong one would pass unseen."""
    if not faults:
        return Proposal("", 0)
    (fault,), lines = faults, []
    if len(fault.remedies) == 1 and not _GUESSED & set(fault.remedies[0].options):
        meaning, options = fault.remedies[0]
        return Proposal(
            "\n".join([f"# Proposed, if {clean(meaning)}.", *_settings(options, folder)]), 0
        )
    for meaning, options in fault.remedies:
        lines += [f"## If {clean(meaning)}:", *(f"# {line}" for line in _settings(options, folder))]
    return Proposal(
        "\n".join([_CHOOSE, *lines] if lines else ["# Refused: `calibreport check` says why."]), 1
    )


def _settings(options: Mapping[str, Any], folder: Path) -> list[str]:
    if partners := options.get("join"):
        paths = [partners] if isinstance(partners, str) else partners
        options = {
            **options,
            "join": [Path(os.path.relpath(each, folder)).as_posix() for each in paths],
        }
    return Remedy("", options).as_toml()


def _given(options: ReadOptions) -> dict[str, Any]:
    given = {
        key: value for key, value in dataclasses.asdict(options).items() if value not in (None, {})
    }
    if "missing_confidence" in given:
        given["missing_confidence"] = f"{100 * given['missing_confidence']:g}%"
    return given


def _options_of(mapping: FileMapping) -> dict[str, Any]:
    """The options that say what was inferred, as far as options can say it."""
    fields: dict[str, Any] = {
        role: names[0] for role, names in mapping.fields.items() if not names[1:]
    }
    fields = dict(_signal_fields(mapping)) | fields
    is_repeated = mapping.repeats_are_attempts and "id" in fields
    return {"field": fields, **({"duplicates": "attempts"} if is_repeated else {})}


def _signal_fields(mapping: FileMapping) -> Iterator[tuple[str, str | list[str]]]:
    signals, roles = mapping.signals, mapping.by_role()
    if any(len(each.correct) > 1 or len(each.confidence) > 1 for each in signals):
        return  # An option takes one spelling of a field, and inference takes them all.
    if len(roles["correct"]) == 1:
        for role in ("correct", "confidence" if "confidence" in roles else "response"):
            if names := roles.get(role):
                yield role, names if names[1:] else names[0]
        return
    patterns = {
        (role, field.replace(name, f"{{{part}}}", 1))
        for signal in signals
        for part, name in signal.names.items() or [("", "\0")]
        for role, field in signal.by_role().items()
    }
    if len(patterns) == 2:
        yield from sorted(patterns, reverse=True)


def _globs(members: Sequence[str], names: Sequence[str]) -> list[str]:
    """As few globs as match these files and no others."""

    def fitting(pattern: str) -> set[str]:
        return {name for name in names if fits_glob(pattern, Path(name))}

    suffix = PurePosixPath(members[0]).suffix
    folder = glob.escape(str(PurePosixPath(members[0]).parent))
    for pattern in (f"*{suffix}", f"{folder}/*{suffix}") if members[1:] else ():
        if fitting(pattern) == set(members):
            return [pattern]
    return list(map(glob.escape, members))
