"""Copy results out of a git commit, with their LFS content, submodules and links.

Nothing is checked out, so no hook or filter runs, and the job's own files stay as they are.
"""

import os
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

FOLDER, LINK, SUBMODULE = "040000", "120000", "160000"
LFS_POINTER = b"version https://git-lfs."
SETTINGS = "calibreport.toml"
MOST_LINKS = 40
NOT_RESULTS = (".md", ".toml", ".py", ".ipynb", ".yml", ".yaml", ".html", ".pdf", ".png", ".jpg")

NO_SUBMODULE = "Results are in a submodule. Give actions/checkout `submodules: recursive`."
NO_LFS_CONTENT = "Results are in Git LFS, and their content could not be fetched."
OUTSIDE = "The results reach outside the repository, so git cannot say what they were."
NOT_FETCHED = (
    "A commit could not be fetched. The results must be in this repository, and actions/checkout "
    "needs its credentials (`persist-credentials: true`) or the whole history (`fetch-depth: 0`)."
)


class UnavailableError(Exception):
    """Results cannot be had. The message is published, so it quotes nothing from a commit."""


class Entry(NamedTuple):
    mode: str
    repository: "Repository"
    id: str


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root

    @classmethod
    def holding(cls, path: Path) -> "Repository | None":
        """The checkout that `path` is in, or that has the submodule that it is in."""
        for folder in [path, *path.parents]:
            if (folder / ".git").exists() and folder.resolve() == folder:
                outer = cls(folder).ask("rev-parse", "--show-superproject-working-tree")
                return cls.holding(Path(outer)) if outer else cls(folder)
        return None

    def run(self, *arguments: str, **streams: Any) -> "subprocess.CompletedProcess[bytes]":
        environment = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "0"}
        command = ["git", "--literal-pathspecs", "-C", str(self.root), *arguments]
        return subprocess.run(command, env=environment, **{"stdout": subprocess.PIPE, **streams})

    def ask(self, *arguments: str) -> str | None:
        """What git prints, or None if it fails."""
        done = self.run(*arguments, stderr=subprocess.DEVNULL)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def read(self, *arguments: str, into: IO[bytes] | int = subprocess.PIPE) -> str:
        done = self.run(*arguments, stdout=into)
        if done.returncode:
            raise UnavailableError("Git could not read a commit. The job's log says why.")
        return os.fsdecode(done.stdout or b"")

    def names(self, command: str, *arguments: str) -> list[str]:
        return self.read(command, "-z", *arguments).split("\0")[:-1]

    def fetch(self, name: str) -> str:
        """The commit with this id, or at this ref of the origin."""
        if not name.startswith("refs/") and self.ask("cat-file", "-e", name) is not None:
            return name
        depth = ["--depth=1"] * (self.ask("rev-parse", "--is-shallow-repository") == "true")
        options = ["--quiet", "--no-tags", "--no-recurse-submodules", *depth]
        if self.run("fetch", *options, "origin", name).returncode:
            raise UnavailableError(NOT_FETCHED)
        return self.read("rev-parse", "FETCH_HEAD^{commit}").strip()

    def parents(self, commit: str) -> list[str]:
        """As the commit records them, since a shallow clone hides them from other commands."""
        header = self.read("cat-file", "commit", commit).partition("\n\n")[0].splitlines()
        return [line.removeprefix("parent ") for line in header if line.startswith("parent ")]


class Snapshot:
    """Part of a commit, in a folder that mirrors the job's file system, so relative paths hold."""

    def __init__(self, repository: Repository, commit: str, folder: Path) -> None:
        self.repository, self.commit, self._folder = repository, commit, folder
        self._listings: dict[Path, dict[str, Entry]] = {}
        self._added: set[Path] = set()
        self.place(Path.cwd()).mkdir(parents=True)

    def place(self, path: Path) -> Path:
        return self._folder / path.relative_to(path.anchor)

    def add(self, path: Path) -> bool:
        """Copy the file or folder that the job knows as `path`. False if the commit lacks it."""
        found = self._find(path)
        if found:
            self._copy(*found)
        return bool(found)

    def add_settings(self, data: Path, named: list[Path], *, may_borrow: bool) -> list[Path]:
        """Copy the files that say how to read `data`: those `named`, and those that they name.

        With `may_borrow`, the job's own copy stands in for one that the commit lacks. Those
        are returned.
        """
        if self.place(data).is_file():
            self.add(data.with_name(SETTINGS))
        wanted, borrowed = [*named], []
        for settings in [data.with_name(SETTINGS), *self._files(data)]:
            if settings.name == SETTINGS:
                wanted += self._named_in(settings)
        for path in wanted:
            is_inside = path.is_relative_to(self.repository.root)
            if not (is_inside or may_borrow or path in named):
                raise UnavailableError(OUTSIDE)
            is_borrowed = not (is_inside and self.add(path)) and (may_borrow or not is_inside)
            if is_borrowed and path.is_file():
                self.place(path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, self.place(path))
                borrowed.append(path)
            if path in named:
                wanted += [each for each in self._named_in(path) if each not in wanted]
        return borrowed

    def _files(self, data: Path) -> list[Path]:
        return [
            Path(data.anchor, path.relative_to(self._folder)) for path in files(self.place(data))
        ]

    def _named_in(self, settings: Path) -> Iterator[Path]:
        try:
            table = tomllib.loads(self.place(settings).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError, RecursionError):
            return  # If these are meant as settings, calibreport will say what is wrong.
        notes, by_glob = table.get("notes"), table.get("files")
        names = [notes] if isinstance(notes, str) and notes.endswith(".md") else []
        for section in [table, *(by_glob.values() if isinstance(by_glob, dict) else [])]:
            joined = section.get("join", []) if isinstance(section, dict) else []
            names += joined if isinstance(joined, list) else [joined]
        yield from (absolute(settings.parent / str(name)) for name in names)

    def _find(self, path: Path, links: int = 0) -> tuple[Path, Entry] | None:
        """Where `path` leads in the commit. The links on the way are copied."""
        here, entry = self.repository.root, Entry(FOLDER, self.repository, self.commit)
        if not path.is_relative_to(here) or links > MOST_LINKS:
            raise UnavailableError(OUTSIDE)
        parts = list(path.relative_to(here).parts)
        while parts:
            child = self._children(here, entry).get(name := parts.pop(0))
            if not child:
                return None
            here, entry = here / name, child
            if entry.mode == LINK:
                target = absolute(here.parent / entry.repository.read("cat-file", "blob", entry.id))
                if not target.is_relative_to(self.repository.root):
                    raise UnavailableError(OUTSIDE)
                self.place(here).parent.mkdir(parents=True, exist_ok=True)
                with suppress(FileExistsError):
                    self.place(here).symlink_to(self.place(target))
                return self._find(target.joinpath(*parts), links + 1)
        return here, entry

    def _children(self, path: Path, entry: Entry) -> dict[str, Entry]:
        if entry.mode in (FOLDER, SUBMODULE) and path not in self._listings:
            repository = entry.repository
            if entry.mode == SUBMODULE:
                if not (path / ".git").exists():
                    raise UnavailableError(NO_SUBMODULE)
                repository = Repository(path)
                repository.fetch(entry.id)
            lines = (line.split("\t", 1) for line in repository.names("ls-tree", entry.id))
            self._listings[path] = {
                name: Entry(about.split()[0], repository, about.split()[2])
                for about, name in lines
                if name not in (".", "..") and "/" not in name
            }
        return self._listings.get(path, {})

    def _copy(self, path: Path, entry: Entry) -> None:
        if path in self._added:
            return
        self._added.add(path)
        copy = self.place(path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if entry.mode in (FOLDER, SUBMODULE):
            copy.mkdir(exist_ok=True)
            for name in self._children(path, entry):
                if not name.startswith("."):  # calibreport does not read hidden files.
                    self.add(path / name)
            return
        with copy.open("xb") as file:
            entry.repository.read("cat-file", "blob", entry.id, into=file)
        if may_be_results(copy) and is_pointer(copy):
            pointer = copy.read_bytes()
            with copy.open("wb") as file:
                done = entry.repository.run("lfs", "smudge", input=pointer, stdout=file)
            if done.returncode or is_pointer(copy):
                raise UnavailableError(NO_LFS_CONTENT)


def absolute(path: str | Path) -> Path:
    """Unlike Path.resolve, this leaves links alone: they may lead elsewhere in another commit."""
    path = Path(os.path.normpath(Path(path).absolute()))
    for folder in [path, *path.parents][::-1]:
        if folder.resolve() == Path.cwd():  # The workspace itself may be behind a link.
            return Path.cwd() / path.relative_to(folder)
    return path


def may_be_results(path: Path) -> bool:
    return not path.name.startswith(".") and path.suffix.lower() not in NOT_RESULTS


def files(path: Path) -> list[Path]:
    """The files that calibreport would look at under `path`, or `path` itself."""
    found, seen = [path] * path.is_file(), set()
    for folder, folders, names in os.walk(path, followlinks=True):
        is_new = Path(folder).resolve() not in seen
        seen.add(Path(folder).resolve())
        folders[:] = [name for name in folders if is_new and not name.startswith(".")]
        found += [Path(folder, name) for name in names if is_new and not name.startswith(".")]
    return sorted(found)


def is_pointer(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(LFS_POINTER)) == LFS_POINTER
    return False
