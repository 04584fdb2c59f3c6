"""Find the files under the paths given, each with the options that apply to it."""

import os
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path

from calibreport.answers import OWN_OUTPUT
from calibreport.errors import InputError
from calibreport.folder import CONVERSION_MANIFEST, SITE_MANIFEST, read_manifest
from calibreport.read.mapping.options import NO_OPTIONS, ReadOptions
from calibreport.read.sources.config import CONFIG_NAME, Config, fits_glob, load_config
from calibreport.read.sources.inputs import Input
from calibreport.text import clean

_NOT_DATA = frozenset(
    {".md", ".rst", ".html", ".svg", ".xml", ".tex", ".pdf", ".png", ".jpg", ".css", ".lock"}
    | {".py", ".pyc", ".ipynb", ".r", ".js", ".sh", ".toml", ".yaml", ".yml", ".ini", ".bak"}
)


@dataclass
class Found:
    inputs: list[Input] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)
    configs: list[Config] = field(default_factory=list)


def find_inputs(paths: Sequence[Path], options: ReadOptions) -> Found:
    if not paths:
        raise InputError("No input was given. Name a file or folder of results.")
    try:
        finder = _Finder(paths, options)
        for path in sorted(paths, key=lambda path: (path.is_dir(), path)):
            finder.add(path)
        finder.set_partners_aside()
    except OSError as error:
        raise InputError(f"{clean(str(error.filename))}: {error.strerror}.") from None
    finder.found.inputs.sort(key=lambda file: file.name)
    return finder.found


def with_layers(options: ReadOptions, layers: Sequence[ReadOptions]) -> ReadOptions:
    return options.over(reduce(lambda base, top: top.over(base), layers, NO_OPTIONS))


def _absolute(path: Path) -> Path:
    """Unlike Path.resolve, this keeps the names of links, which are the user's names for runs."""
    return Path(os.path.normpath(path.absolute()))


def _common(folders: Sequence[Path]) -> Path:
    try:
        return Path(os.path.commonpath(folders))
    except ValueError:
        raise InputError("The inputs are on different drives. Put them on one.") from None


class _Finder:
    def __init__(self, paths: Sequence[Path], options: ReadOptions) -> None:
        self.found = Found()
        self._options = options
        self._root = _common([_absolute(path if path.is_dir() else path.parent) for path in paths])
        self._seen: set[tuple[int, int]] = set()
        self._configs: dict[Path, list[Config]] = {}
        self._merged: dict[tuple[int, ...], ReadOptions] = {}
        if options.config:
            self.found.configs.append(load_config(_absolute(options.config)))

    def add(self, path: Path) -> None:
        mode = path.stat().st_mode
        if not (stat.S_ISDIR(mode) or stat.S_ISREG(mode)):
            raise InputError(f"{clean(str(path))}: this is a pipe or device. Save it to a file.")
        name = "/".join(_absolute(path).relative_to(self._root).parts)
        self._visit(path, name, frozenset(), is_named=True)

    def set_partners_aside(self) -> None:
        """A file that --join names is not itself results."""
        named = {path for file in self.found.inputs for path in file.options.join or ()}
        if partners := {path.resolve(strict=True) for path in named}:
            joined = {file.name for file in self.found.inputs if file.path.resolve() in partners}
            self.found.inputs = [file for file in self.found.inputs if file.name not in joined]
            self.found.passed_over |= dict.fromkeys(joined, "joined to the results")

    def _visit(self, path: Path, name: str, own: frozenset[Path], is_named: bool = False) -> None:
        if not is_named and (reason := _reason_to_pass(path, own)):
            self.found.passed_over[clean(name)] = reason
            return
        status = path.stat()
        if (status.st_dev, status.st_ino) in self._seen and status.st_ino:
            return
        self._seen.add((status.st_dev, status.st_ino))
        if stat.S_ISREG(status.st_mode):
            options = self._options_for(name)
            if any(fits_glob(glob, Path(name)) for glob in options.exclude or ()):
                self.found.passed_over[clean(name)] = "left out by --exclude"
            else:
                file = Input(path, clean(name), options, status.st_size, is_named)
                self.found.inputs.append(file)
        elif stat.S_ISDIR(status.st_mode):
            own = own.union(path / each for each in read_manifest(path / SITE_MANIFEST))
            for child in sorted(path.iterdir()):
                if child.name != CONFIG_NAME:
                    self._visit(child, f"{name}/{child.name}".lstrip("/"), own)

    def _options_for(self, name: str) -> ReadOptions:
        path = self._root / name
        configs = self.found.configs if self._options.config else self._configs_in(path.parent)
        layers = [layer for config in configs for layer in config.layers(path)]
        key = tuple(map(id, layers))
        if key not in self._merged:
            self._merged[key] = with_layers(self._options, layers)
        return self._merged[key]

    def _configs_in(self, folder: Path) -> list[Config]:
        """The settings files from the root down to a folder."""
        if folder not in self._configs:
            outer = [] if folder == self._root else self._configs_in(folder.parent)
            own = [load_config(folder / CONFIG_NAME)] if (folder / CONFIG_NAME).is_file() else []
            self.found.configs += own
            self._configs[folder] = outer + own
        return self._configs[folder]


def _reason_to_pass(path: Path, own: frozenset[Path]) -> str | None:
    if path in own or path.name in (SITE_MANIFEST, CONVERSION_MANIFEST):
        return OWN_OUTPUT
    if path.name.startswith((".", "~$", "__MACOSX", "__pycache__")):
        return "hidden"
    if (path.suffix.lower() in _NOT_DATA or path.name.endswith("~")) and not path.is_dir():
        return "not a format for results"
    return None
