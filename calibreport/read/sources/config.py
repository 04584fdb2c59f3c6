"""calibreport.toml: reading options for all files or by glob, and the report's own words."""

import dataclasses
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from calibreport.answers import ModelFacts, Presentation
from calibreport.errors import InputError
from calibreport.read.mapping.options import ReadOptions
from calibreport.text import as_name, clean, did_you_mean, quoted

CONFIG_NAME = "calibreport.toml"
_OPTIONS = [option.name for option in dataclasses.fields(ReadOptions) if option.name != "config"]
_SECTIONS = {"title": str, "notes": str, "url": str, "names": dict, "models": dict, "files": dict}
_FACTS = {"organisation": str, "released": date, "open": bool, "url": str}
_WANTED = {
    str: "text in quotes",
    dict: "a table",
    bool: "true or false",
    date: "a date such as 2025-04-16",
}


@dataclass(frozen=True)
class Config:
    folder: Path
    general: ReadOptions
    by_glob: Mapping[str, ReadOptions]
    presentation: Presentation

    def layers(self, path: Path) -> list[ReadOptions]:
        """The options that apply to a file, weakest first."""
        if path.is_relative_to(self.folder):
            path = path.relative_to(self.folder)
        return [self.general, *(o for glob, o in self.by_glob.items() if fits_glob(glob, path))]


def fits_glob(glob: str, path: Path) -> bool:
    """Whether a glob matches the end of a file's path, or of a folder that holds it."""
    tail = glob.removeprefix("./").replace("**/", "").strip("/")
    return any(fnmatchcase(f"/{path.as_posix()}", f"*/{tail}{end}") for end in ("", "/*"))


def load_config(path: Path) -> Config:
    import tomllib  # Most folders have no settings.

    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        general = _options({k: v for k, v in table.items() if k not in _SECTIONS}, path, _SECTIONS)
        for key, kind in _SECTIONS.items():
            _expect(table.get(key, kind()), kind, key)
        by_glob = {
            glob: _options(_expect(section, dict, f"files.{quoted(glob)}"), path)
            for glob, section in table.get("files", {}).items()
        }
        return Config(path.parent, general, by_glob, _presentation(table, path.parent))
    except OSError as error:
        raise InputError(f"{clean(str(error.filename))}: {error.strerror}.") from None
    except UnicodeError:
        raise InputError(f"{clean(str(path))}: this is not UTF-8. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(clean(f"{path}: {error}")) from None


def merged_presentation(configs: Iterable[Config]) -> Presentation:
    """One presentation from several files, of which the earlier win."""
    parts = [config.presentation for config in configs]
    return Presentation(
        title=next((part.title for part in parts if part.title), None),
        notes="\n\n".join(part.notes for part in parts if part.notes),
        names={name: shown for part in reversed(parts) for name, shown in part.names.items()},
        models={name: facts for part in reversed(parts) for name, facts in part.models.items()},
        url=next((part.url for part in parts if part.url), None),
    )


def _expect(value: Any, kind: type, key: str) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"{key} is {quoted(value)}, but must be {_WANTED[kind]}.")
    return value


def _options(table: Mapping[str, Any], path: Path, others: Iterable[str] = ()) -> ReadOptions:
    keywords = {key.replace("-", "_"): value for key, value in table.items()}
    for key in keywords:
        if key not in _OPTIONS:
            advice = did_you_mean(key, [*_OPTIONS, *others])
            raise ValueError(f"{quoted(key)} is not a setting here. {advice}")
    options = ReadOptions.from_keywords(**keywords)
    partners = tuple(_within(path.parent, "join", name) for name in options.join or ())
    return dataclasses.replace(options, join=partners)


def _within(folder: Path, key: str, name: str | Path) -> Path:
    """What is read may be published, so a settings file must not reach for other files."""
    if not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise ValueError(f"{key} names {quoted(str(name))}, which is outside this file's folder.")
    return folder / name


def _presentation(table: Mapping[str, Any], folder: Path) -> Presentation:
    names = {}
    for name, shown in table.get("names", {}).items():
        if isinstance(shown, dict):
            raise ValueError(f'put a name with a dot in quotes, as in "{name}.1" = "...".')
        names[as_name(name)] = as_name(_expect(shown, str, f"names.{quoted(name)}")) or name
    notes = table.get("notes", "")
    if notes.endswith(".md") and len(notes.split()) == 1:
        notes = _within(folder, "notes", notes).read_text(encoding="utf-8-sig")
    notes = "".join(character for character in notes if character >= " " or character in "\n\t")
    models = {as_name(name): _facts(name, each) for name, each in table.get("models", {}).items()}
    title = clean(table.get("title", "")) or None
    return Presentation(title, notes, names, models, _address(table.get("url")))


def _facts(model: str, given: object) -> ModelFacts:
    place, facts = f"models.{quoted(model)}", dict[str, Any]()
    for spelling, value in _expect(given, dict, place).items():
        key = spelling.replace("organization", "organisation")
        if isinstance(value, dict):
            raise ValueError(f'put a name with a dot in quotes, as in [models."{model}.{key}"].')
        if key not in _FACTS:
            raise ValueError(f"{place} has no setting {quoted(key)}. {did_you_mean(key, _FACTS)}")
        if key == "released":
            with suppress(ValueError):  # It may be in quotes, or have a time.
                value = date.fromisoformat(str(value)[:10])
        _expect(value, _FACTS[key], f"{place}.{key}")
        facts[key] = as_name(value) if key == "organisation" else value
    _address(facts.get("url"))
    return ModelFacts(**facts)


def _address(url: str | None) -> str | None:
    """Addresses are published as links, so they may hold neither a script nor a password."""
    if url is not None and not re.fullmatch(r"https?://[^\s/?#@]+(?:[/?#]\S*)?", url):
        raise ValueError("a url must start with https:// or http://, and hold no space or login.")
    return url
