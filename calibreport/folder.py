"""Put files into a folder without harming what else is there.

Commands take turns, and each file is replaced in one step. The manifest vouches for the old files
and the new while they move, so whatever a killed command leaves is the next one's to replace.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from calibreport.errors import CalibreportError, InputError

SITE_MANIFEST = ".calibreport.json"
CONVERSION_MANIFEST = ".calibreport-convert.json"

_WORK = ".calibreport-work"
_LOCK_TRIES = 100
_SEAL = b"<!-- calibreport "
_PAGES = ("report.md", "index.html")
_KINDS = {"metrics.json": "a leaderboard", "comparison.json": "a comparison"}


def write_site(folder: Path, files: Mapping[str, str | bytes], *, force: bool = False) -> None:
    """Replace the site in `folder` with `files`, which are by relative path, and drop stale ones.

    Without `force`, this refuses to overwrite someone else's file or the other kind of site.
    """
    with updating(folder, SITE_MANIFEST) as update:
        # The pages move last, so that they never link to a file that has yet to come.
        for name in sorted(files, key=lambda name: name in _PAGES):
            content = files[name]
            content = content.encode() if isinstance(content, str) else content
            update.stage(name, [content, _seal(content) if name.endswith(".html") else b""])
        if not force:
            _check_same_kind(update)
            update.check_clear()
        update.commit(prune=True)


def read_manifest(path: Path) -> set[str]:
    """The relative paths that a manifest lists. A missing or damaged one lists none."""
    record = _read_record(path)
    return {*record["files"], *record["incoming"]}


@contextmanager
def updating(folder: Path, manifest: str) -> Iterator["Update"]:
    """Wait for this command's turn at `folder`, whose files are listed in the file `manifest`."""
    existed = folder.exists()
    try:
        _check_folder(folder)
        with _turn(folder / _WORK) as scratch:
            yield Update(folder, manifest, scratch)
    except OSError as error:
        raise CalibreportError(
            f"Could not write to {folder}: {error.strerror}. Nothing there was changed."
        ) from error
    finally:
        if not existed:
            with suppress(OSError):
                folder.rmdir()  # This succeeds only if nothing was written.


class Update:
    """New files for a folder. They are written aside, so a full disk strikes before any moves."""

    def __init__(self, folder: Path, manifest: str, scratch: Path) -> None:
        self.folder, self.staging = folder, scratch / "new"
        self.staged: dict[str, str] = {}
        """Each new file's digest."""
        self._manifest, self._scratch = manifest, scratch
        self._record = _read_record(folder / manifest)
        self.listed = {*self._record["files"], *self._record["incoming"]}
        self.origins: dict[str, str] = self._record["origins"]
        """For some files, a checksum of what they were made from. The manifest keeps it."""
        # Some file systems ignore case, and so hold a file under a spelling that is not listed.
        self._vouched = {
            (name.lower(), digest)
            for part in ("files", "incoming")
            for name, digest in self._record[part].items()
        }

    def stage(self, name: str, content: Iterable[bytes]) -> None:
        """Write aside the file that will have the relative path `name`."""
        if (self.folder / name).is_dir():
            raise InputError(f"{self.folder / name} is a folder, where a file is needed. Move it.")
        _check_folder((self.folder / name).parent)
        (self.staging / name).parent.mkdir(parents=True, exist_ok=True)
        digest = hashlib.sha256()
        with (self.staging / name).open("wb") as file:
            for block in content:
                file.write(block)
                digest.update(_with_line_feeds(block))
        self.staged[name] = digest.hexdigest()

    def changed(self) -> list[str]:
        """The staged files that would replace one with other content."""
        return list(filter(self._differs, self.staged))

    def _differs(self, name: str) -> bool:
        return (self.folder / name).exists() and _digest(self.folder / name) != self.staged[name]

    def is_ours(self, name: str) -> bool:
        """Whether a file in the folder is as calibreport wrote it."""
        path = self.folder / name
        if not path.is_file() or not path.resolve().is_relative_to(self.folder.resolve()):
            return False
        if path.suffix != ".html":
            return (name.lower(), _digest(path)) in self._vouched
        # A page vouches for itself, because git often ignores it while the manifest moves on.
        body, marker, rest = _with_line_feeds(path.read_bytes()).rpartition(_SEAL)
        return marker + rest == _seal(body)

    def check_clear(self) -> None:
        """Refuse if someone else's file is in the way."""
        if others := [
            name for name in self.staged if not self.is_ours(name) and self._differs(name)
        ]:
            more = f" and {len(others) - 1:,} more" if others[1:] else ""
            raise InputError(
                f"{self.folder} already holds {others[0]}{more}, which calibreport did not write "
                "or which has been edited since. Choose another folder with -o, or overwrite "
                "with --force."
            )

    def commit(self, *, prune: bool) -> None:
        """Move the staged files in. With `prune`, remove those of ours that were not staged."""
        present = self._record["files"] | {
            name: digest
            for name, digest in self._record["incoming"].items()
            if self.is_ours(name) and _digest(self.folder / name) == digest
        }
        stale = [n for n in present if prune and n not in self.staged and self.is_ours(n)]
        meanwhile = self._stage_manifest("meanwhile", files=present, incoming=self.staged)
        final = self._stage_manifest("final", files=self.staged if prune else present | self.staged)
        with ExitStack() as undo:
            self._put(meanwhile, self._manifest, undo)
            for name in self.staged:
                self._put(self.staging / name, name, undo)
            for name in stale:
                if not self._is_respelt(name):
                    self._put(None, name, undo)
            self._put(final, self._manifest, undo)
            undo.pop_all()

    def _is_respelt(self, stale: str) -> bool:
        twins = [self.folder / name for name in self.staged if name.lower() == stale.lower()]
        return any(map((self.folder / stale).samefile, twins))

    def _stage_manifest(self, name: str, **parts: Mapping[str, str]) -> Path:
        record = {"format": 1, **parts, **({"origins": self.origins} if self.origins else {})}
        path = self._scratch / name
        path.write_bytes(json.dumps(record, indent=1, sort_keys=True).encode() + b"\n")
        return path

    def _put(self, source: Path | None, name: str, undo: ExitStack) -> None:
        """Replace or remove a file in one step, and note how to take that back."""
        path = self.folder / name
        if path.exists():
            backup = self._scratch / os.urandom(8).hex()
            try:
                backup.hardlink_to(path)
            except OSError:  # Not every file system has links.
                shutil.copy2(path, backup)
            undo.callback(backup.replace, path)
        else:
            path.parent.mkdir(exist_ok=True)
            undo.callback(path.unlink, missing_ok=True)
        if source:
            source.replace(path)
        else:
            path.unlink()


@contextmanager
def _turn(work: Path) -> Iterator[Path]:
    """Hold the lock in `work`, and give an empty scratch folder. Both are gone afterwards."""
    from filelock import FileLock  # Commands that only read need not wait for this import.

    lock, scratch = FileLock(work / "lock"), work / "scratch"
    for tries_left in reversed(range(_LOCK_TRIES)):
        try:
            work.mkdir(parents=True, exist_ok=True)
            lock.acquire()
            break
        except (FileNotFoundError, FileExistsError):  # The last holder is removing the folder.
            if not tries_left:
                raise
    try:
        (work / ".gitignore").write_text("*\n")  # In case this command is killed.
        for abandoned in [scratch, *work.parent.glob(".calibreport-staging-*")]:
            shutil.rmtree(abandoned, ignore_errors=True)
        scratch.mkdir()
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        # Removed while it is held, so that whoever waits starts again with a new file.
        with suppress(OSError):
            (work / ".gitignore").unlink()
            (work / "lock").unlink()
        lock.release()
        with suppress(OSError):
            work.rmdir()


def _read_record(path: Path) -> dict[str, Any]:
    parts = ("files", "incoming", "origins")
    try:
        record = json.loads(path.read_bytes())
        return {part: {k: str(v) for k, v in record.get(part, {}).items()} for part in parts}
    except (OSError, ValueError, AttributeError, RecursionError):
        return {part: {} for part in parts}


def _check_folder(path: Path) -> None:
    if path.is_file():
        raise InputError(f"{path} is a file, where a folder is needed. Move it.")


def _check_same_kind(update: Update) -> None:
    if update.listed & update.staged.keys() & _KINDS.keys():
        return
    for name, kind in _KINDS.items():
        if name in update.listed and (update.folder / name).exists():
            raise InputError(
                f"{update.folder} holds {kind}, which this would replace. Choose another folder "
                "with -o, or overwrite with --force."
            )


def _seal(page: bytes) -> bytes:
    return b"%s%s -->\n" % (_SEAL, hashlib.sha256(_with_line_feeds(page)).hexdigest().encode())


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20) + file.readline():
            digest.update(_with_line_feeds(block))
    return digest.hexdigest()


def _with_line_feeds(content: bytes) -> bytes:
    """Git may check text out with Windows line endings."""
    # Looking for one byte is many times quicker than looking for two.
    return content.replace(b"\r\n", b"\n") if b"\r" in content else content
