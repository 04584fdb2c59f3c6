"""The columns of promptfoo's table: each is one provider, under one config, with one prompt."""

import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from calibreport.grouping import grouped
from calibreport.privacy import checksum
from calibreport.read.formats.hints import Label, Settings
from calibreport.read.sources import limits
from calibreport.text import as_name

# The label of a prompt from a file is "path: text", or "path:function" for a script.
_FROM_FILE = r"(?:file://)?((?:[A-Za-z]:)?[^\n:{}]+\.(?:txt|md|j2|jsonl?|ya?ml|csv|py|[cm]?[jt]s))(:\w+$|(?=:|$))"


class Column(NamedTuple):
    number: int
    provider: str
    label: str
    """The provider's."""
    prompt: str
    """The prompt's label, which is its text unless the user gave it one."""


def settings_of(
    columns: dict[Column, bool], prompts: Sequence[Any], providers: object
) -> Iterator[Settings]:
    """Each column's settings.

    Args:
        columns: For each, whether a row showed that its prompt's label is the prompt's text.
        prompts: The table's headings, which only a JSON export has.
        providers: The providers of the export's config, likewise.
    """
    alike = grouped((column[1:], column) for column in sorted(columns))
    texts = {column.prompt for column, is_text in columns.items() if is_text}
    for column in columns:
        twins, configs = alike[column[1:]], list(_configs(providers, column))
        place = twins.index(column)
        heading = prompts[column.number] if 0 <= column.number < len(prompts) else None
        heading = heading if isinstance(heading, dict) else {}
        yield {
            "prompt": Label(_prompt_name(column.prompt, column.prompt in texts)),
            "provider": configs[place] if len(configs) == len(twins) else None,
            "prompt_config": heading.get("config"),
            "text": Label(f"text {checksum(str(heading.get('raw') or column.prompt))}"),
            "id": column.provider,
            "label": column.label,
            "place": Label(f"config {place + 1}") if len(twins) > 1 else None,
        }


def _prompt_name(label: str, is_text: bool) -> str:
    """A prompt with no label of its own has its template as one, which must not be published."""
    if found := re.match(_FROM_FILE, label):
        name = PureWindowsPath(found[1]).name + found[2]
        if " " not in name:
            return as_name(name)
    if is_text or re.search(r"\{[{%]|\n", label) or len(label) > limits.LABEL_CHARACTERS:
        return f"prompt {zlib.crc32(as_name(label).encode()):08x}"
    return as_name(label)


def _configs(providers: object, column: Column) -> Iterator[Settings]:
    for entry in providers if isinstance(providers, list) else [providers]:
        match entry:
            case str():
                entry = {"id": entry}
            case dict() if "id" not in entry and len(entry) == 1:  # {id: options}
                ((name, options),) = entry.items()
                entry = {"id": name, **options} if isinstance(options, dict) else {}
        if not isinstance(entry, dict):
            continue
        if as_name(entry.get("label") or entry.get("id")) == (column.label or column.provider):
            yield {"config": entry.get("config"), "transform": entry.get("transform")}
